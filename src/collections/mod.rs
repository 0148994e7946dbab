//! Storage addressed by slot numbers, so that the hot path neither hashes nor allocates.

mod list;
mod slab;
mod stamps;
mod table;

pub(crate) use list::{Links, List};
#[cfg(feature = "jni")]
pub(crate) use slab::SLOT_MASK;
pub(crate) use slab::{Key, Slab};
pub(crate) use stamps::Stamps;
pub(crate) use table::Table;

/// A position in a [`Slab`], and in each [`Table`] that runs beside it.
pub(crate) type Slot = u32;

/// Grows by an eighth, not by doubling: with millions of Regions the slack is what memory costs.
fn reserve_gently<T>(items: &mut Vec<T>, len: usize) -> crate::Result<()> {
    if len > items.capacity() {
        items.try_reserve_exact(len + len / 8 + 4 - items.len())?;
    }
    Ok(())
}

/// For growth that no call can refuse. Short of memory, it takes no more than it must.
fn grow_gently<T>(items: &mut Vec<T>, len: usize) {
    if reserve_gently(items, len).is_err() {
        items.reserve_exact(len - items.len());
    }
}
