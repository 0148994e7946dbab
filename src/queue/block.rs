//! Up to 64 neighbouring events of one queue. Their states are bit sets, so that a batch is leased
//! or acked in a few steps.

use std::iter::from_fn;
use std::ops::Range;

use super::{Delivery, Event};
use crate::collections::{Links, Slot};
use crate::{Candidate, QueueId, Token};

pub(super) const BLOCK_EVENTS: usize = u64::BITS as usize;
/// A token is a stamp, a block and an index, and leaves the sign bit clear for Java.
pub(super) const STAMP_BITS: u32 = 31;

#[derive(Debug)]
pub(super) struct Entry {
    pub event: Event,
    /// That of its latest delivery, or 0.
    pub stamp: u32,
    pub failed_attempts: u32,
    /// Who held it when it last failed.
    pub failed_by: Slot,
    /// Its lease or backoff, while it is among its block's `held`.
    pub hold: Slot,
}

impl Entry {
    pub fn candidate(&self) -> Candidate {
        let Self { event, failed_attempts, .. } = *self;
        Candidate { event_id: event.id, size_bytes: event.size_bytes, failed_attempts }
    }

    /// Its latest, if it is at this index of that block.
    pub fn delivery(&self, queue: QueueId, block: Slot, index: usize) -> Delivery {
        let place = u64::from(block) * BLOCK_EVENTS as u64 + index as u64;
        Delivery {
            token: Token::from_raw((u64::from(self.stamp) << 32) + place),
            queue,
            event_id: self.event.id,
            size_bytes: self.event.size_bytes,
            attempt: self.failed_attempts.saturating_add(1),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Block {
    pub entries: Vec<Entry>,
    pub unsettled: u64,
    /// Those that wait for a delivery. One of them that is held is backing off.
    pub ready: u64,
    pub held: u64,
    pub parked: u64,
    /// The last event of the settled blocks right behind this one. The frontier jumps there once
    /// this one is settled, so they need not be kept.
    pub settled_through: Option<u64>,
    /// How many events at the start were settled before another was put in front of the rest.
    passed: u8,
    /// Such a block has one event.
    pub is_keyed: bool,
    pub queue: Slot,
    /// Rises along the queue.
    pub position: i64,
    pub links: Links,
}

impl Block {
    pub fn new(spares: &mut Vec<Vec<Entry>>, queue: Slot, position: i64) -> Self {
        Self { entries: spares.pop().unwrap_or_default(), queue, position, ..Self::default() }
    }

    pub fn room(&self) -> usize {
        if self.settled_through.is_some() || self.is_keyed {
            0
        } else {
            BLOCK_EVENTS - self.entries.len()
        }
    }

    /// There must be room, and at least one event. `take` says what is kept of each.
    #[inline]
    pub fn append(&mut self, events: &[Event], mut take: impl FnMut(Event) -> Event) {
        let wanted = self.entries.len() + events.len();
        let added = set_of(self.entries.len()..wanted);
        self.unsettled |= added;
        self.ready |= added;
        if wanted > self.entries.capacity() {
            // Doubling all the way would take a queue of 33 events past 64 bytes for each.
            let capacity = wanted.next_power_of_two().min(wanted.next_multiple_of(4));
            self.entries.reserve_exact(capacity - self.entries.len());
        }
        self.entries.extend(events.iter().map(|&event| Entry {
            event: take(event),
            stamp: 0,
            failed_attempts: 0,
            failed_by: 0,
            hold: 0,
        }));
    }

    pub fn entries_in(&self, set: u64) -> impl Iterator<Item = &Entry> {
        indices(set).map(|index| &self.entries[index])
    }

    pub fn hold_of(&self, index: usize) -> Option<Slot> {
        (self.held & (1 << index) != 0).then(|| self.entries[index].hold)
    }

    /// The last of the settled events at the block's start, unless the frontier is past them.
    pub fn settled_start(&self) -> Option<u64> {
        let settled = self.unsettled.trailing_zeros();
        (settled > self.passed.into()).then(|| self.entries[settled as usize - 1].event.id)
    }

    pub fn forget_settled_start(&mut self) {
        self.passed = self.unsettled.trailing_zeros() as u8;
    }

    /// The index of the unsettled event whose latest delivery this token is of.
    pub fn index_of(&self, token: Token) -> Option<usize> {
        let (index, stamp) = index_and_stamp(token);
        let current = self.entries.get(index)?.stamp == stamp && stamp != 0;
        (current && self.unsettled & (1 << index) != 0).then_some(index)
    }
}

/// Events of one block that have the same hold, or none.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Place {
    pub(super) block: Slot,
    pub(super) events: u64,
}

impl Place {
    pub(super) fn of(block: Slot, index: usize) -> Self {
        Self { block, events: 1 << index }
    }

    pub(super) fn first(self) -> usize {
        self.events.trailing_zeros() as usize
    }

    /// Of events that are neighbours.
    pub fn len(self) -> u32 {
        self.span().len() as u32
    }

    /// The indices of events that are neighbours.
    pub(super) fn span(self) -> Range<usize> {
        neighbours(self.events, self.first())
    }

    pub(super) fn one_by_one(self) -> impl Iterator<Item = Self> {
        indices(self.events).map(move |index| Self::of(self.block, index))
    }
}

pub(super) fn block_of(token: Token) -> Slot {
    token.raw() as u32 / BLOCK_EVENTS as u32
}

pub(super) fn index_and_stamp(token: Token) -> (usize, u32) {
    (token.raw() as usize % BLOCK_EVENTS, (token.raw() >> 32) as u32)
}

/// Most sets have one event or none, and plain x86-64 has no instruction that counts bits.
pub(super) fn count(set: u64) -> u32 {
    if set & set.wrapping_sub(1) == 0 { u32::from(set != 0) } else { count_many(set) }
}

#[inline(never)]
fn count_many(set: u64) -> u32 {
    set.count_ones()
}

/// The range must not be empty.
pub(super) fn set_of(indices: Range<usize>) -> u64 {
    u64::MAX >> (BLOCK_EVENTS - indices.len()) << indices.start
}

/// The set's indices from `first` up to its next gap.
pub(super) fn neighbours(set: u64, first: usize) -> Range<usize> {
    first..first + (set >> first).trailing_ones() as usize
}

pub(super) fn indices(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}
