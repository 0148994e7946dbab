//! An event from its first delivery until it is settled.

use super::Event;
use crate::collections::{Links, Slot};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Leased,
    /// Failed, and holding up its queue until the backoff ends, to keep the order.
    BackingOff,
    Ready,
    Parked,
}

#[derive(Debug)]
pub(super) struct Flight {
    pub event: Event,
    /// The last of the unbroken run of settled events behind this one, or its own id. The frontier
    /// jumps there when this one is settled, so settled events need not be remembered.
    pub settled_through: u64,
    /// Its place in its queue's order.
    pub position: i64,
    /// When its lease or backoff ends.
    pub deadline_ms: u64,
    pub queue: Slot,
    pub holder: Slot,
    pub failed_attempts: u32,
    pub state: State,
    pub in_queue: Links,
    pub by_deadline: Links,
    pub of_holder: Links,
}

impl Flight {
    #[inline]
    pub fn new(event: Event, queue: Slot, position: i64) -> Self {
        Self {
            event,
            settled_through: event.id,
            position,
            deadline_ms: 0,
            queue,
            holder: 0,
            failed_attempts: 0,
            state: State::Ready,
            in_queue: Links::default(),
            by_deadline: Links::default(),
            of_holder: Links::default(),
        }
    }
}
