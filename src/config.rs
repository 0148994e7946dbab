//! The settings of a group and of its topics.

use crate::{Error, Result, limits};

/// The settings of a [`Group`](crate::Group), checked once when it is made.
///
/// ```
/// let mut config = weir::Config::default();
/// config.lease_ms = 30_000;
/// config.max_attempts = None;
/// assert!(weir::Group::new(config).is_ok());
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// How long a consumer may hold an event before it goes to another. Default 600 s.
    pub lease_ms: u64,
    /// A consumer that does not poll a topic set for longer is evicted from it. Default 60 s.
    pub consumer_timeout_ms: u64,
    /// A queue with work and no progress for longer is stalled. Default 60 s.
    pub stall_timeout_ms: u64,
    /// How long a queue waits before it delivers a failed event again. Default 0.
    pub backoff_ms: u64,
    /// How often an event may fail; `None` is unlimited. Default 10.
    pub max_attempts: Option<u32>,
    /// What becomes of an event after its last attempt. Default: it is parked.
    pub exhausted: Exhausted,
    /// The most unsettled events in one built-in queue. Default 1,000,000.
    pub queue_capacity: u64,
    /// The order of the queues that no earlier poll left waiting. Default: by lag.
    pub order: Order,
    /// Whether each change of owner gives a [`Notice`](crate::Notice). Default: no.
    pub report_moves: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            lease_ms: 600_000,
            consumer_timeout_ms: 60_000,
            stall_timeout_ms: 60_000,
            backoff_ms: 0,
            max_attempts: Some(10),
            exhausted: Exhausted::Park,
            queue_capacity: 1_000_000,
            order: Order::Lag,
            report_moves: false,
        }
    }
}

impl Config {
    pub(crate) fn validate(&self) -> Result<()> {
        let at_least_one = [
            ("lease_ms", self.lease_ms),
            ("consumer_timeout_ms", self.consumer_timeout_ms),
            ("stall_timeout_ms", self.stall_timeout_ms),
            ("max_attempts", self.max_attempts.map_or(1, u64::from)),
            ("queue_capacity", self.queue_capacity),
        ];
        if let Some((setting, _)) = at_least_one.iter().find(|(_, value)| *value == 0) {
            return Err(Error::invalid(format!("{setting} must be at least 1")));
        }
        let most = limits::MAX_EVENTS as u64;
        limits::check_u64("events in queue_capacity", self.queue_capacity, most)
    }
}

/// What becomes of an event after its last attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exhausted {
    /// It is kept until the host retries or discards it. A host's own queue has nowhere to park,
    /// so there the event goes on being delivered.
    Park,
    /// It is discarded at once, and reported.
    Discard,
}

/// The order in which a poll visits the queues that no earlier poll left waiting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// The greatest lag first, then by name.
    Lag,
    /// The least recently served first, then by name.
    RoundRobin,
}

/// Who may take from a topic's queues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    /// Each Region has one owner.
    Exclusive,
    /// Any subscriber may take from any Region.
    Shared,
}

/// Who keeps a topic's queues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    /// Weir does: the host offers event descriptors.
    BuiltIn,
    /// The host does, and drives each poll from [`begin_poll`](crate::Group::begin_poll) on.
    Host,
}
