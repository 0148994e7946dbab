//! The layout of each record in a `long[]`. The Java class of the same name reads or writes it.
//!
//! Any record may gain fields at its end. One that has an array to itself just grows, and an older
//! jar does not look at the rest. One that shares an array has a [`Width`].

use std::cell::Cell;
use std::iter::repeat;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::{
    Backlog, Budget, ConsumerId, ConsumerStatus, Counters, Delivery, Error, Event, Losses, Parked,
    QueueStatus, Report, Result, Summary, Token, Totals, Trend, boundary,
};

/// Stands for an absent count, size or time.
pub(super) const NONE: i64 = -1;
const LOSSES_WORDS: usize = 20;

/// How many of a record's `N` words the jar knows. A loaded library serves one jar, which declares
/// this as it loads; the first release's jar does not, and has the widths below.
pub(super) struct Width<const N: usize>(AtomicUsize);

pub(super) static REPORT: Width<9> = Width(AtomicUsize::new(9));
pub(super) static SUMMARY: Width<9> = Width(AtomicUsize::new(8));
pub(super) static DELIVERY: Width<5> = Width(AtomicUsize::new(5));
pub(super) static PARKED: Width<5> = Width(AtomicUsize::new(4));

impl<const N: usize> Width<N> {
    #[inline]
    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub fn declare(&self, words: usize) -> Result<()> {
        if !(self.get()..=N).contains(&words) {
            return Err(Error::invalid("the jar's records are of another release"));
        }
        self.0.store(words, Relaxed);
        Ok(())
    }
}

/// Copies the words that both sides know. The usual case has a fixed length, and so needs no call.
#[inline]
pub(super) fn put<const N: usize>(record: [i64; N], to: &mut [i64]) {
    match to.first_chunk_mut() {
        Some(whole) => *whole = record,
        None => put_fewer(&record, to),
    }
}

#[cold]
#[inline(never)]
fn put_fewer(record: &[i64], to: &mut [i64]) {
    to.copy_from_slice(&record[..to.len()]);
}

/// Words that the jar lacks are 0.
#[inline]
fn take<const N: usize>(from: &[i64]) -> [i64; N] {
    let padded = || std::array::from_fn(|at| from.get(at).copied().unwrap_or(0));
    from.first_chunk().copied().unwrap_or_else(padded)
}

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
pub(super) fn report(words: &[i64]) -> Report {
    let [ready, in_flight, buffered, lingering, pending, wal, next, unknown, holder] =
        take(words).map(|word| word as u64);
    let (wal_index, next_index) = (wal as i64, next as i64);
    Report {
        backlog: Backlog { ready, in_flight, buffered, lingering, pending, wal_index, next_index },
        lag_unknown: unknown != 0,
        holder: (holder != 0).then_some(ConsumerId::from_raw(holder)),
    }
}

#[inline]
pub(super) fn summary_words(summary: &Summary, deliveries: usize, has_notices: bool) -> [i64; 9] {
    [
        deliveries as i64,
        count(summary.bytes),
        summary.oversized.into(),
        summary.more_soon.into(),
        summary.reason as i64,
        summary.queue.map_or(0, |queue| queue.raw() as i64),
        count(summary.needed_bytes),
        has_notices.into(),
        count(summary.wait_ms),
    ]
}

#[inline]
pub(super) fn delivery_words(delivery: &Delivery) -> [i64; 5] {
    let Delivery { token, queue, event_id, size_bytes, attempt } = *delivery;
    [token.raw(), queue.raw(), event_id, size_bytes, attempt.into()].map(|word| word as i64)
}

pub(super) fn parked_words(parked: &Parked) -> impl Iterator<Item = i64> {
    let Parked { event, attempts } = *parked;
    let words = [event.id, event.size_bytes, event.entries, attempts.into(), event.timestamp_ms];
    words.into_iter().take(PARKED.get()).map(|word| word as i64)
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
    words.extend([
        status.last_move.map_or(NONE, |cause| cause as i64),
        status.wait.as_ref().map_or(NONE, |wait| wait.cause as i64),
        optional(status.wait.as_ref().and_then(|wait| wait.left_ms)),
        count(status.losses.unacknowledged),
    ]);
    words.extend(trend_words(status.trend));
    words
}

pub(super) fn totals_words(totals: &Totals) -> Vec<i64> {
    let Totals { regions, lag, in_flight, health, losses, trend } = *totals;
    let mut words = vec![count(regions), optional(lag), count(in_flight), health as i64];
    words.extend(losses_words(&losses));
    words.push(count(losses.unacknowledged));
    words.extend(trend_words(trend));
    words
}

fn trend_words(trend: Option<Trend>) -> [i64; 4] {
    trend.map_or([NONE; 4], |trend| {
        [trend.direction as i64, trend.change, count(trend.over_ms), optional(trend.catch_up_ms)]
    })
}

/// It has room for every later cause, so that the records around it can grow.
fn losses_words(losses: &Losses) -> impl Iterator<Item = i64> {
    let cause = losses.last_cause.map_or(NONE, |cause| cause as i64);
    let head = [count(losses.reports), count(losses.uncounted), cause, count(losses.entries())];
    head.into_iter().chain(losses.by_cause.map(count)).chain(repeat(0)).take(LOSSES_WORDS)
}

pub(super) fn consumer_status_words(status: &ConsumerStatus) -> [i64; 6] {
    [
        status.live.into(),
        count(status.regions),
        count(status.leased),
        optional(status.since_last_poll_ms),
        status.last_reason.map_or(NONE, |reason| reason as i64),
        optional(status.suspended_ms()),
    ]
}

pub(super) fn counters_words(totals: &Counters) -> [i64; 9] {
    let Counters { polls, deliveries, deferrals, moves, evictions, failures, .. } = *totals;
    let Counters { parked, discarded, notices_dropped, .. } = *totals;
    [polls, deliveries, deferrals, moves, evictions, failures, parked, discarded, notices_dropped]
        .map(count)
}
