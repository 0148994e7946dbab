//! Leases and backoffs. One hold covers the events of a block that share a holder and a deadline.

use super::block::Place;
use crate::Result;
use crate::collections::{Links, List, Slot, Table};
use crate::deadlines::{Deadlines, Due};

#[derive(Debug, Default)]
struct Hold {
    place: Place,
    /// `None` for a backoff.
    holder: Option<Slot>,
    of_holder: Links,
}

#[derive(Debug, Default)]
pub(super) struct Holds {
    /// A hold has the slot of its timer.
    holds: Table<Hold>,
    of_holder: Table<List>,
}

impl Holds {
    pub fn reserve_consumers(&mut self, slots: usize) -> Result<()> {
        self.of_holder.reserve(slots)
    }

    pub fn reserve(&mut self, holds: usize, time: &mut Deadlines) -> Result<()> {
        self.holds.reserve(time.reserve(holds)?)
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.of_holder.put(consumer, List::default());
    }

    pub fn add(
        &mut self,
        place: Place,
        holder: Option<Slot>,
        length_ms: u64,
        time: &mut Deadlines,
    ) -> Slot {
        let hold = time.start(Due::Hold, length_ms);
        self.holds.put(hold, Hold { place, holder, of_holder: Links::default() });
        if let Some(holder) = holder {
            self.of_holder[holder].push_back(&mut self.holds, hold, |hold| &mut hold.of_holder);
        }
        hold
    }

    pub fn place(&self, hold: Slot) -> Place {
        self.holds[hold].place
    }

    pub fn holder(&self, hold: Slot) -> Option<Slot> {
        self.holds[hold].holder
    }

    /// Takes events out of the hold, which ends with its last. Returns its holder.
    #[inline]
    pub fn release(&mut self, hold: Slot, events: u64, time: &mut Deadlines) -> Option<Slot> {
        self.holds[hold].place.events &= !events;
        let Hold { place, holder, .. } = self.holds[hold];
        if place.events == 0 {
            time.stop(hold);
            if let Some(holder) = holder {
                self.of_holder[holder].remove(&mut self.holds, hold, |hold| &mut hold.of_holder);
            }
        }
        holder
    }

    pub fn first_of(&self, consumer: Slot) -> Option<Slot> {
        self.of_holder[consumer].first()
    }

    /// The same holder's next.
    pub fn after(&self, hold: Slot) -> Option<Slot> {
        self.holds[hold].of_holder.next()
    }

    pub fn of(&self, consumer: Slot) -> impl Iterator<Item = Place> {
        let holds = self.of_holder[consumer].iter(&self.holds, |hold| hold.of_holder);
        holds.map(|hold| self.holds[hold].place)
    }
}
