//! Reading a built-in queue: its head, its lag (rule L4) and its frontier (rule Q6).

use super::flight::State;
use super::{Counts, Parked, Queues};
use crate::collections::Slot;
use crate::{Candidate, Reason};

impl Queues {
    /// The next event, or why there is none.
    #[inline]
    pub fn head(&self, queue: Slot) -> Result<Candidate, Reason> {
        let lane = &self.lanes[queue];
        let Some(contents) = lane.contents() else {
            return Err(if self.awaits_offers(queue) {
                Reason::NotReady
            } else {
                Reason::CaughtUp
            });
        };
        let (event, failed_attempts) = match contents.returned.first_key_value() {
            Some((_, &slot)) => match &self.flights[slot] {
                flight if flight.state == State::BackingOff => return Err(Reason::BackingOff),
                flight => (&flight.event, flight.failed_attempts),
            },
            None => match contents.fresh.front() {
                Some(event) => (event, 0),
                None if self.awaits_offers(queue) => return Err(Reason::NotReady),
                None if contents.parked > 0 => return Err(Reason::Parked),
                None => return Err(Reason::InFlight),
            },
        };
        Ok(Candidate { event_id: event.id, size_bytes: event.size_bytes, failed_attempts })
    }

    /// Who holds events of an exclusive queue.
    #[inline]
    pub fn holder(&self, queue: Slot) -> Option<Slot> {
        self.lanes[queue].contents().filter(|c| c.leased > 0).map(|contents| contents.holder)
    }

    #[inline]
    pub fn has_work(&self, queue: Slot) -> bool {
        let lane = &self.lanes[queue];
        lane.contents().is_some() || lane.unoffered().is_some_and(|entries| entries > 0)
    }

    /// Whether a poll would learn nothing from this queue.
    #[inline]
    pub fn is_idle(&self, queue: Slot) -> bool {
        self.lanes[queue].contents().is_none() && !self.awaits_offers(queue)
    }

    #[inline]
    pub fn lag(&self, queue: Slot) -> Option<u64> {
        let lane = &self.lanes[queue];
        Some(lane.unoffered()?.saturating_add(lane.contents().map_or(0, |c| c.entries)))
    }

    pub fn bytes(&self, queue: Slot) -> u64 {
        self.lanes[queue].contents().map_or(0, |contents| contents.bytes)
    }

    pub fn oldest_timestamp_ms(&self, queue: Slot) -> Option<u64> {
        let contents = self.lanes[queue].contents()?;
        let flights = self.flights_of(queue).map(|slot| &self.flights[slot].event);
        let mut timestamps = flights.chain(&contents.fresh).map(|event| event.timestamp_ms);
        if contents.out_of_time_order { timestamps.min() } else { timestamps.next() }
    }

    pub fn counts(&self, queue: Slot) -> Counts {
        self.lanes[queue].counts()
    }

    pub fn frontier(&self, queue: Slot) -> Option<u64> {
        self.lanes[queue].frontier()
    }

    pub fn parked(&self, queue: Slot) -> impl Iterator<Item = Parked> {
        self.flights_of(queue)
            .map(|slot| &self.flights[slot])
            .filter(|flight| flight.state == State::Parked)
            .map(|flight| Parked { event: flight.event, attempts: flight.failed_attempts })
    }

    #[inline]
    pub fn held_count(&self, consumer: Slot) -> u32 {
        self.held_by[consumer].len()
    }

    /// The consumer's leases, each with its queue.
    pub fn held(&self, consumer: Slot) -> impl Iterator<Item = (Slot, Slot)> {
        let flights = self.held_by[consumer].iter(&self.flights, |flight| flight.of_holder);
        flights.map(|slot| (slot, self.flights[slot].queue))
    }

    #[inline]
    fn awaits_offers(&self, queue: Slot) -> bool {
        self.lanes[queue].unoffered() != Some(0)
    }
}
