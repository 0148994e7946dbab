//! The layout of each record in a `long[]`. The Java class of the same name reads or writes it.

use std::cell::Cell;
use std::iter::repeat;

use crate::{
    Backlog, Budget, Config, ConsumerId, ConsumerStatus, Counters, Delivery, Error, Event,
    Exhausted, Losses, Order, Parked, QueueStatus, Report, Result, Summary, Token, Totals,
    boundary,
};

/// Stands for an absent count, size or time.
pub(super) const NONE: i64 = -1;
pub(super) const REPORT_WORDS: usize = 9;
pub(super) const SUMMARY_WORDS: usize = 8;
pub(super) const DELIVERY_WORDS: usize = 5;
const LOSSES_WORDS: usize = 20;

thread_local! {
    pub(super) static WORDS: Cell<Vec<i64>> = const { Cell::new(Vec::new()) };
    pub(super) static EVENTS: Cell<Vec<Event>> = const { Cell::new(Vec::new()) };
    pub(super) static TOKENS: Cell<Vec<Token>> = const { Cell::new(Vec::new()) };
}

/// Java has no unsigned long, so a count saturates earlier there.
#[inline]
pub(super) fn count(value: u64) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

pub(super) fn optional(value: Option<u64>) -> i64 {
    value.map_or(NONE, count)
}

#[inline]
pub(super) fn time(now_ms: i64) -> u64 {
    now_ms.try_into().unwrap_or_else(|_| boundary::now_ms())
}

pub(super) fn config(words: &[i64]) -> Result<Config> {
    let &[lease, timeout, stall, backoff, attempts, discard, capacity, round_robin, moves] = words
    else {
        return Err(Error::invalid("the options are of another release"));
    };
    Ok(Config {
        lease_ms: lease as u64,
        consumer_timeout_ms: timeout as u64,
        stall_timeout_ms: stall as u64,
        backoff_ms: backoff as u64,
        max_attempts: attempts.try_into().ok(),
        exhausted: if discard == 0 { Exhausted::Park } else { Exhausted::Discard },
        queue_capacity: capacity as u64,
        order: if round_robin == 0 { Order::Lag } else { Order::RoundRobin },
        report_moves: moves != 0,
    })
}

pub(super) fn config_words(config: &Config) -> [i64; 9] {
    [
        count(config.lease_ms),
        count(config.consumer_timeout_ms),
        count(config.stall_timeout_ms),
        count(config.backoff_ms),
        optional(config.max_attempts.map(u64::from)),
        (config.exhausted == Exhausted::Discard).into(),
        count(config.queue_capacity),
        (config.order == Order::RoundRobin).into(),
        config.report_moves.into(),
    ]
}

#[inline]
pub(super) fn budget(
    bytes: i64,
    hard_limit_bytes: i64,
    max_events: i32,
    max_built_in_events: i32,
    one_per_region: bool,
) -> Budget {
    Budget::new(bytes as u64)
        .with_hard_limit(hard_limit_bytes as u64)
        .with_max_events(max_events as u32)
        .with_max_built_in_events(max_built_in_events as u32)
        .with_one_per_region(one_per_region)
}

#[inline]
pub(super) fn report(words: &[i64; REPORT_WORDS]) -> Report {
    let [ready, in_flight, buffered, lingering, pending, wal, next, unknown, holder] =
        words.map(|word| word as u64);
    let (wal_index, next_index) = (wal as i64, next as i64);
    Report {
        backlog: Backlog { ready, in_flight, buffered, lingering, pending, wal_index, next_index },
        lag_unknown: unknown != 0,
        holder: (holder != 0).then_some(ConsumerId::from_raw(holder)),
    }
}

#[inline]
pub(super) fn summary_words(summary: &Summary, deliveries: usize) -> [i64; SUMMARY_WORDS] {
    [
        deliveries as i64,
        count(summary.bytes),
        summary.oversized.into(),
        summary.more_soon.into(),
        summary.reason as i64,
        summary.queue.map_or(0, |queue| queue.raw() as i64),
        count(summary.needed_bytes),
        // Whether the group has notices, which only the caller knows.
        0,
    ]
}

#[inline]
pub(super) fn delivery_words(delivery: &Delivery) -> [i64; DELIVERY_WORDS] {
    let Delivery { token, queue, event_id, size_bytes, attempt } = *delivery;
    [token.raw(), queue.raw(), event_id, size_bytes, attempt.into()].map(|word| word as i64)
}

pub(super) fn parked_words(parked: &Parked) -> [i64; 4] {
    let Parked { event, attempts } = *parked;
    [event.id, event.size_bytes, event.entries, attempts.into()].map(|word| word as i64)
}

pub(super) fn queue_status_words(status: &QueueStatus) -> Vec<i64> {
    let counts = status.counts.unwrap_or_default();
    let mut words = vec![
        status.health as i64,
        optional(status.lag),
        count(status.in_flight),
        optional(status.bytes),
        optional(status.age_ms),
        status.blocked.map_or(0, |blocked| blocked.event_id as i64),
        optional(status.blocked.map(|blocked| blocked.size_bytes)),
        status.failing.map_or(0, |failing| failing.event_id as i64),
        status.failing.map_or(0, |failing| failing.attempts.into()),
        count(counts.offered),
        count(counts.ready),
        count(counts.acked),
        count(counts.parked),
        count(counts.discarded),
        status.counts.is_some().into(),
    ];
    words.extend(losses_words(&status.losses));
    words
}

pub(super) fn totals_words(totals: &Totals) -> Vec<i64> {
    let Totals { regions, lag, in_flight, health, losses } = *totals;
    let mut words = vec![count(regions), optional(lag), count(in_flight), health as i64];
    words.extend(losses_words(&losses));
    words
}

/// It has room for every later cause, so that the records around it can grow.
fn losses_words(losses: &Losses) -> impl Iterator<Item = i64> {
    let cause = losses.last_cause.map_or(NONE, |cause| cause as i64);
    let head = [count(losses.reports), count(losses.uncounted), cause, count(losses.entries())];
    head.into_iter().chain(losses.by_cause.map(count)).chain(repeat(0)).take(LOSSES_WORDS)
}

pub(super) fn consumer_status_words(status: &ConsumerStatus) -> [i64; 5] {
    [
        status.live.into(),
        count(status.regions),
        count(status.leased),
        optional(status.since_last_poll_ms),
        status.last_reason.map_or(NONE, |reason| reason as i64),
    ]
}

pub(super) fn counters_words(totals: &Counters) -> [i64; 9] {
    let Counters { polls, deliveries, deferrals, moves, evictions, failures, .. } = *totals;
    let Counters { parked, discarded, notices_dropped, .. } = *totals;
    [polls, deliveries, deferrals, moves, evictions, failures, parked, discarded, notices_dropped]
        .map(count)
}
