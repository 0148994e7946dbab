//! Storage addressed by slot numbers, so that the hot path neither hashes nor allocates.

mod bits;
mod list;
mod marks;
mod pool;
mod slab;
mod stamps;
mod table;
mod tree;

pub(crate) use bits::Bits;
pub(crate) use list::{Links, List};
pub(crate) use marks::{Marks, Tracked};
pub(crate) use pool::Pool;
#[cfg(feature = "jni")]
pub(crate) use slab::SLOT_MASK;
pub(crate) use slab::{Key, Slab};
pub(crate) use stamps::Stamps;
pub(crate) use table::Table;
pub(crate) use tree::{Node, Tree};

/// A position in a [`Slab`] or [`Pool`], and in each [`Table`] that runs beside it.
pub(crate) type Slot = u32;

/// Grows by a sixteenth, not by doubling: with millions of Regions the slack is what memory costs.
fn reserve_gently<T>(items: &mut Vec<T>, len: usize) -> crate::Result<()> {
    if len > items.capacity() {
        let capacity = len.max(items.capacity() + items.capacity() / 16 + 4);
        crate::memory::check_for_consumers((capacity - items.capacity()) * size_of::<T>())?;
        items.try_reserve_exact(capacity - items.len())?;
    }
    Ok(())
}

/// For growth that no call can refuse. Short of memory, it takes no more than it must.
fn grow_gently<T>(items: &mut Vec<T>, len: usize) {
    if reserve_gently(items, len).is_err() {
        items.reserve_exact(len - items.len());
    }
}
