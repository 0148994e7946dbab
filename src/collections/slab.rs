//! Values behind ids that are refused once stale, and by every other slab.
//!
//! An id is a slot and a stamp. Stamps are unique in the process, where a slot map's generations
//! are unique only in their slot: that is how a group knows another group's ids from its own.
//! Stamps decide nothing else, so drawing them from a shared counter keeps groups deterministic.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Slot, reserve_gently};
use crate::{Error, Result};

const SLOT_BITS: u32 = 26;
/// Leaves the sign bit clear, for Java. A wrapped stamp misleads only if it meets its own slot.
const STAMP_MASK: u64 = (1 << (63 - SLOT_BITS)) - 1;
/// Stamps are drawn in blocks, so that busy groups do not share a cache line.
const STAMP_BLOCK: u64 = 4_096;
const VACANT: &str = "a slot is used after it was freed";

static NEXT_BLOCK: AtomicU64 = AtomicU64::new(0);

pub(crate) trait Key: Copy {
    const WHAT: &'static str;

    fn from_bits(bits: u64) -> Self;

    fn bits(self) -> u64;

    #[inline]
    fn slot(self) -> Slot {
        (self.bits() & ((1 << SLOT_BITS) - 1)) as Slot
    }
}

/// For slabs whose ids never leave the crate.
impl Key for u64 {
    const WHAT: &'static str = "internal";

    fn from_bits(bits: u64) -> Self {
        bits
    }

    fn bits(self) -> u64 {
        self
    }
}

#[derive(Debug)]
struct Entry<T> {
    id: u64,
    value: Option<T>,
}

#[derive(Debug)]
pub(crate) struct Slab<K, T> {
    entries: Vec<Entry<T>>,
    free: Vec<Slot>,
    next_stamp: u64,
    key: PhantomData<K>,
}

impl<K, T> Default for Slab<K, T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: Vec::new(), next_stamp: 0, key: PhantomData }
    }
}

impl<K: Key, T> Slab<K, T> {
    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    #[inline]
    pub fn insert(&mut self, value: T) -> K {
        let slot = self.free.pop().unwrap_or_else(|| self.grow());
        self.entries[slot as usize].value = Some(value);
        self.restamp(slot)
    }

    #[cold]
    fn grow(&mut self) -> Slot {
        let slot = self.entries.len();
        reserve_gently(&mut self.entries, slot + 1);
        self.entries.push(Entry { id: 0, value: None });
        slot as Slot
    }

    /// Gives the value a new id, which makes its old one stale.
    #[inline]
    pub fn restamp(&mut self, slot: Slot) -> K {
        if self.next_stamp.is_multiple_of(STAMP_BLOCK) {
            // Skipping each block's first stamp keeps ids from being 0.
            self.next_stamp = NEXT_BLOCK.fetch_add(STAMP_BLOCK, Ordering::Relaxed) + 1;
        }
        let id = (self.next_stamp & STAMP_MASK) << SLOT_BITS | u64::from(slot);
        self.next_stamp += 1;
        self.entries[slot as usize].id = id;
        K::from_bits(id)
    }

    #[inline]
    pub fn remove(&mut self, slot: Slot) -> T {
        self.free.push(slot);
        self.lend(slot)
    }

    /// Takes the value out for a while. Its slot stays reserved, and its id is not found meanwhile.
    #[inline]
    pub fn lend(&mut self, slot: Slot) -> T {
        self.entries[slot as usize].value.take().expect(VACANT)
    }

    #[inline]
    pub fn give_back(&mut self, slot: Slot, value: T) {
        self.entries[slot as usize].value = Some(value);
    }

    #[inline]
    pub fn find(&self, id: K) -> Option<Slot> {
        let entry = self.entries.get(id.slot() as usize)?;
        (entry.id == id.bits() && entry.value.is_some()).then_some(id.slot())
    }

    #[inline]
    pub fn resolve(&self, id: K) -> Result<Slot> {
        match self.find(id) {
            Some(slot) => Ok(slot),
            None => Err(Error::UnknownId { what: K::WHAT, id: id.bits() }),
        }
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> K {
        K::from_bits(self.entries[slot as usize].id)
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.entries).filter_map(|(slot, entry)| entry.value.is_some().then_some(slot))
    }
}

impl<K, T> Index<Slot> for Slab<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        self.entries[slot as usize].value.as_ref().expect(VACANT)
    }
}

impl<K, T> IndexMut<Slot> for Slab<K, T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.entries[slot as usize].value.as_mut().expect(VACANT)
    }
}
