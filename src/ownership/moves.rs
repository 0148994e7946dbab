//! Which Regions one rebalance has moved. A Region that changes hands twice in it has moved once.

use super::Region;
use crate::collections::{Slot, Table};

/// One rebalance may move every Region; that much room is not kept.
const USUAL_MOVES: usize = 1_024;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Move {
    pub region: Slot,
    pub from: Option<Slot>,
    pub to: Option<Slot>,
}

#[derive(Debug, Default)]
pub(super) struct Log {
    /// Left out unless asked for: a first assignment would otherwise list every Region.
    pub first_owners: bool,
    rounds_closed: u32,
    /// Each Region that changed hands in this round, with its owner before.
    touched: Vec<(Slot, Option<Slot>)>,
}

impl Log {
    pub fn set_owner(&mut self, slot: Slot, region: &mut Region, owner: Option<Slot>) {
        let round = self.rounds_closed.wrapping_add(1);
        if region.moved_in != round && (region.owner.is_some() || self.first_owners) {
            self.touched.push((slot, region.owner));
        }
        (region.owner, region.moved_in) = (owner, round);
    }

    pub fn close_round(&mut self, regions: &Table<Region>, report: impl FnMut(Move)) {
        self.rounds_closed = self.rounds_closed.wrapping_add(1);
        self.touched
            .drain(..)
            .map(|(region, from)| Move { region, from, to: regions[region].owner })
            .filter(|change| change.from != change.to)
            .for_each(report);
        self.touched.shrink_to(USUAL_MOVES);
    }
}
