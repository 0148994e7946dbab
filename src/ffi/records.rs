//! The structs that C passes in, and their forms in the core.

use super::arguments::{amount, amount_or, flag, signed};
use super::pointers::Growing;
use super::{weir_consumer_id, weir_topic_set_id};
use crate::{
    Backlog, Budget, Candidate, ConsumerId, Event, Leader, Report, Request, Result, TopicSetId,
};

/// One consumer's call for events.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_request {
    pub struct_size: u64,
    /// Who polls.
    pub consumer: weir_consumer_id,
    /// The topics that it polls, and so is live for.
    pub topics: weir_topic_set_id,
    /// The most bytes in the response. A larger event is returned alone, and flagged.
    pub budget_bytes: i64,
    /// The largest event that the consumer can receive at all, or 0 for any. A larger one blocks
    /// its Region.
    pub hard_limit_bytes: i64,
    /// The most events in the response, or 0 for no such limit.
    pub max_events: i64,
    /// The most of those that come from built-in queues, or 0 for no such limit.
    pub max_built_in_events: i64,
    /// 1 to take at most one event from each Region.
    pub one_per_region: i64,
    /// How long the consumer waits for the response, or 0 for no such limit. An empty response is held
    /// for at most half of it. A poll over the host's queues begins no further round after an eighth
    /// of it; for that, call weir_group_tick() before each weir_poll_admit().
    pub timeout_ms: i64,
}

// SAFETY: it is all 64-bit integers, and the first is its size.
unsafe impl Growing for weir_request {}

impl weir_request {
    pub(super) fn to_core(self) -> Result<Request> {
        let events = |name, most| {
            amount_or(name, most, u64::MAX).map(|most| most.try_into().unwrap_or(u32::MAX))
        };
        let budget = Budget::new(amount("budget_bytes", self.budget_bytes)?)
            .with_hard_limit(amount_or("hard_limit_bytes", self.hard_limit_bytes, u64::MAX)?)
            .with_max_events(events("max_events", self.max_events)?)
            .with_max_built_in_events(events("max_built_in_events", self.max_built_in_events)?)
            .with_one_per_region(flag("one_per_region", self.one_per_region)?)
            .with_timeout_ms(amount_or("timeout_ms", self.timeout_ms, u64::MAX)?);
        let consumer = ConsumerId::from_raw(self.consumer);
        Ok(Request { consumer, topics: TopicSetId::from_raw(self.topics), budget })
    }
}

/// Describes an event whose payload the host keeps.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_event {
    /// The host's id for it, which Weir only repeats.
    pub id: u64,
    /// Its size in a response.
    pub size_bytes: i64,
    /// How many of the host's entries it stands for, usually 1. Lag counts these.
    pub entries: i64,
    /// When it came about, on the group's clock; 0 means when it is offered.
    pub timestamp_ms: i64,
}

impl weir_event {
    pub(super) fn to_core(self) -> Result<Event> {
        Ok(Event {
            id: self.id,
            size_bytes: amount("size_bytes", self.size_bytes)?,
            entries: amount("entries", self.entries)?,
            timestamp_ms: amount("timestamp_ms", self.timestamp_ms)?,
        })
    }

    pub(super) fn of(event: Event) -> Self {
        let [size_bytes, entries, timestamp_ms] =
            [event.size_bytes, event.entries, event.timestamp_ms].map(signed);
        Self { id: event.id, size_bytes, entries, timestamp_ms }
    }
}

/// What a host knows of a queue that it keeps.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_report {
    /// Events ready to be polled.
    pub ready: i64,
    /// Events that consumers hold.
    pub in_flight: i64,
    /// Entries read and buffered.
    pub buffered: i64,
    /// Entries in a batch that is not yet sealed.
    pub lingering: i64,
    /// Entries waiting in memory that are in the log too.
    pub pending: i64,
    /// The index of the log's newest entry; 0 or less if it has none.
    pub wal_index: i64,
    /// The index of the next entry to read. If it is negative and the log has entries, the lag is
    /// unknown.
    pub next_index: i64,
    /// 1 if the host cannot know the lag yet. `in_flight` is believed all the same.
    pub lag_unknown: i64,
    /// Who holds the events in flight, or 0 for the consumer that was last admitted one.
    pub holder: weir_consumer_id,
}

impl weir_report {
    pub(super) fn to_core(self) -> Result<Report> {
        Ok(Report {
            backlog: Backlog {
                ready: amount("ready", self.ready)?,
                in_flight: amount("in_flight", self.in_flight)?,
                buffered: amount("buffered", self.buffered)?,
                lingering: amount("lingering", self.lingering)?,
                pending: amount("pending", self.pending)?,
                wal_index: self.wal_index,
                next_index: self.next_index,
            },
            lag_unknown: flag("lag_unknown", self.lag_unknown)?,
            holder: (self.holder != 0).then_some(ConsumerId::from_raw(self.holder)),
        })
    }
}

/// The event that the host took from its own queue.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_candidate {
    /// The host's id for it, which Weir only repeats in statuses and notices.
    pub event_id: u64,
    /// Its size in a response.
    pub size_bytes: i64,
    /// How many of its deliveries have failed.
    pub failed_attempts: i64,
}

impl weir_candidate {
    pub(super) fn to_core(self) -> Result<Candidate> {
        Ok(Candidate {
            event_id: self.event_id,
            size_bytes: amount("size_bytes", self.size_bytes)?,
            failed_attempts: amount("failed_attempts", self.failed_attempts)?,
        })
    }
}

/// How many of a topic's Regions one node leads.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_leader {
    /// The node's id, the same on every node. It fits 32 bits, unsigned.
    pub node: i64,
    /// Regions of the topic that it leads.
    pub regions: i64,
}

impl weir_leader {
    pub(super) fn to_core(self) -> Result<Leader> {
        Ok(Leader { node: amount("node", self.node)?, regions: amount("regions", self.regions)? })
    }
}
