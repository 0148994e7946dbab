//! A set of slots that is listed in time with its size, and a table that notes what changes in it.

use std::ops::{ControlFlow, Index, IndexMut};

use super::{Slot, Table};
use crate::Result;

/// Marking a slot needs no memory.
#[derive(Debug, Default)]
pub(crate) struct Marks {
    /// One more than the slot that was marked last, or 0 if none is marked.
    first: u32,
    /// For a marked slot, one more than `first` was before it. For any other, 0.
    links: Table<u32>,
}

impl Marks {
    pub fn reserve(&mut self, slots: usize) -> Result<()> {
        self.links.reserve(slots)
    }

    /// From now on the slot can be marked. A mark that it has from its last use stays.
    pub fn add(&mut self, slot: Slot) {
        if self.links.get(slot).is_none() {
            self.links.put(slot, 0);
        }
    }

    pub fn mark(&mut self, slot: Slot) {
        if self.links[slot] == 0 {
            self.links[slot] = self.first + 1;
            self.first = slot + 1;
        }
    }

    pub fn pop(&mut self) -> Option<Slot> {
        let slot = self.first.checked_sub(1)?;
        self.first = std::mem::take(&mut self.links[slot]) - 1;
        Some(slot)
    }

    /// Shows `look` the marked slots until it breaks off. Of each other it says whether it stays.
    pub fn search<R>(&mut self, mut look: impl FnMut(Slot) -> ControlFlow<R, bool>) -> Option<R> {
        let (mut kept, mut next) = (None, self.first);
        while let Some(slot) = next.checked_sub(1) {
            next = self.links[slot] - 1;
            match look(slot) {
                ControlFlow::Break(found) => return Some(found),
                ControlFlow::Continue(true) => kept = Some(slot),
                ControlFlow::Continue(false) => {
                    self.links[slot] = 0;
                    match kept {
                        Some(kept) => self.links[kept] = next + 1,
                        None => self.first = next,
                    }
                }
            }
        }
        None
    }
}

/// A [`Table`] in which nothing can change unnoticed: each mutable borrow marks its slot.
#[derive(Debug, Default)]
pub(crate) struct Tracked<T> {
    items: Table<T>,
    pub changed: Marks,
}

impl<T: Default> Tracked<T> {
    pub fn reserve(&mut self, slots: usize) -> Result<()> {
        self.items.reserve(slots)?;
        self.changed.reserve(slots)
    }

    pub fn put(&mut self, slot: Slot, value: T) {
        self.items.put(slot, value);
        self.changed.add(slot);
    }

    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.items.get(slot)
    }
}

impl<T> Index<Slot> for Tracked<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        &self.items[slot]
    }
}

impl<T> IndexMut<Slot> for Tracked<T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.changed.mark(slot);
        &mut self.items[slot]
    }
}
