//! What a host and a group say to each other during a poll.

use crate::{Backlog, Budget, ConsumerId, Delivery, QueueId, Reason, TopicSetId};

/// One consumer's call for events.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Request {
    /// Who polls.
    pub consumer: ConsumerId,
    /// The topics that it polls, and so is live for.
    pub topics: TopicSetId,
    /// How much it can take.
    pub budget: Budget,
}

/// What a host knows of a queue that it keeps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Report {
    /// The parts of its lag.
    pub backlog: Backlog,
    /// Whether the host cannot know the lag yet. `backlog.in_flight` is believed all the same.
    pub lag_unknown: bool,
    /// Who holds the events in flight; a stale id stands for one who has left. With `None`, it is
    /// taken to be the consumer that was last admitted an event of this queue.
    pub holder: Option<ConsumerId>,
}

impl Report {
    pub(crate) fn ready(&self) -> u16 {
        self.backlog.ready.try_into().unwrap_or(u16::MAX)
    }

    pub(crate) fn lag(&self) -> Option<u64> {
        (!self.lag_unknown && self.backlog.is_known()).then(|| self.backlog.lag())
    }
}

/// The host's queue that a poll wants an event from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// The queue.
    pub queue: QueueId,
    /// Its position among [`poll_queues`](crate::Group::poll_queues).
    pub index: usize,
}

/// The next event of a queue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candidate {
    /// The host's id for it, which Weir only repeats in statuses and notices.
    pub event_id: u64,
    /// Its size in a response.
    pub size_bytes: u64,
    /// How many of its deliveries have failed.
    pub failed_attempts: u32,
}

/// What the host does with a [`Candidate`]. The numbers are fixed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Add it to the response.
    Admit = 0,
    /// Put it back unchanged: it goes out later.
    Defer = 1,
    /// Put it back unchanged: it is over the consumer's hard limit.
    Blocked = 2,
    /// Give it up: its attempts are used, and the group is set to discard such events.
    Discard = 3,
}

/// The outcome of a poll.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Response<'a> {
    /// The events of built-in queues, in order within each Region.
    pub deliveries: &'a [Delivery],
    /// The totals, which count the host's own events too.
    pub summary: Summary,
}

/// What a response holds, and why no more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Events in it.
    pub events: u32,
    /// Their bytes.
    pub bytes: u64,
    /// Whether the bytes are over the budget.
    pub oversized: bool,
    /// Why it holds no more.
    pub reason: Reason,
    /// The queue that the reason is about, if it is about one.
    pub queue: Option<QueueId>,
    /// The size of the event that was blocked or did not fit; otherwise 0.
    pub needed_bytes: u64,
    /// 0 if the response should go out now. Otherwise it is empty and an event is about to be ready:
    /// hold the consumer's request for up to this long in all, and poll again meanwhile.
    pub wait_ms: u64,
}

#[expect(clippy::derivable_impls, reason = "the rows of a numbered enum take no attributes")]
impl Default for Reason {
    fn default() -> Self {
        Self::OwnsNothing
    }
}
