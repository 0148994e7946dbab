//! Events with keys.

use super::arguments::{signed, time};
use super::errors::entry;
use super::events::in_bulk;
use super::pointers::{self, ListOut, Out};
use super::{weir_consumer_id, weir_event, weir_group, weir_queue_id, weir_result};
use crate::boundary::with_group;
use crate::{Group, QueueId};

/// A consumer that has keys of a queue.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_key_holder {
    /// The consumer.
    pub consumer: weir_consumer_id,
    /// How many keys it has.
    pub keys: i64,
}

/// As weir_queue_offer(), with a key for each event. A key's events go out in order and to one
/// consumer at a time, and idle consumers borrow keys from a Region's owner. When a keyed event
/// comes back, the later ones of its key come again, even if they were acked. So keep a payload
/// until weir_queue_get_first_unsettled() or the frontier is past it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_offer_keyed(
    group: weir_group,
    queue: weir_queue_id,
    events: *const weir_event,
    keys: *const u64,
    count: usize,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (events, keys) = unsafe {
            (pointers::array("events", events, count)?, pointers::array("keys", keys, count)?)
        };
        events.iter().try_for_each(|event| event.to_core().map(drop))?;
        let (events, now_ms) = (pointers::core_events(events), time(group, now_ms)?);
        with_group(group, |group| group.offer_keyed(QueueId::from_raw(queue), events, keys, now_ms))
    })
}

/// The id of the key's first unsettled event; its earlier ones will not come again. `*found_out` is
/// 1, or 0 if there is no such event, and then the id is left as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_get_first_unsettled(
    group: weir_group,
    queue: weir_queue_id,
    key: u64,
    event_id_out: *mut u64,
    found_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (out, found) =
            unsafe { (Out::one("event_id_out", event_id_out)?, Out::one("found_out", found_out)?) };
        let first =
            with_group(group, |group| group.first_unsettled(QueueId::from_raw(queue), key))?;
        found.set(out.fill(first) as i64);
        Ok(())
    })
}

/// Gives up all of a key's unsettled events. A notice reports each. `count_out` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_discard_key(
    group: weir_group,
    queue: weir_queue_id,
    key: u64,
    now_ms: i64,
    count_out: *mut i64,
) -> weir_result {
    let how = |group: &mut Group, queue, now_ms| group.discard_key(queue, key, now_ms);
    // SAFETY: the header's rule on pointers.
    unsafe { in_bulk(group, queue, now_ms, count_out, how) }
}

/// Takes all of a key's unsettled events out of the queue as if they had never been offered: those
/// from weir_queue_get_first_unsettled() on. Their tokens go stale, and the key's holder keeps the
/// key until it polls. The frontier passes them, so the host answers for them from here on.
/// `count_out` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_withdraw_key(
    group: weir_group,
    queue: weir_queue_id,
    key: u64,
    now_ms: i64,
    count_out: *mut i64,
) -> weir_result {
    let how =
        |group: &mut Group, queue, now_ms| Ok(group.withdraw_key(queue, key, now_ms)?.len() as u64);
    // SAFETY: the header's rule on pointers.
    unsafe { in_bulk(group, queue, now_ms, count_out, how) }
}

/// Lists who has keys of the queue, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_list_key_holders(
    group: weir_group,
    queue: weir_queue_id,
    now_ms: i64,
    holders_out: *mut weir_key_holder,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(holders_out, capacity, count_out) }?;
        let now_ms = time(group, now_ms)?;
        let status =
            with_group(group, |group| group.queue_status(QueueId::from_raw(queue), now_ms))?;
        let holders = status.keys.holders.iter();
        out.set(
            holders
                .map(|(who, keys)| weir_key_holder { consumer: who.id.raw(), keys: signed(*keys) }),
        );
        Ok(())
    })
}
