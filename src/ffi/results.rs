//! The structs that C gets back, each made from its form in the core.

use std::ffi::c_char;

use super::arguments::{signed, signed_or_none};
use super::pointers::{Growing, text_array};
use super::{
    WEIR_MESSAGE_CAPACITY, WEIR_NAME_CAPACITY, WEIR_NONE, WEIR_NOTICE_NONE, weir_consumer_id,
    weir_event, weir_losses, weir_queue_id, weir_token, weir_topic_id, weir_trend,
};
use crate::boundary::NoticeFields;
use crate::{
    ConsumerName, ConsumerStatus, Counters, Counts, Delivery, Outcome, QueueId, QueueStatus,
    Response, TopicId,
};

/// One event of a built-in queue in a response.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_delivery {
    /// Settles this delivery, and no other.
    pub token: weir_token,
    /// Where the event is from.
    pub queue: weir_queue_id,
    /// The host's id for it.
    pub event_id: u64,
    /// Its size.
    pub size_bytes: i64,
    /// 1 for an event that has never failed.
    pub attempt: i64,
}

impl weir_delivery {
    pub(super) fn of(delivery: &Delivery) -> Self {
        Self {
            token: delivery.token.raw(),
            queue: delivery.queue.raw(),
            event_id: delivery.event_id,
            size_bytes: signed(delivery.size_bytes),
            attempt: delivery.attempt.into(),
        }
    }
}

/// What a response holds, and why no more.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_response {
    pub struct_size: u64,
    /// How many deliveries were stored.
    pub deliveries: i64,
    /// Events in it, the host's own too.
    pub events: i64,
    /// Their bytes.
    pub bytes: i64,
    /// 1 if the bytes are over the budget.
    pub oversized: i64,
    /// 1 if `wait_ms` is not 0.
    pub more_soon: i64,
    /// Why it holds no more: a WEIR_REASON_* number. A later release may add numbers.
    pub reason: i64,
    /// The queue that the reason is about, or 0.
    pub queue: weir_queue_id,
    /// The size of the event that was blocked or did not fit, or 0.
    pub needed_bytes: i64,
    /// 1 if weir_group_next_notice() has one.
    pub has_notices: i64,
    /// 0 if the response should go out now. Otherwise it is empty and an event is about to be ready:
    /// hold the consumer's request for up to this long in all, and poll again meanwhile.
    pub wait_ms: i64,
}

// SAFETY: it is all 64-bit integers, and the first is its size.
unsafe impl Growing for weir_response {}

impl weir_response {
    pub(super) fn of(&Response { deliveries, summary }: &Response<'_>) -> Self {
        Self {
            deliveries: deliveries.len() as i64,
            events: summary.events.into(),
            bytes: signed(summary.bytes),
            oversized: summary.oversized.into(),
            more_soon: (summary.wait_ms > 0).into(),
            reason: summary.reason as i64,
            queue: summary.queue.map_or(0, QueueId::raw),
            needed_bytes: signed(summary.needed_bytes),
            wait_ms: signed(summary.wait_ms),
            ..Self::default()
        }
    }
}

/// The host's queue that a poll wants an event from.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_visit {
    /// The queue, or 0 when the response is done.
    pub queue: weir_queue_id,
    /// Its position in the list of weir_poll_list_queues().
    pub index: i64,
}

/// What an ack, nack, hand-back or renewal did.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_outcome {
    /// The event's queue, or 0 if the token was stale and nothing changed.
    pub queue: weir_queue_id,
    /// The host's id for the event.
    pub event_id: u64,
}

impl weir_outcome {
    pub(super) fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Accepted { queue, event_id } => Self { queue: queue.raw(), event_id },
            Outcome::Stale => Self::default(),
        }
    }
}

/// An event that failed its last attempt.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_parked {
    /// The event as it was offered.
    pub event: weir_event,
    /// How often it failed.
    pub attempts: i64,
}

/// One queue at one moment. Of a host's queue, the fields from `bytes` to `discarded` are
/// WEIR_NONE.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_queue_status {
    pub struct_size: u64,
    /// Its topic.
    pub topic: weir_topic_id,
    /// Its owner, or 0.
    pub owner: weir_consumer_id,
    /// A WEIR_HEALTH_* number.
    pub health: i64,
    /// Entries not yet settled, or WEIR_NONE while the host cannot know.
    pub lag: i64,
    /// Events that consumers hold.
    pub in_flight: i64,
    /// The event in the way, if the queue is blocked.
    pub blocked_event_id: u64,
    /// The hard limit that would let that event through, or WEIR_NONE if it is not blocked.
    pub blocked_size_bytes: i64,
    /// An unsettled event that has failed, if `failing_attempts` is not 0.
    pub failing_event_id: u64,
    /// How often that event has failed.
    pub failing_attempts: i64,
    /// Bytes in unsettled events.
    pub bytes: i64,
    /// The age of the oldest unsettled event, or WEIR_NONE if there is none.
    pub age_ms: i64,
    /// All events that the queue has taken: the sum of `in_flight` and the next four.
    pub offered: i64,
    /// Events waiting for a poll, or for a backoff to pass.
    pub ready: i64,
    /// Events acked.
    pub acked: i64,
    /// Events parked.
    pub parked: i64,
    /// Events discarded, or dropped by a seek or a loss of leadership.
    pub discarded: i64,
    /// What the host has reported lost since the queue was added.
    pub losses: weir_losses,
    /// The WEIR_MOVE_* number of why it last went from one consumer to another, or WEIR_NONE.
    pub last_move: i64,
    /// The WEIR_WAIT_* number of what it waits for before its events go to an owner, or WEIR_NONE.
    pub wait: i64,
    /// Who holds its events in that wait, or is to come back; or 0.
    pub wait_holder: weir_consumer_id,
    /// How long the wait lasts at most, or WEIR_NONE if Weir cannot know.
    pub wait_left_ms: i64,
    /// How many of its losses came after the last weir_group_acknowledge_losses().
    pub unacknowledged_losses: i64,
    /// How the lag has changed.
    pub trend: weir_trend,
    /// Keys that have an unsettled event, or a holder that may still be working on one.
    pub keys: i64,
    /// 1 if the failing event has a key.
    pub has_failing_key: i64,
    /// That key.
    pub failing_key: u64,
    /// 1 if the event in the way has a key.
    pub has_blocked_key: i64,
    /// That key.
    pub blocked_key: u64,
    /// 1 if the events of one key leave no room for offers, and so hold back all others.
    pub has_key_at_bound: i64,
    /// That key.
    pub key_at_bound: u64,
}

// SAFETY: it is all 64-bit integers, and the first is its size.
unsafe impl Growing for weir_queue_status {}

impl weir_queue_status {
    pub(super) fn of(topic: TopicId, status: &QueueStatus) -> Self {
        let wait = status.wait.as_ref();
        let count = |part: fn(Counts) -> u64| signed_or_none(status.counts.map(part));
        Self {
            struct_size: 0,
            topic: topic.raw(),
            owner: status.owner.as_ref().map_or(0, |owner| owner.id.raw()),
            health: status.health as i64,
            lag: signed_or_none(status.lag),
            in_flight: signed(status.in_flight),
            blocked_event_id: status.blocked.map_or(0, |blocked| blocked.event_id),
            blocked_size_bytes: signed_or_none(status.blocked.map(|blocked| blocked.size_bytes)),
            failing_event_id: status.failing.map_or(0, |failing| failing.event_id),
            failing_attempts: status.failing.map_or(0, |failing| failing.attempts.into()),
            bytes: signed_or_none(status.bytes),
            age_ms: signed_or_none(status.age_ms),
            offered: count(|counts| counts.offered),
            ready: count(|counts| counts.ready),
            acked: count(|counts| counts.acked),
            parked: count(|counts| counts.parked),
            discarded: count(|counts| counts.discarded),
            losses: weir_losses::of(&status.losses),
            last_move: status.last_move.map_or(WEIR_NONE, |cause| cause as i64),
            wait: wait.map_or(WEIR_NONE, |wait| wait.cause as i64),
            wait_holder: wait.and_then(|wait| wait.holder.as_ref()).map_or(0, |who| who.id.raw()),
            wait_left_ms: signed_or_none(wait.and_then(|wait| wait.left_ms)),
            unacknowledged_losses: signed(status.losses.unacknowledged),
            trend: weir_trend::of(status.trend),
            keys: signed(status.keys.count),
            has_failing_key: status.keys.failing.is_some().into(),
            failing_key: status.keys.failing.unwrap_or(0),
            has_blocked_key: status.keys.blocked.is_some().into(),
            blocked_key: status.keys.blocked.unwrap_or(0),
            has_key_at_bound: status.keys.at_bound.is_some().into(),
            key_at_bound: status.keys.at_bound.unwrap_or(0),
        }
    }
}

/// One consumer at one moment.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_consumer_status {
    pub struct_size: u64,
    /// 1 if it is live for any topic set.
    pub live: i64,
    /// Regions that it owns.
    pub regions: i64,
    /// Events of built-in queues that it holds.
    pub leased: i64,
    /// How long ago its last poll was, or WEIR_NONE.
    pub since_last_poll_ms: i64,
    /// The WEIR_REASON_* number of its last poll, or WEIR_NONE.
    pub last_reason: i64,
    /// How long it is until its last suspension from a topic ends, or WEIR_NONE if it has none.
    pub suspended_ms: i64,
}

// SAFETY: it is all 64-bit integers, and the first is its size.
unsafe impl Growing for weir_consumer_status {}

impl weir_consumer_status {
    pub(super) fn of(status: &ConsumerStatus) -> Self {
        Self {
            struct_size: 0,
            live: status.live.into(),
            regions: signed(status.regions),
            leased: signed(status.leased),
            since_last_poll_ms: signed_or_none(status.since_last_poll_ms),
            last_reason: status.last_reason.map_or(WEIR_NONE, |reason| reason as i64),
            suspended_ms: signed_or_none(status.suspended_ms()),
        }
    }
}

/// Totals since the group was opened.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_counters {
    pub struct_size: u64,
    /// Polls begun.
    pub polls: i64,
    /// Events put into responses.
    pub deliveries: i64,
    /// Events that did not fit a response, or were handed back.
    pub deferrals: i64,
    /// Regions that went from one consumer to another.
    pub moves: i64,
    /// Consumers that lost topics without leaving in good order.
    pub evictions: i64,
    /// Nacks and expired leases in built-in queues.
    pub failures: i64,
    /// Events parked.
    pub parked: i64,
    /// Events discarded after their last attempt, or on the host's word.
    pub discarded: i64,
    /// Notices dropped because too many were unread.
    pub notices_dropped: i64,
}

// SAFETY: it is all 64-bit integers, and the first is its size.
unsafe impl Growing for weir_counters {}

impl weir_counters {
    pub(super) fn of(totals: &Counters) -> Self {
        Self {
            struct_size: 0,
            polls: signed(totals.polls),
            deliveries: signed(totals.deliveries),
            deferrals: signed(totals.deferrals),
            moves: signed(totals.moves),
            evictions: signed(totals.evictions),
            failures: signed(totals.failures),
            parked: signed(totals.parked),
            discarded: signed(totals.discarded),
            notices_dropped: signed(totals.notices_dropped),
        }
    }
}

/// Something that happened in a group. Fields that do not apply are 0 or empty. It carries names
/// because its ids may have ended by the time it is read.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct weir_notice {
    pub struct_size: u64,
    /// A WEIR_NOTICE_* number.
    pub kind: i64,
    /// The queue.
    pub queue: weir_queue_id,
    /// The evicted consumer, or the Region's new owner.
    pub consumer: weir_consumer_id,
    /// The Region's owner before.
    pub previous_owner: weir_consumer_id,
    /// The blocked, parked or discarded event.
    pub event_id: u64,
    /// The hard limit that would let the blocked event through.
    pub size_bytes: i64,
    /// How often the parked or discarded event failed.
    pub attempts: i64,
    pub topic_name: [c_char; WEIR_NAME_CAPACITY],
    pub region_name: [c_char; WEIR_NAME_CAPACITY],
    pub consumer_name: [c_char; WEIR_NAME_CAPACITY],
    pub previous_owner_name: [c_char; WEIR_NAME_CAPACITY],
    /// One line for a log, with names quoted and escaped.
    pub message: [c_char; WEIR_MESSAGE_CAPACITY],
    /// The WEIR_LOSS_* number of a loss.
    pub loss_cause: i64,
    /// How many entries were lost, or WEIR_NONE if the host cannot know.
    pub lost_entries: i64,
    /// The WEIR_MOVE_* number of a move.
    pub move_cause: i64,
}

// SAFETY: it is 64-bit integers, of which the first is its size, and whole words of bytes.
unsafe impl Growing for weir_notice {}

impl weir_notice {
    pub(super) const NONE: Self = Self {
        struct_size: 0,
        kind: WEIR_NOTICE_NONE,
        queue: 0,
        consumer: 0,
        previous_owner: 0,
        event_id: 0,
        size_bytes: 0,
        attempts: 0,
        topic_name: [0; WEIR_NAME_CAPACITY],
        region_name: [0; WEIR_NAME_CAPACITY],
        consumer_name: [0; WEIR_NAME_CAPACITY],
        previous_owner_name: [0; WEIR_NAME_CAPACITY],
        message: [0; WEIR_MESSAGE_CAPACITY],
        loss_cause: 0,
        lost_entries: 0,
        move_cause: 0,
    };

    pub(super) fn of(fields: &NoticeFields) -> Self {
        let queue = fields.queue.as_ref();
        let id = |who: &Option<ConsumerName>| who.as_ref().map_or(0, |who| who.id.raw());
        let name =
            |who: &Option<ConsumerName>| text_array(who.as_ref().map_or("", |who| &who.name));
        Self {
            struct_size: 0,
            kind: fields.kind as i64,
            queue: queue.map_or(0, |queue| queue.id.raw()),
            consumer: id(&fields.consumer),
            previous_owner: id(&fields.previous_owner),
            event_id: fields.event_id,
            size_bytes: signed(fields.size_bytes),
            attempts: fields.attempts.into(),
            topic_name: text_array(queue.map_or("", |queue| &queue.topic)),
            region_name: text_array(queue.map_or("", |queue| &queue.region)),
            consumer_name: name(&fields.consumer),
            previous_owner_name: name(&fields.previous_owner),
            message: text_array(&fields.notice),
            loss_cause: fields.loss_cause.map_or(0, |cause| cause as i64),
            lost_entries: fields.loss_cause.map_or(0, |_| signed_or_none(fields.lost_entries)),
            move_cause: fields.move_cause.map_or(0, |cause| cause as i64),
        }
    }
}
