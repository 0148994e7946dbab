//! What goes into a built-in queue, and what comes out.

use crate::{QueueId, Result, Token, limits};

/// Describes an event whose payload the host keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Event {
    /// The host's id for it, which Weir only repeats.
    pub id: u64,
    /// Its size in a response.
    pub size_bytes: u64,
    /// How many of the host's entries it stands for; lag counts these. 0 counts as 1.
    pub entries: u64,
    /// When it came about, on the group's clock; 0 means when it is offered.
    pub timestamp_ms: u64,
}

impl Event {
    /// An event of one entry that comes about when it is offered.
    pub const fn new(id: u64, size_bytes: u64) -> Self {
        Self { id, size_bytes, entries: 1, timestamp_ms: 0 }
    }

    pub(super) fn validate(&self) -> Result<()> {
        Self::check_size(self.size_bytes)?;
        limits::check_u64("entries in an event", self.entries, limits::MAX_EVENT_ENTRIES)
    }

    pub(crate) fn check_size(size_bytes: u64) -> Result<()> {
        limits::check_u64("bytes in an event", size_bytes, limits::MAX_EVENT_BYTES)
    }

    pub(super) fn filled_in(self, now_ms: u64) -> Self {
        let timestamp_ms = if self.timestamp_ms == 0 { now_ms } else { self.timestamp_ms };
        Self { entries: self.entries.max(1), timestamp_ms, ..self }
    }
}

/// One event in a response.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delivery {
    /// Settles this delivery, and no other.
    pub token: Token,
    /// Where the event is from.
    pub queue: QueueId,
    /// The host's id for it.
    pub event_id: u64,
    /// Its size.
    pub size_bytes: u64,
    /// 1 for an event that has never failed.
    pub attempt: u32,
}

/// What an ack, nack, hand-back or renewal did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It took effect on this event.
    Accepted {
        /// The event's queue.
        queue: QueueId,
        /// The host's id for it.
        event_id: u64,
    },
    /// No event changed: this one is settled, nacked, handed back, delivered again or dropped by a
    /// seek, or the token is not this group's. All but an ack are also stale once the lease is
    /// over; a nack or hand-back then still makes a later ack stale.
    Stale,
}

impl Outcome {
    /// Whether the call took effect.
    pub fn is_accepted(self) -> bool {
        self != Self::Stale
    }
}

/// An event that failed its last attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parked {
    /// The event as it was offered.
    pub event: Event,
    /// How often it failed.
    pub attempts: u32,
}

/// Where a queue's events are. The other five add up to `offered`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// All that the queue has taken.
    pub offered: u64,
    /// Waiting for a poll, or for a backoff to pass.
    pub ready: u64,
    /// Held by consumers.
    pub leased: u64,
    /// Acked.
    pub acked: u64,
    /// Parked.
    pub parked: u64,
    /// Discarded, or dropped by a seek or a loss of leadership.
    pub discarded: u64,
}
