//! The facts that a group gives about its queues and consumers.

use crate::{
    ConsumerName, Counts, Health, Losses, MoveCause, QueueName, Reason, TopicId, Trend, WaitCause,
};

/// One queue at one moment.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueueStatus {
    /// The queue.
    pub queue: QueueName,
    /// Its owner, if its topic is exclusive and has a live consumer.
    pub owner: Option<ConsumerName>,
    /// The verdict.
    pub health: Health,
    /// Entries not yet settled; `None` while the host cannot know.
    pub lag: Option<u64>,
    /// Events that consumers hold.
    pub in_flight: u64,
    /// Bytes in unsettled events. Built-in queues only.
    pub bytes: Option<u64>,
    /// The age of the oldest unsettled event. Built-in queues only.
    pub age_ms: Option<u64>,
    /// Where the offered events are. Built-in queues only.
    pub counts: Option<Counts>,
    /// The event in the way, when the health is [`Health::Blocked`].
    pub blocked: Option<Blocked>,
    /// The unsettled event that has been failing longest. Past the stall timeout, that stalls the queue.
    pub failing: Option<Failing>,
    /// What the host has reported lost since the queue was added.
    pub losses: Losses,
    /// Why it last went from one consumer to another, since it became active.
    pub last_move: Option<MoveCause>,
    /// What it waits for before its events go to an owner.
    pub wait: Option<Wait>,
    /// How its lag has changed; `None` until it has been known for some 15 s.
    pub trend: Option<Trend>,
    /// Its keys.
    pub keys: KeyStatus,
}

/// The keys of a built-in queue.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KeyStatus {
    /// How many have an unsettled event, or a holder that may still be working on one.
    pub count: u64,
    /// Who has them, by name, each with how many. The others are with nobody.
    pub holders: Vec<(ConsumerName, u64)>,
    /// The key of the queue's failing event.
    pub failing: Option<u64>,
    /// The key of the queue's blocked event.
    pub blocked: Option<u64>,
    /// The key whose events leave no room for offers, and so hold back all others. The queue is
    /// then stalled, or blocked.
    pub at_bound: Option<u64>,
}

/// What a Region waits for.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wait {
    /// The kind of wait.
    pub cause: WaitCause,
    /// Who holds its events, or is to come back. In a host's queue it is who was last admitted an
    /// event, unless that consumer has left.
    pub holder: Option<ConsumerName>,
    /// How long it lasts at most, unless leases are renewed. A host's own leases are taken to last
    /// `lease-ms`; once one has outlived that, it is unknown.
    pub left_ms: Option<u64>,
}

/// An event that nobody can take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Blocked {
    /// The host's id for it.
    pub event_id: u64,
    /// The hard limit that would let it through.
    pub size_bytes: u64,
}

/// An event that has failed and is not settled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Failing {
    /// The host's id for it.
    pub event_id: u64,
    /// How often it has failed.
    pub attempts: u32,
}

/// One consumer at one moment.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConsumerStatus {
    /// The consumer.
    pub consumer: ConsumerName,
    /// Whether it is live for any topic set.
    pub live: bool,
    /// Regions that it owns.
    pub regions: u64,
    /// Events of built-in queues that it holds.
    pub leased: u64,
    /// How long ago its last poll was.
    pub since_last_poll_ms: Option<u64>,
    /// Why its last poll held no more.
    pub last_reason: Option<Reason>,
    /// The topics that it is suspended from, each with the milliseconds until it is tried again.
    pub suspensions: Vec<(TopicId, u64)>,
}

impl ConsumerStatus {
    /// How long it is until the last of its suspensions ends.
    pub fn suspended_ms(&self) -> Option<u64> {
        self.suspensions.iter().map(|&(_, left_ms)| left_ms).max()
    }
}

/// Totals since the group was made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Polls begun.
    pub polls: u64,
    /// Events put into responses.
    pub deliveries: u64,
    /// Events that did not fit a response, or were handed back.
    pub deferrals: u64,
    /// Regions that went from one consumer to another.
    pub moves: u64,
    /// Consumers that lost topics without leaving in good order.
    pub evictions: u64,
    /// Nacks and expired leases in built-in queues.
    pub failures: u64,
    /// Events parked.
    pub parked: u64,
    /// Events discarded after their last attempt, or on the host's word.
    pub discarded: u64,
    /// Notices dropped because too many were unread, or for want of memory.
    pub notices_dropped: u64,
}
