//! Leases and backoffs. One hold covers the events of a block that share a holder and a deadline.

use super::block::Place;
use crate::Result;
use crate::collections::{Key, Links, List, Slab, Slot, Table};

#[derive(Debug)]
struct Hold {
    place: Place,
    deadline_ms: u64,
    /// `None` for a backoff.
    holder: Option<Slot>,
    by_deadline: Links,
    of_holder: Links,
}

#[derive(Debug, Default)]
pub(super) struct Holds {
    holds: Slab<u64, Hold>,
    /// Leases and backoffs each have one length, so their lists are in the order of their ends.
    leases: List,
    backoffs: List,
    of_holder: Table<List>,
}

impl Holds {
    pub fn reserve_consumers(&mut self, slots: usize) -> Result<()> {
        self.of_holder.reserve(slots)
    }

    #[inline]
    pub fn reserve_one(&mut self) -> Result<()> {
        self.holds.reserve(1).map(drop)
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.of_holder.put(consumer, List::default());
    }

    #[inline]
    pub fn add(&mut self, place: Place, holder: Option<Slot>, deadline_ms: u64) -> Slot {
        let (by_deadline, of_holder) = Default::default();
        let hold = Hold { place, deadline_ms, holder, by_deadline, of_holder };
        let hold = self.holds.insert(hold).slot();
        let by_deadline = if holder.is_some() { &mut self.leases } else { &mut self.backoffs };
        by_deadline.push_back(&mut self.holds, hold, |hold| &mut hold.by_deadline);
        if let Some(holder) = holder {
            self.of_holder[holder].push_back(&mut self.holds, hold, |hold| &mut hold.of_holder);
        }
        hold
    }

    #[inline]
    pub fn events(&self, hold: Slot) -> u64 {
        self.holds[hold].place.events
    }

    /// Takes events out of the hold, which ends with its last. Returns its holder.
    #[inline]
    pub fn release(&mut self, hold: Slot, events: u64) -> Option<Slot> {
        self.holds[hold].place.events &= !events;
        let Hold { place, holder, .. } = self.holds[hold];
        if place.events == 0 {
            let by_deadline = if holder.is_some() { &mut self.leases } else { &mut self.backoffs };
            by_deadline.remove(&mut self.holds, hold, |hold| &mut hold.by_deadline);
            if let Some(holder) = holder {
                self.of_holder[holder].remove(&mut self.holds, hold, |hold| &mut hold.of_holder);
            }
            self.holds.remove(hold);
        }
        holder
    }

    pub fn of(&self, consumer: Slot) -> impl Iterator<Item = Place> {
        let holds = self.of_holder[consumer].iter(&self.holds, |hold| hold.of_holder);
        holds.map(|hold| self.holds[hold].place)
    }

    pub fn next_deadline_ms(&self) -> Option<u64> {
        let firsts = [self.leases.first(), self.backoffs.first()];
        firsts.into_iter().flatten().map(|hold| self.holds[hold].deadline_ms).min()
    }

    pub fn ended_lease(&self, now_ms: u64) -> Option<Place> {
        self.ended(self.leases, now_ms)
    }

    pub fn ended_backoff(&self, now_ms: u64) -> Option<Place> {
        self.ended(self.backoffs, now_ms)
    }

    fn ended(&self, list: List, now_ms: u64) -> Option<Place> {
        let hold = &self.holds[list.first()?];
        (hold.deadline_ms <= now_ms).then_some(hold.place)
    }
}
