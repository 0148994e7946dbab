//! Values behind ids that are refused once stale, and by every other slab.
//! An id is a stamp and a slot.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{Slot, Stamps, reserve_gently};
use crate::{Error, Result};

/// Released Java libraries index their queues by these bits, so the layout is fixed.
const SLOT_BITS: u32 = 26;
/// Leaves the sign bit clear, for Java.
const STAMP_BITS: u32 = 63 - SLOT_BITS;
const VACANT: &str = "a slot is used after it was freed";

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
pub(crate) struct Slab<K, T> {
    /// Apart from the values, so that checking many ids reads little memory.
    ids: Vec<u64>,
    values: Vec<Option<T>>,
    free: Vec<Slot>,
    stamps: Stamps,
    key: PhantomData<K>,
}

impl<K, T> Default for Slab<K, T> {
    fn default() -> Self {
        let (ids, values, free, stamps, key) = Default::default();
        Self { ids, values, free, stamps, key }
    }
}

impl<K: Key, T> Slab<K, T> {
    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    #[inline(always)]
    pub fn insert(&mut self, value: T) -> K {
        let slot = self.free.pop().unwrap_or_else(|| self.grow());
        self.ids[slot as usize] = (self.stamps.draw(STAMP_BITS) << SLOT_BITS) + u64::from(slot);
        self.give_back(slot, value);
        self.id(slot)
    }

    #[cold]
    fn grow(&mut self) -> Slot {
        let slot = self.values.len();
        reserve_gently(&mut self.ids, slot + 1);
        reserve_gently(&mut self.values, slot + 1);
        self.ids.push(0);
        self.values.push(None);
        slot as Slot
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.values.get(slot as usize)?.as_ref()
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> T {
        // This names another slot, so no id that leads here equals it.
        self.ids[slot as usize] = !u64::from(slot);
        self.free.push(slot);
        self.lend(slot)
    }

    /// Frees the slots of a slab that has been large and is now empty. Old ids stay stale.
    #[inline]
    pub fn shrink_if_empty(&mut self, slots_worth_keeping: usize) {
        if self.len() == 0 && self.values.len() > slots_worth_keeping {
            (self.ids, self.values, self.free) = Default::default();
        }
    }

    /// Takes the value out for a while. Its slot and its id stay reserved.
    #[inline(always)]
    pub fn lend(&mut self, slot: Slot) -> T {
        self.values[slot as usize].take().expect(VACANT)
    }

    #[inline(always)]
    pub fn give_back(&mut self, slot: Slot, value: T) {
        // The slot is empty; forgetting that spares each caller the code to drop a value.
        std::mem::forget(self.values[slot as usize].replace(value));
    }

    #[inline]
    pub fn find(&self, id: K) -> Option<Slot> {
        (*self.ids.get(id.slot() as usize)? == id.bits()).then_some(id.slot())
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
        K::from_bits(self.ids[slot as usize])
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.values).filter_map(|(slot, value)| value.is_some().then_some(slot))
    }
}

impl<K, T> Index<Slot> for Slab<K, T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        self.values[slot as usize].as_ref().expect(VACANT)
    }
}

impl<K, T> IndexMut<Slot> for Slab<K, T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.values[slot as usize].as_mut().expect(VACANT)
    }
}
