//! The built-in queues of one group (rules Q1 to Q7 and L4).
//!
//! An event that was never delivered is 32 bytes in its queue's ring. At its first delivery it
//! becomes a *flight*, with a token, links and an attempt count, until it is settled.

mod attempts;
mod event;
mod flight;
mod inspect;
mod lane;
mod leases;

pub(crate) use attempts::{Attempts, Next};
pub use event::{Counts, Delivery, Event, Outcome, Parked};
pub(crate) use leases::{Fate, Released};

use crate::collections::{Key, List, Slab, Slot, Table};
use crate::{Config, Error, Result, Token, limits};
use flight::{Flight, State};
use lane::{Contents, Lane};

/// Drained queues give their buffers to the next that fill, up to this many of this size.
const SPARE_CONTENTS: usize = 256;
const SPARE_RING_EVENTS: usize = 1_024;

#[derive(Debug)]
pub(crate) struct Queues {
    lease_ms: u64,
    backoff_ms: u64,
    capacity: u64,
    pub attempts: Attempts,
    lanes: Table<Lane>,
    flights: Slab<Token, Flight>,
    /// Leases and backoffs each have one length, so their lists are in the order of their ends.
    leased: List,
    backing_off: List,
    held_by: Table<List>,
    unsettled: usize,
    #[expect(clippy::vec_box, reason = "the boxes themselves are what is reused")]
    spare: Vec<Box<Contents>>,
}

impl Queues {
    pub fn new(config: &Config) -> Self {
        Self {
            lease_ms: config.lease_ms,
            backoff_ms: config.backoff_ms,
            capacity: config.queue_capacity,
            attempts: Attempts::new(config),
            lanes: Table::default(),
            flights: Slab::default(),
            leased: List::default(),
            backing_off: List::default(),
            held_by: Table::default(),
            unsettled: 0,
            spare: Vec::new(),
        }
    }

    pub fn add_queue(&mut self, queue: Slot) {
        self.lanes.put(queue, Lane::default());
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.held_by.put(consumer, List::default());
    }

    /// Checks a whole offer, so that it is taken whole or not at all.
    pub fn check_offer(&self, queue: Slot, events: &[Event], also_held: usize) -> Result<()> {
        let (held, offered) = (self.lanes[queue].unsettled(), events.len() as u64);
        if held + offered > self.capacity {
            return Err(Error::QueueFull { held, capacity: self.capacity, offered });
        }
        let wanted = self.unsettled + also_held + events.len();
        limits::check("queued events and unread discard notices", wanted, limits::MAX_EVENTS)?;
        events.iter().try_for_each(Event::validate)
    }

    pub fn push_back(&mut self, queue: Slot, events: &[Event], now_ms: u64) {
        if !events.is_empty() {
            self.open(queue, events.len()).push_back(events, now_ms);
        }
    }

    /// Puts the event before every unsettled one.
    pub fn push_front(&mut self, queue: Slot, event: Event, now_ms: u64) {
        let event = event.stamped(now_ms);
        let position = self.open(queue, 1).count_front(&event);
        let flight = self.flights.insert(Flight::new(event, queue, position)).slot();
        let contents = self.lanes[queue].contents_mut();
        contents.flights.push_front(&mut self.flights, flight, |flight| &mut flight.in_queue);
        self.make_ready(flight);
    }

    pub fn set_unoffered(&mut self, queue: Slot, entries: Option<u64>) {
        self.lanes[queue].set_unoffered(entries);
    }

    /// Empties the queue, which makes its tokens stale. Returns who held events of it.
    pub fn clear(&mut self, queue: Slot) -> Vec<Slot> {
        let mut holders = Vec::new();
        while let Some(flight) = self.lanes[queue].contents().and_then(|c| c.flights.first()) {
            holders.extend(self.leave_state(flight));
            let flights = &mut self.lanes[queue].contents_mut().flights;
            flights.remove(&mut self.flights, flight, |flight| &mut flight.in_queue);
            self.flights.remove(flight);
        }
        self.unsettled -= self.lanes[queue].clear() as usize;
        holders.dedup();
        holders
    }

    /// Makes a parked event ready, with all its attempts before it.
    pub fn retry(&mut self, flight: Slot) {
        self.leave_state(flight);
        self.flights[flight].failed_attempts = 0;
        self.make_ready(flight);
    }

    pub fn find_parked(&self, queue: Slot, event_id: u64) -> Option<Slot> {
        self.flights_of(queue).find(|&slot| {
            self.flights[slot].state == State::Parked && self.flights[slot].event.id == event_id
        })
    }

    fn flights_of(&self, queue: Slot) -> impl Iterator<Item = Slot> {
        let flights = self.lanes[queue].contents().map_or(List::default(), |c| c.flights);
        flights.iter(&self.flights, |flight| flight.in_queue)
    }

    fn open(&mut self, queue: Slot, offered: usize) -> &mut Contents {
        self.unsettled += offered;
        self.lanes[queue].open(offered as u64, || self.spare.pop().unwrap_or_default())
    }

    /// An empty Region must stay small, and a busy one must not allocate each time it refills.
    #[inline]
    fn recycle_if_drained(&mut self, queue: Slot) {
        if let Some(mut contents) = self.lanes[queue].take_if_drained()
            && self.spare.len() < SPARE_CONTENTS
        {
            contents.reset(SPARE_RING_EVENTS);
            self.spare.push(contents);
        }
    }
}
