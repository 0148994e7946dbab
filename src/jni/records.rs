//! The records that Java reads. `make generated` writes their getters into the Java class of the
//! same name, so the doc comments are Javadoc. An `i64` crosses bit for bit; a `u64` saturates.

use super::fields::{Field, records};
use super::interface::{Form, Getter};
use crate::boundary::{NoticeFields, NoticeKind};
use crate::{
    ConsumerName, ConsumerStatus, Counters, Counts, Delivery, Direction, Health, LossCause, Losses,
    MoveCause, Parked, QueueStatus, Reason, Scope, SettingValue, Summary, Totals, Trend, WaitCause,
};

/// What stands before the deliveries of a response.
pub(super) struct PollResult {
    pub summary: Summary,
    pub deliveries: usize,
    pub has_notices: bool,
}

fn name_of(consumer: &Option<ConsumerName>) -> Option<&str> {
    consumer.as_ref().map(|consumer| &*consumer.name)
}

fn counts(status: &QueueStatus) -> Counts {
    status.counts.unwrap_or_default()
}

records! {
    PollResult(PollResult { summary, deliveries, has_notices } => PollResult) {
        deliveries: i64 = *deliveries as i64,
        has_notices: bool = *has_notices,
        /// Returns the bytes in all the events.
        bytes: u64 = summary.bytes,
        /// Returns whether the bytes are over the budget, as with a large event that travels alone.
        oversized: bool = summary.oversized,
        /// Returns 0 if the response should go out now. Otherwise it is empty and an event is about
        /// to be ready: hold the consumer's request for up to this long in all, and poll again
        /// meanwhile. The setting {@code max-wait-ms} gives the length.
        wait_millis: u64 = summary.wait_ms,
        /// Returns why there are no more events.
        reason: Reason = summary.reason,
        reason_queue_id: i64 = summary.queue.map_or(0, |queue| queue.raw() as i64),
        /// Returns the size of the event that was blocked or did not fit, if that is why; else 0.
        needed_bytes: u64 = summary.needed_bytes,
    }

    Delivery(delivery => Delivery) {
        token: i64 = delivery.token.raw() as i64,
        queue: i64 = delivery.queue.raw() as i64,
        event_id: i64 = delivery.event_id as i64,
        size_bytes: i64 = delivery.size_bytes as i64,
        attempt: i64 = delivery.attempt.into(),
    }

    Parked(Parked { event, attempts } => Parked) {
        /// Returns the id by which it is retried or discarded.
        event_id: i64 = event.id as i64,
        /// Returns its size.
        size_bytes: u64 = event.size_bytes,
        /// Returns how many of the host's entries it stands for.
        entries: u64 = event.entries,
        /// Returns how often it failed.
        attempts: u64 = (*attempts).into(),
        /// Returns when it came about, on the group's clock.
        timestamp_millis: u64 = event.timestamp_ms,
    }

    QueueStatus(status => QueueStatus) {
        /// Returns the topic's name.
        topic: &str = &*status.queue.topic,
        /// Returns the Region's name.
        region: &str = &*status.queue.region,
        /// Returns the owner, if the queue is exclusive and active and its topic has a live consumer.
        owner: Option<&str> = name_of(&status.owner),
        is_built_in: bool = status.counts.is_some(),
        /// Returns the verdict.
        health: Health = status.health,
        /// Returns the entries not yet settled, or nothing while the host cannot know.
        lag: Option<u64> = status.lag,
        /// Returns how many events consumers hold.
        in_flight: u64 = status.in_flight,
        /// Returns the bytes in the unsettled events of a built-in queue.
        bytes: Option<u64> = status.bytes,
        /// Returns the age of the oldest unsettled event of a built-in queue.
        age_millis: Option<u64> = status.age_ms,
        /// Returns the id of the event in the way, if the queue is {@link Health#BLOCKED}.
        blocked_event_id: Option<i64> = status.blocked.map(|blocked| blocked.event_id as i64),
        /// Returns the hard limit that would let the event in the way through.
        blocked_size_bytes: Option<u64> = status.blocked.map(|blocked| blocked.size_bytes),
        /// Returns the id of an unsettled event that has failed.
        failing_event_id: Option<i64> = status.failing.map(|failing| failing.event_id as i64),
        /// Returns how often that event has failed, or 0.
        failing_attempts: u64 = status.failing.map_or(0, |failing| failing.attempts.into()),
        /// Returns how many events a built-in queue has taken: the sum of those ready, in flight,
        /// acked, parked and discarded. Of a host's queue, all but {@link #inFlight} are 0.
        offered: u64 = counts(status).offered,
        /// Returns how many events wait for a poll, or for a backoff to pass.
        ready: u64 = counts(status).ready,
        /// Returns how many events were acked.
        acked: u64 = counts(status).acked,
        /// Returns how many events are parked.
        parked: u64 = counts(status).parked,
        /// Returns how many events were discarded, or dropped by a seek or a loss of leadership.
        discarded: u64 = counts(status).discarded,
        /// Returns what the host has reported lost since the queue was added.
        losses: Losses = status.losses,
        /// Returns how the lag has changed; empty until it has been known for some 15 s.
        trend: Option<Trend> = status.trend,
        /// Returns why it last went from one consumer to another, since it became active.
        last_move: Option<MoveCause> = status.last_move,
        /// Returns what it waits for before its events go to an owner.
        wait_cause: Option<WaitCause> = status.wait.as_ref().map(|wait| wait.cause),
        /// Returns who holds its events in that wait, or is to come back. In a host's queue it is
        /// who was last given an event, unless that consumer has left.
        wait_holder: Option<&str> = status.wait.as_ref().and_then(|wait| name_of(&wait.holder)),
        /// Returns how long the wait lasts at most. A host's own leases are taken to last
        /// {@code lease-ms}; once one has outlived that, it is unknown.
        wait_left_millis: Option<u64> = status.wait.as_ref().and_then(|wait| wait.left_ms),
        /// Returns how many keys have an unsettled event, or a holder that may still be working on one.
        keys: u64 = status.keys.count,
        /// Returns the key of the failing event.
        failing_key: Option<i64> = status.keys.failing.map(|key| key as i64),
        /// Returns the key of the event in the way.
        blocked_key: Option<i64> = status.keys.blocked.map(|key| key as i64),
        /// Returns the key whose events leave no room for offers, and so hold back all others.
        key_at_bound: Option<i64> = status.keys.at_bound.map(|key| key as i64),
    }

    KeyHolder((consumer, keys) => (ConsumerName, u64)) {
        /// Returns the consumer's name.
        consumer: &str = &*consumer.name,
        /// Returns how many of the queue's keys it has.
        keys: u64 = *keys,
    }

    Totals(totals => Totals) {
        /// Returns how many queues are active.
        regions: u64 = totals.regions,
        /// Returns the entries not yet settled, or nothing while the lag of any queue is unknown.
        lag: Option<u64> = totals.lag,
        /// Returns how many events consumers hold.
        in_flight: u64 = totals.in_flight,
        /// Returns the worst verdict on any queue, or {@link Health#INACTIVE} if there is none.
        health: Health = totals.health,
        /// Returns all that was reported lost, also of queues and topics that are inactive or removed.
        losses: Losses = totals.losses,
        /// Returns how the total lag has changed; empty until it has been known for some 15 s.
        trend: Option<Trend> = totals.trend,
    }

    Trend(trend => Trend) {
        /// Returns the verdict.
        direction: Direction = trend.direction,
        /// Returns the lag now, less the lag at the start.
        change: i64 = trend.change,
        /// Returns how long ago the start was.
        over_millis: u64 = trend.over_ms,
        /// Returns the change in entries per second.
        per_second: f64 = trend.per_second(),
        /// Returns when the lag will be 0 at this rate; empty if it is not shrinking.
        catch_up_millis: Option<u64> = trend.catch_up_ms,
    }

    Losses(losses => Losses) {
        /// Returns how many losses were reported. It is 0 only if nothing is known to be lost.
        reports: u64 = losses.reports,
        /// Returns how many of those were of an unknown size, and so are in no count of entries.
        uncounted: u64 = losses.uncounted,
        /// Returns how many losses were reported after the last {@link Broker#acknowledgeLosses}.
        unacknowledged: u64 = losses.unacknowledged,
        /// Returns the cause of the latest.
        last_cause: Option<LossCause> = losses.last_cause,
        /// Returns how many entries were lost, whatever the cause.
        entries: u64 = losses.entries(),
        entries_by_cause: [u64; LossCause::ALL.len()] = losses.by_cause,
    }

    ConsumerStatus(status => ConsumerStatus) {
        /// Returns its name.
        name: &str = &*status.consumer.name,
        /// Returns whether it is live for any set of topics.
        live: bool = status.live,
        /// Returns how many Regions it owns.
        regions: u64 = status.regions,
        /// Returns how many events of built-in queues it holds.
        leased: u64 = status.leased,
        /// Returns how long ago its last poll was.
        since_last_poll_millis: Option<u64> = status.since_last_poll_ms,
        /// Returns why its last poll held no more.
        last_reason: Option<Reason> = status.last_reason,
        /// Returns how long it is until the consumer is tried again, if {@code follow-load} has given
        /// its Regions to its peers because it let a lease end with nothing settled.
        suspended_millis: Option<u64> = status.suspended_ms(),
    }

    Counters(counters => Counters) {
        /// Returns the number of polls begun.
        polls: u64 = counters.polls,
        /// Returns the number of events put into responses.
        deliveries: u64 = counters.deliveries,
        /// Returns the number of events that did not fit a response, or were handed back.
        deferrals: u64 = counters.deferrals,
        /// Returns the number of Regions that went from one consumer to another.
        moves: u64 = counters.moves,
        /// Returns the number of consumers that lost topics without leaving in good order.
        evictions: u64 = counters.evictions,
        /// Returns the number of nacks and expired leases in built-in queues.
        failures: u64 = counters.failures,
        /// Returns the number of events parked.
        parked: u64 = counters.parked,
        /// Returns the number of events discarded after their last attempt, or on the host's word.
        discarded: u64 = counters.discarded,
        /// Returns the number of notices dropped because too many were unread.
        notices_dropped: u64 = counters.notices_dropped,
    }

    Notice(fields => NoticeFields) {
        line: &str = fields.notice.to_string().as_str(),
        /// Returns what happened.
        kind: NoticeKind = fields.kind,
        /// Returns the topic's name; for an eviction, the empty string.
        topic: &str = fields.queue.as_ref().map_or("", |queue| &queue.topic),
        /// Returns the Region's name; for an eviction, the empty string.
        region: &str = fields.queue.as_ref().map_or("", |queue| &queue.region),
        /// Returns the queue's id in a {@link Group}; for an eviction, 0.
        queue: i64 = fields.queue.as_ref().map_or(0, |queue| queue.id.raw() as i64),
        /// Returns the evicted consumer, or the moved Region's new owner.
        consumer: Option<&str> = name_of(&fields.consumer),
        /// Returns the moved Region's owner before.
        previous_owner: Option<&str> = name_of(&fields.previous_owner),
        /// Returns the cause of a move.
        move_cause: Option<MoveCause> = fields.move_cause,
        /// Returns the id of the event that is blocked, parked or discarded.
        event_id: i64 = fields.event_id as i64,
        /// Returns the hard limit that would let a blocked event through.
        size_bytes: u64 = fields.size_bytes,
        /// Returns how often a parked or discarded event failed.
        attempts: u64 = fields.attempts.into(),
        /// Returns the cause of a loss.
        loss_cause: Option<LossCause> = fields.loss_cause,
        /// Returns how many entries a loss was of, if the host knew.
        lost_entries: Option<u64> = fields.lost_entries,
    }

    Setting(SettingValue { setting, value, set_for_topic } => SettingValue) {
        /// Returns its name, such as {@code lease-ms}.
        name: &str = setting.name,
        /// Returns its value, as {@link Broker#configure} takes it. A time is in milliseconds.
        value: &str = value.as_str(),
        /// Returns its value in a group that does not set it.
        default_value: &str = setting.default_value().as_str(),
        /// Returns the values that it takes, in words.
        range: &str = setting.range().as_str(),
        /// Returns one sentence on what it does.
        doc: &str = setting.doc,
        /// Returns whether a topic may have a value of its own.
        per_topic: bool = setting.scope == Scope::Topic,
        /// Returns whether this value is a topic's own, and so does not follow the group's.
        set_for_topic: bool = *set_for_topic,
    }
}
