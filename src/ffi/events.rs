//! Offering events to built-in queues, and settling their deliveries.

use super::arguments::{amount, amount_or_none, signed, time};
use super::errors::entry;
use super::pointers::{self, ListOut, Out};
use super::{
    weir_event, weir_group, weir_outcome, weir_parked, weir_queue_id, weir_result, weir_token,
};
use crate::boundary::with_group;
use crate::{Group, Outcome, QueueId, Result, Token};

/// Appends events to a built-in queue: all of them, or none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_offer(
    group: weir_group,
    queue: weir_queue_id,
    events: *const weir_event,
    count: usize,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let events = unsafe { pointers::array("events", events, count) }?;
        events.iter().try_for_each(|event| event.to_core().map(drop))?;
        let (events, now_ms) = (pointers::core_events(events), time(group, now_ms)?);
        with_group(group, |group| group.offer(QueueId::from_raw(queue), events, now_ms))
    })
}

/// Puts an event before all unsettled ones, for the continuation of one that was just acked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_offer_first(
    group: weir_group,
    queue: weir_queue_id,
    event: *const weir_event,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let event = unsafe { pointers::record("event", event) }?.to_core()?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.offer_first(QueueId::from_raw(queue), event, now_ms))
    })
}

/// Puts an event before the first that was never delivered, for the continuation of one that is
/// still in flight. If that one comes back, it is delivered before its continuation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_offer_next(
    group: weir_group,
    queue: weir_queue_id,
    event: *const weir_event,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let event = unsafe { pointers::record("event", event) }?.to_core()?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.offer_next(QueueId::from_raw(queue), event, now_ms))
    })
}

/// Says how many entries the host has yet to offer, or WEIR_NONE if it cannot know. They count in
/// the queue's lag. At first there are none.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_set_unoffered(
    group: weir_group,
    queue: weir_queue_id,
    entries: i64,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let entries = amount_or_none("entries", entries)?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.set_unoffered(QueueId::from_raw(queue), entries, now_ms))
    })
}

/// The position to store: the id of the last event that is settled together with all before it.
/// `*found_out` is 1, or 0 if there is no such event, and then the id is left as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_get_frontier(
    group: weir_group,
    queue: weir_queue_id,
    event_id_out: *mut u64,
    found_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (out, found) =
            unsafe { (Out::one("event_id_out", event_id_out)?, Out::one("found_out", found_out)?) };
        let frontier = with_group(group, |group| group.frontier(QueueId::from_raw(queue)))?;
        found.set(out.fill(frontier) as i64);
        Ok(())
    })
}

/// Lists the queue's parked events, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_list_parked(
    group: weir_group,
    queue: weir_queue_id,
    parked_out: *mut weir_parked,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(parked_out, capacity, count_out) }?;
        let parked = with_group(group, |group| group.parked(QueueId::from_raw(queue)))?;
        out.set(parked.iter().map(|parked| weir_parked {
            event: weir_event::of(parked.event),
            attempts: parked.attempts.into(),
        }));
        Ok(())
    })
}

/// Makes a parked event ready again, with all its attempts before it, or ends a failed one's backoff.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_retry(
    group: weir_group,
    queue: weir_queue_id,
    event_id: u64,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.retry(QueueId::from_raw(queue), event_id, now_ms))
    })
}

/// Gives up an unsettled event in any state, so that the later ones and the frontier can pass it.
/// A notice reports it.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_discard(
    group: weir_group,
    queue: weir_queue_id,
    event_id: u64,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.discard(QueueId::from_raw(queue), event_id, now_ms))
    })
}

/// Retries all of the queue's parked events. `count_out` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_retry_all(
    group: weir_group,
    queue: weir_queue_id,
    now_ms: i64,
    count_out: *mut i64,
) -> weir_result {
    // SAFETY: the header's rule on pointers.
    unsafe { in_bulk(group, queue, now_ms, count_out, Group::retry_all) }
}

/// Gives up all of the queue's parked events. A notice reports each. `count_out` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_discard_all(
    group: weir_group,
    queue: weir_queue_id,
    now_ms: i64,
    count_out: *mut i64,
) -> weir_result {
    // SAFETY: the header's rule on pointers.
    unsafe { in_bulk(group, queue, now_ms, count_out, Group::discard_all) }
}

/// The consumer is done with these events. An ack after the end of the lease counts until the event
/// is delivered again. One after a nack or hand-back is stale. A stale token is no error: it
/// changes no event, and its outcome says so. `outcomes_out` is optional, and has room for `count`.
/// Without it, a batch is acked faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_ack(
    group: weir_group,
    tokens: *const weir_token,
    count: usize,
    now_ms: i64,
    outcomes_out: *mut weir_outcome,
) -> weir_result {
    if !outcomes_out.is_null() {
        // SAFETY: the header's rule on pointers.
        return unsafe { settle(group, tokens, count, now_ms, outcomes_out, Group::ack) };
    }
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let tokens = pointers::core_tokens(unsafe { pointers::array("tokens", tokens, count) }?);
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| Ok(group.ack_all(tokens, now_ms, drop))).map(drop)
    })
}

/// The consumer failed on these events, which uses up one attempt of each. Otherwise as an ack, but
/// a token is stale once its lease is over. Even then, a later ack of it is stale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_nack(
    group: weir_group,
    tokens: *const weir_token,
    count: usize,
    now_ms: i64,
    outcomes_out: *mut weir_outcome,
) -> weir_result {
    // SAFETY: the header's rule on pointers.
    unsafe { settle(group, tokens, count, now_ms, outcomes_out, Group::nack) }
}

/// A nack of events that can never succeed: they are parked or discarded at once, as the setting
/// `exhausted` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_reject(
    group: weir_group,
    tokens: *const weir_token,
    count: usize,
    now_ms: i64,
    outcomes_out: *mut weir_outcome,
) -> weir_result {
    // SAFETY: the header's rule on pointers.
    unsafe { settle(group, tokens, count, now_ms, outcomes_out, Group::reject) }
}

/// A nack of one event, which waits this long in place of its backoff. The delay is rounded up to
/// two significant digits. `outcome_out` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_nack_with_delay(
    group: weir_group,
    token: weir_token,
    delay_ms: i64,
    now_ms: i64,
    outcome_out: *mut weir_outcome,
) -> weir_result {
    let how = |group: &mut Group, token, now_ms| {
        Ok(group.nack_with_delay(token, amount("delay_ms", delay_ms)?, now_ms))
    };
    // SAFETY: the header's rule on pointers.
    unsafe { settle_one(group, token, now_ms, outcome_out, how) }
}

/// These events never reached the consumer, and keep their places and attempts. Otherwise as a
/// nack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_hand_back(
    group: weir_group,
    tokens: *const weir_token,
    count: usize,
    now_ms: i64,
    outcomes_out: *mut weir_outcome,
) -> weir_result {
    // SAFETY: the header's rule on pointers.
    unsafe { settle(group, tokens, count, now_ms, outcomes_out, Group::hand_back) }
}

/// Starts the leases of these events again. Otherwise as an ack, but a token is stale once its
/// lease is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_renew(
    group: weir_group,
    tokens: *const weir_token,
    count: usize,
    now_ms: i64,
    outcomes_out: *mut weir_outcome,
) -> weir_result {
    // SAFETY: the header's rule on pointers.
    unsafe { settle(group, tokens, count, now_ms, outcomes_out, Group::renew) }
}

/// Hands back one event whose size turned out to be another. `outcome_out` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_hand_back_resized(
    group: weir_group,
    token: weir_token,
    size_bytes: i64,
    now_ms: i64,
    outcome_out: *mut weir_outcome,
) -> weir_result {
    let how = |group: &mut Group, token, now_ms| {
        group.hand_back_resized(token, amount("size_bytes", size_bytes)?, now_ms)
    };
    // SAFETY: the header's rule on pointers.
    unsafe { settle_one(group, token, now_ms, outcome_out, how) }
}

/// A nack of an event that comes in parts, which the consumer has read only up to this position, in
/// any unit. It is free if no earlier such nack had come as far. `outcome_out` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_delivery_nack_partly_read(
    group: weir_group,
    token: weir_token,
    position: i64,
    now_ms: i64,
    outcome_out: *mut weir_outcome,
) -> weir_result {
    let how = |group: &mut Group, token, now_ms| {
        Ok(group.nack_partly_read(token, amount("position", position)?, now_ms))
    };
    // SAFETY: the header's rule on pointers.
    unsafe { settle_one(group, token, now_ms, outcome_out, how) }
}

pub(super) unsafe fn in_bulk(
    group: weir_group,
    queue: weir_queue_id,
    now_ms: i64,
    count_out: *mut i64,
    how: impl FnOnce(&mut Group, QueueId, u64) -> Result<u64>,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::optional("count_out", count_out, 1) }?;
        let now_ms = time(group, now_ms)?;
        out.set(signed(with_group(group, |group| how(group, QueueId::from_raw(queue), now_ms))?));
        Ok(())
    })
}

unsafe fn settle_one(
    group: weir_group,
    token: weir_token,
    now_ms: i64,
    outcome_out: *mut weir_outcome,
    how: impl FnOnce(&mut Group, Token, u64) -> Result<Outcome>,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::optional("outcome_out", outcome_out, 1) }?;
        let now_ms = time(group, now_ms)?;
        let outcome = with_group(group, |group| how(group, Token::from_raw(token), now_ms))?;
        out.set(weir_outcome::of(outcome));
        Ok(())
    })
}

unsafe fn settle(
    group: weir_group,
    tokens: *const weir_token,
    count: usize,
    now_ms: i64,
    outcomes_out: *mut weir_outcome,
    how: impl Fn(&mut Group, Token, u64) -> Outcome,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (tokens, out) = unsafe {
            let tokens = pointers::array("tokens", tokens, count)?;
            (tokens, Out::optional("outcomes_out", outcomes_out, count)?)
        };
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            let outcomes = tokens.iter().map(|&token| how(group, Token::from_raw(token), now_ms));
            out.fill(outcomes.map(weir_outcome::of));
            Ok(())
        })
    })
}
