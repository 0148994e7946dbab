//! Values behind ids that are refused once stale, and by every other slab.
//! An id is a stamp and a slot.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{Slot, Stamps, grow_gently, reserve_gently};
use crate::{Error, Result};

const SLOT_BITS: u32 = 26;
/// The Java library indexes its queues by these bits too.
pub(crate) const SLOT_MASK: u64 = (1 << SLOT_BITS) - 1;
/// Leaves the sign bit clear, for Java.
const STAMP_BITS: u32 = 63 - SLOT_BITS;
const VACANT: &str = "a slot is used after it was freed";

pub(crate) trait Key: Copy {
    const WHAT: &'static str;

    fn from_bits(bits: u64) -> Self;

    fn bits(self) -> u64;

    fn slot(self) -> Slot {
        (self.bits() & SLOT_MASK) as Slot
    }
}

#[derive(Debug)]
pub(crate) struct Slab<K, T> {
    /// Apart from the values, so that checking many ids reads little memory. In a vacant slot the
    /// next vacant one stands in place of the stamp, so that removing allocates nothing.
    ids: Vec<u64>,
    values: Vec<Option<T>>,
    /// The slot that was freed last, or `values.len()` if none is vacant.
    vacant: Slot,
    len: u32,
    stamps: Stamps,
    key: PhantomData<K>,
}

impl<K, T> Default for Slab<K, T> {
    fn default() -> Self {
        let (ids, values, vacant, len, stamps, key) = Default::default();
        Self { ids, values, vacant, len, stamps, key }
    }
}

impl<K: Key, T> Slab<K, T> {
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Makes room for that many more values. Returns how many slots a [`Table`](super::Table) beside
    /// the slab then needs.
    pub fn reserve(&mut self, more: usize) -> Result<usize> {
        let slots = self.len() + more;
        if slots > self.values.len() {
            self.reserve_slots(slots)?;
        }
        Ok(slots.max(self.values.len()))
    }

    #[cold]
    fn reserve_slots(&mut self, slots: usize) -> Result<()> {
        reserve_gently(&mut self.ids, slots)?;
        reserve_gently(&mut self.values, slots)
    }

    #[inline(always)]
    pub fn insert(&mut self, value: T) -> K {
        let slot = self.vacant;
        if slot as usize == self.ids.len() {
            self.grow();
        }
        let id = (self.stamps.draw(STAMP_BITS) << SLOT_BITS) + u64::from(slot);
        self.vacant = (std::mem::replace(&mut self.ids[slot as usize], id) >> SLOT_BITS) as Slot;
        self.len += 1;
        self.give_back(slot, value);
        K::from_bits(id)
    }

    #[cold]
    fn grow(&mut self) {
        let slots = self.values.len() + 1;
        grow_gently(&mut self.ids, slots);
        grow_gently(&mut self.values, slots);
        self.ids.push((slots as u64) << SLOT_BITS);
        self.values.push(None);
    }

    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.values.get(slot as usize)?.as_ref()
    }

    pub fn remove(&mut self, slot: Slot) -> T {
        // This names another slot, so no id that leads here equals it.
        self.ids[slot as usize] =
            (u64::from(self.vacant) << SLOT_BITS) + (!u64::from(slot) & SLOT_MASK);
        self.vacant = slot;
        self.len -= 1;
        self.lend(slot)
    }

    /// Ends the slot's id and gives it another, while its value stays.
    pub fn reissue(&mut self, slot: Slot) {
        self.ids[slot as usize] = (self.stamps.draw(STAMP_BITS) << SLOT_BITS) + u64::from(slot);
    }

    /// Takes the value out for a while. Its slot and its id stay reserved.
    pub fn lend(&mut self, slot: Slot) -> T {
        self.values[slot as usize].take().expect(VACANT)
    }

    pub fn give_back(&mut self, slot: Slot, value: T) {
        // The slot is empty; forgetting that spares each caller the code to drop a value.
        std::mem::forget(self.values[slot as usize].replace(value));
    }

    pub fn find(&self, id: K) -> Option<Slot> {
        (*self.ids.get(id.slot() as usize)? == id.bits()).then_some(id.slot())
    }

    pub fn resolve(&self, id: K) -> Result<Slot> {
        match self.find(id) {
            Some(slot) => Ok(slot),
            None => Err(Error::UnknownId { what: K::WHAT, id: id.bits() }),
        }
    }

    pub fn id(&self, slot: Slot) -> K {
        K::from_bits(self.ids[slot as usize])
    }

    /// With the vacant ones.
    pub fn slot_count(&self) -> Slot {
        self.values.len() as Slot
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.values).filter_map(|(slot, value)| value.is_some().then_some(slot))
    }
}

impl<K, T> Index<Slot> for Slab<K, T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        self.values[slot as usize].as_ref().expect(VACANT)
    }
}

impl<K, T> IndexMut<Slot> for Slab<K, T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.values[slot as usize].as_mut().expect(VACANT)
    }
}
