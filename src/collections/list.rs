//! A doubly linked list whose links live in its items, so that an item can be in several lists
//! and leave any of them in constant time.

use std::iter::successors;
use std::ops::{Index, IndexMut};

use super::Slot;

pub(super) const NONE: Slot = Slot::MAX;

pub(super) fn some(slot: Slot) -> Option<Slot> {
    (slot != NONE).then_some(slot)
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Links {
    pub(super) previous: Slot,
    pub(super) next: Slot,
}

impl Default for Links {
    fn default() -> Self {
        Self { previous: NONE, next: NONE }
    }
}

impl Links {
    pub fn previous(self) -> Option<Slot> {
        some(self.previous)
    }

    pub fn next(self) -> Option<Slot> {
        some(self.next)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct List {
    first: Slot,
    last: Slot,
    len: u32,
}

impl Default for List {
    fn default() -> Self {
        Self { first: NONE, last: NONE, len: 0 }
    }
}

impl List {
    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn first(&self) -> Option<Slot> {
        some(self.first)
    }

    pub fn last(&self) -> Option<Slot> {
        some(self.last)
    }

    pub fn iter<T, S: Index<Slot, Output = T>>(
        self,
        items: &S,
        links: impl Fn(&T) -> Links,
    ) -> impl Iterator<Item = Slot> {
        successors(self.first(), move |&slot| links(&items[slot]).next())
    }

    pub fn push_back<T, S: IndexMut<Slot, Output = T>>(
        &mut self,
        items: &mut S,
        slot: Slot,
        links: impl Fn(&mut T) -> &mut Links,
    ) {
        *links(&mut items[slot]) = Links { previous: self.last, next: NONE };
        match self.last() {
            Some(last) => links(&mut items[last]).next = slot,
            None => self.first = slot,
        }
        self.last = slot;
        self.len += 1;
    }

    pub fn push_front<T, S: IndexMut<Slot, Output = T>>(
        &mut self,
        items: &mut S,
        slot: Slot,
        links: impl Fn(&mut T) -> &mut Links,
    ) {
        *links(&mut items[slot]) = Links { previous: NONE, next: self.first };
        match self.first() {
            Some(first) => links(&mut items[first]).previous = slot,
            None => self.last = slot,
        }
        self.first = slot;
        self.len += 1;
    }

    pub fn insert_after<T, S: IndexMut<Slot, Output = T>>(
        &mut self,
        items: &mut S,
        previous: Slot,
        slot: Slot,
        links: impl Fn(&mut T) -> &mut Links,
    ) {
        let next = std::mem::replace(&mut links(&mut items[previous]).next, slot);
        *links(&mut items[slot]) = Links { previous, next };
        match some(next) {
            Some(next) => links(&mut items[next]).previous = slot,
            None => self.last = slot,
        }
        self.len += 1;
    }

    pub fn remove<T, S: IndexMut<Slot, Output = T>>(
        &mut self,
        items: &mut S,
        slot: Slot,
        links: impl Fn(&mut T) -> &mut Links,
    ) {
        let Links { previous, next } = *links(&mut items[slot]);
        match some(previous) {
            Some(previous) => links(&mut items[previous]).next = next,
            None => self.first = next,
        }
        match some(next) {
            Some(next) => links(&mut items[next]).previous = previous,
            None => self.last = previous,
        }
        self.len -= 1;
    }
}
