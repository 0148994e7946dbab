//! One module's data for each slot of a slab that another module owns.

use std::ops::{Index, IndexMut};

use super::{Slot, grow_gently, reserve_gently};
use crate::Result;

#[derive(Debug, Default)]
pub(crate) struct Table<T>(Vec<T>);

impl<T: Default> Table<T> {
    pub fn reserve(&mut self, slots: usize) -> Result<()> {
        reserve_gently(&mut self.0, slots)
    }

    pub fn put(&mut self, slot: Slot, value: T) {
        if slot as usize >= self.0.len() {
            self.grow(slot as usize + 1);
        }
        self[slot] = value;
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        grow_gently(&mut self.0, len);
        self.0.resize_with(len, T::default);
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.0.get(slot as usize)
    }
}

impl<T> Index<Slot> for Table<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        &self.0[slot as usize]
    }
}

impl<T> IndexMut<Slot> for Table<T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[slot as usize]
    }
}
