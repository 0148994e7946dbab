//! One built-in queue's own data and totals.

use std::collections::{BTreeMap, VecDeque};

use super::{Counts, Event};
use crate::collections::{List, Slot};

/// What a queue remembers even when it is empty.
#[derive(Debug, Default)]
pub(super) struct Lane {
    contents: Option<Box<Contents>>,
    offered: u64,
    pub acked: u64,
    pub discarded: u64,
    // Two flags in place of two options save 8 bytes in each of millions of Regions.
    frontier: u64,
    has_frontier: bool,
    unoffered: u64,
    unoffered_unknown: bool,
}

/// The unsettled events: first the flights, then the fresh ones.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub flights: List,
    pub fresh: VecDeque<Event>,
    /// The flights that wait for another delivery, by position.
    pub returned: BTreeMap<i64, Slot>,
    pub leased: u32,
    pub parked: u32,
    /// Who was leased an event last; in an exclusive queue, who holds them all.
    pub holder: Slot,
    pub unsettled: u64,
    pub entries: u64,
    pub bytes: u64,
    /// Whether timestamps ever fell along the queue, so that its first event may not be its oldest.
    pub out_of_time_order: bool,
    newest_timestamp_ms: u64,
    front_position: i64,
    back_position: i64,
}

impl Lane {
    #[inline]
    pub fn contents(&self) -> Option<&Contents> {
        self.contents.as_deref()
    }

    #[inline]
    pub fn contents_mut(&mut self) -> &mut Contents {
        self.contents.as_deref_mut().expect("a queue with an event has contents")
    }

    pub fn open(&mut self, offered: u64, new: impl FnOnce() -> Box<Contents>) -> &mut Contents {
        self.offered += offered;
        self.contents.get_or_insert_with(new)
    }

    #[inline]
    pub fn take_if_drained(&mut self) -> Option<Box<Contents>> {
        self.contents.take_if(|contents| contents.unsettled == 0)
    }

    /// Returns how many events were dropped.
    pub fn clear(&mut self) -> u64 {
        let dropped = self.unsettled();
        let Self { offered, acked, discarded, .. } = *self;
        *self = Self { offered, acked, discarded: discarded + dropped, ..Self::default() };
        dropped
    }

    #[inline]
    pub fn unsettled(&self) -> u64 {
        self.contents().map_or(0, |contents| contents.unsettled)
    }

    pub fn frontier(&self) -> Option<u64> {
        self.has_frontier.then_some(self.frontier)
    }

    #[inline]
    pub fn set_frontier(&mut self, event_id: u64) {
        (self.frontier, self.has_frontier) = (event_id, true);
    }

    #[inline]
    pub fn unoffered(&self) -> Option<u64> {
        (!self.unoffered_unknown).then_some(self.unoffered)
    }

    pub fn set_unoffered(&mut self, entries: Option<u64>) {
        (self.unoffered, self.unoffered_unknown) = (entries.unwrap_or(0), entries.is_none());
    }

    pub fn counts(&self) -> Counts {
        let Self { offered, acked, discarded, .. } = *self;
        let settled = Counts { offered, acked, discarded, ..Counts::default() };
        self.contents().map_or(settled, |contents| Counts {
            ready: (contents.fresh.len() + contents.returned.len()) as u64,
            leased: contents.leased.into(),
            parked: contents.parked.into(),
            ..settled
        })
    }
}

impl Contents {
    pub fn push_back(&mut self, events: &[Event], now_ms: u64) {
        let wanted = self.fresh.len() + events.len();
        if wanted > self.fresh.capacity() {
            // By half, not double, which keeps a waiting event under 64 bytes.
            self.fresh.reserve_exact(events.len().max(self.fresh.len() / 2));
        }
        for event in events {
            let event = event.stamped(now_ms);
            self.out_of_time_order |= event.timestamp_ms < self.newest_timestamp_ms;
            self.newest_timestamp_ms = event.timestamp_ms;
            self.count(&event);
            self.fresh.push_back(event);
        }
    }

    /// Counts an event that goes before all others, and returns its position.
    pub fn count_front(&mut self, event: &Event) -> i64 {
        self.out_of_time_order = true;
        self.count(event);
        self.front_position -= 1;
        self.front_position
    }

    #[inline]
    pub fn pop_fresh(&mut self) -> (Event, i64) {
        self.back_position += 1;
        (self.fresh.pop_front().expect("only a queue with a head is leased"), self.back_position)
    }

    #[inline]
    pub fn uncount(&mut self, event: &Event) {
        self.unsettled -= 1;
        self.entries -= event.entries;
        self.bytes -= event.size_bytes;
    }

    /// Readies drained contents for another queue.
    pub fn reset(&mut self, ring_events: usize) {
        self.fresh.shrink_to(ring_events);
        self.out_of_time_order = false;
        self.newest_timestamp_ms = 0;
    }

    #[inline]
    fn count(&mut self, event: &Event) {
        self.unsettled += 1;
        self.entries += event.entries;
        self.bytes += event.size_bytes;
    }
}
