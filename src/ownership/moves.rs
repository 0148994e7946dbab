//! Which Regions one rebalance has moved. A Region that changes hands twice in it has moved once.
//!
//! The list runs through the Regions themselves: a leave cannot be refused, so it must need no
//! memory however many it moves.

use super::{MaybeSlot, MoveCause, Ownership, Region};
use crate::collections::{Slot, Table};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Move {
    pub region: Slot,
    pub from: Option<Slot>,
    pub to: Option<Slot>,
}

/// A Region's entry in the list.
#[derive(Debug, Default)]
pub(super) struct Entry {
    is_listed: bool,
    owner_before: MaybeSlot,
    next: Slot,
    last_cause: Option<MoveCause>,
}

/// The first and the last of the Regions that have changed hands.
#[derive(Debug, Default)]
pub(super) struct Log(Option<(Slot, Slot)>);

impl Log {
    pub fn set_owner(&mut self, regions: &mut Table<Region>, slot: Slot, owner: Option<Slot>) {
        let Region { owner: known, moves: entry, .. } = &mut regions[slot];
        let before = std::mem::replace(known, MaybeSlot::of(owner));
        if !std::mem::replace(&mut entry.is_listed, true) {
            entry.owner_before = before;
            let (first, last) = self.0.unwrap_or((slot, slot));
            regions[last].moves.next = slot;
            self.0 = Some((first, slot));
        }
    }
}

impl Ownership {
    /// After a rebalance, each Region whose owner is not what it was. Ask until there is none.
    pub fn next_move(&mut self, cause: MoveCause) -> Option<Move> {
        loop {
            let (region, last) = self.moves.0?;
            let Region { owner, moves: ref mut entry, .. } = self.regions[region];
            self.moves.0 = (region != last).then_some((entry.next, last));
            entry.is_listed = false;
            let (from, to) = (entry.owner_before.get(), owner.get());
            if from != to {
                entry.last_cause = from.and(to).map(|_| cause).or(entry.last_cause);
                return Some(Move { region, from, to });
            }
        }
    }

    /// Why the Region last went from one member to another, since it was added.
    pub fn last_move(&self, region: Slot) -> Option<MoveCause> {
        self.regions.get(region)?.moves.last_cause
    }
}

impl Entry {
    pub fn forget_cause(&mut self) {
        self.last_cause = None;
    }
}
