//! Values by slot, for those that never leave the crate and so need no id. Only a debug build
//! checks that an indexed slot is in use. A [`Slab`](super::Slab) is not built on it, since there the
//! ids hold the list of vacant slots at no cost.

use std::ops::{Index, IndexMut};

use super::{Slot, grow_gently, reserve_gently};
use crate::Result;

const IN_USE: Slot = Slot::MAX;

#[derive(Debug, Default)]
pub(crate) struct Pool<T> {
    values: Vec<T>,
    /// For a vacant slot the next vacant one, so that removing allocates nothing.
    next_vacant: Vec<Slot>,
    /// The slot that was freed last, or `values.len()` if none is vacant.
    vacant: Slot,
    len: u32,
}

impl<T: Default> Pool<T> {
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Makes room for that many more values. Returns how many slots a [`Table`](super::Table) beside
    /// the pool then needs.
    pub fn reserve(&mut self, more: usize) -> Result<usize> {
        let slots = self.len() + more;
        if slots > self.values.capacity().min(self.next_vacant.capacity()) {
            self.reserve_slots(slots)?;
        }
        Ok(slots.max(self.values.len()))
    }

    #[cold]
    fn reserve_slots(&mut self, slots: usize) -> Result<()> {
        reserve_gently(&mut self.next_vacant, slots)?;
        reserve_gently(&mut self.values, slots)
    }

    /// The slot that the next value gets.
    pub fn next_slot(&self) -> Slot {
        self.vacant
    }

    #[inline(always)]
    pub fn insert(&mut self, value: T) -> Slot {
        let slot = self.vacant;
        if slot as usize == self.values.len() {
            self.grow();
        }
        self.vacant = std::mem::replace(&mut self.next_vacant[slot as usize], IN_USE);
        self.len += 1;
        self[slot] = value;
        slot
    }

    #[cold]
    fn grow(&mut self) {
        let slots = self.values.len() + 1;
        grow_gently(&mut self.next_vacant, slots);
        grow_gently(&mut self.values, slots);
        self.next_vacant.push(slots as Slot);
        self.values.push(T::default());
    }

    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.values.get(slot as usize).filter(|_| self.is_in_use(slot))
    }

    pub fn remove(&mut self, slot: Slot) -> T {
        let next = std::mem::replace(&mut self.next_vacant[slot as usize], self.vacant);
        assert!(next == IN_USE, "a slot is freed twice");
        self.vacant = slot;
        self.len -= 1;
        std::mem::take(&mut self.values[slot as usize])
    }

    /// Frees the slots of a pool that has been large and is now empty. Returns whether it did.
    pub fn shrink_if_empty(&mut self, slots_worth_keeping: usize) -> bool {
        let shrinks = self.len == 0 && self.values.capacity() > slots_worth_keeping;
        if shrinks {
            *self = Self::default();
        }
        shrinks
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.values.len() as Slot).filter(|&slot| self.is_in_use(slot))
    }
}

impl<T> Pool<T> {
    fn is_in_use(&self, slot: Slot) -> bool {
        self.next_vacant[slot as usize] == IN_USE
    }
}

impl<T> Index<Slot> for Pool<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        debug_assert!(self.is_in_use(slot));
        &self.values[slot as usize]
    }
}

impl<T> IndexMut<Slot> for Pool<T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        debug_assert!(self.is_in_use(slot));
        &mut self.values[slot as usize]
    }
}
