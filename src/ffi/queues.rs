//! Queues of both kinds, and what a host reports of its own.

use std::ffi::c_char;

use super::arguments::{flag, time};
use super::errors::entry;
use super::pointers::{self, GrowingOut, Out, TextOut};
use super::{
    weir_consumer_id, weir_group, weir_queue_id, weir_queue_status, weir_report, weir_result,
    weir_topic_id,
};
use crate::boundary::with_group;
use crate::{ConsumerId, QueueId, TopicId, memory};

/// Adds an active queue for a Region, and gives it an owner in the same step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_add(
    group: weir_group,
    topic: weir_topic_id,
    region: *const c_char,
    queue_out: *mut weir_queue_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (region, out) =
            unsafe { (pointers::name("region", region)?, Out::one("queue_out", queue_out)?) };
        with_group(group, |group| {
            out.set(group.add_queue(TopicId::from_raw(topic), region)?.raw());
            Ok(())
        })
    })
}

/// Adds `count` queues, or none, with one rebalance. Their order does not affect who owns them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_add_many(
    group: weir_group,
    topic: weir_topic_id,
    regions: *const *const c_char,
    count: usize,
    queues_out: *mut weir_queue_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (regions, out): (Vec<_>, _) = unsafe {
            let regions = pointers::array("regions", regions, count)?.iter();
            let regions = regions.map(|&region| pointers::name("a Region's name", region));
            (memory::collect(regions)?, Out::array("queues_out", queues_out, count)?)
        };
        let queues =
            with_group(group, |group| group.add_queues(TopicId::from_raw(topic), &regions))?;
        out.fill(queues.into_iter().map(QueueId::raw));
        Ok(())
    })
}

/// Removes a queue and its events. Other Regions move only as balance requires.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_remove(group: weir_group, queue: weir_queue_id) -> weir_result {
    entry(|| with_group(group, |group| group.remove_queue(QueueId::from_raw(queue))))
}

/// The queue of this Region.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_find(
    group: weir_group,
    topic: weir_topic_id,
    region: *const c_char,
    queue_out: *mut weir_queue_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (region, out) =
            unsafe { (pointers::name("region", region)?, Out::one("queue_out", queue_out)?) };
        with_group(group, |group| {
            out.set(group.find_queue(TopicId::from_raw(topic), region)?.raw());
            Ok(())
        })
    })
}

/// The name of the queue's Region, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_get_name(
    group: weir_group,
    queue: weir_queue_id,
    text_out: *mut c_char,
    capacity: usize,
    length_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { TextOut::new(text_out, capacity, length_out) }?;
        with_group(group, |group| {
            out.set(&group.queue_name(QueueId::from_raw(queue))?.region);
            Ok(())
        })
    })
}

/// Says whether this node leads the Region (1) or not (0). An inactive queue has no owner, counts
/// as no load and is not polled. Losing leadership empties a built-in queue, as a seek does.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_set_active(
    group: weir_group,
    queue: weir_queue_id,
    active: i64,
) -> weir_result {
    entry(|| {
        let active = flag("active", active)?;
        with_group(group, |group| group.set_active(QueueId::from_raw(queue), active))
    })
}

/// The host has moved to another position. A built-in queue is emptied, its tokens go stale and its
/// frontier is forgotten. Of a host's queue, Weir forgets any blocked or failing event.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_seek(group: weir_group, queue: weir_queue_id) -> weir_result {
    entry(|| with_group(group, |group| group.seek(QueueId::from_raw(queue))))
}

/// States who last owned a Region, to restore an assignment after the host's own restart. The Region
/// goes to the consumer of that name as soon as it is live for the topic, as far as balance allows,
/// and waits for it as `rejoin-wait-ms` says. A later statement replaces this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_set_last_owner(
    group: weir_group,
    queue: weir_queue_id,
    name: *const c_char,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let name = unsafe { pointers::name("name", name) }?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.set_last_owner(QueueId::from_raw(queue), name, now_ms))
    })
}

/// The queue's owner: 0 if it is shared or inactive, or its topic has no live consumer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_get_owner(
    group: weir_group,
    queue: weir_queue_id,
    owner_out: *mut weir_consumer_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("owner_out", owner_out) }?;
        with_group(group, |group| {
            out.set(group.owner(QueueId::from_raw(queue))?.map_or(0, ConsumerId::raw));
            Ok(())
        })
    })
}

/// A queue's owner, lag and health. The lag of a host's queue is that of its last report.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_get_status(
    group: weir_group,
    queue: weir_queue_id,
    now_ms: i64,
    status_out: *mut weir_queue_status,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { GrowingOut::new("status_out", status_out) }?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            let status = group.queue_status(QueueId::from_raw(queue), now_ms)?;
            out.set(weir_queue_status::of(group.find_topic(&status.queue.topic)?, &status));
            Ok(())
        })
    })
}

/// Reports a host's queue outside a poll. Do so before reading its status, and now and then while
/// nobody polls: its stall timer starts when Weir first sees work.
///
/// A built-in queue that is reported is from then on a buffer for the head of a host's queue. Its lag
/// is the reported one, in which the entries of its own events are `lingering`. Those events do not
/// count towards a request's `max_built_in_events`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_queue_report(
    group: weir_group,
    queue: weir_queue_id,
    report: *const weir_report,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let report = unsafe { pointers::record("report", report) }?.to_core()?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.report(QueueId::from_raw(queue), &report, now_ms))
    })
}

/// A consumer has committed this event of a host's queue, which is progress.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_committed(
    group: weir_group,
    queue: weir_queue_id,
    event_id: u64,
) -> weir_result {
    entry(|| with_group(group, |group| group.committed(QueueId::from_raw(queue), event_id)))
}

/// The host put an admitted event back into its own queue after the poll, so that queue goes first
/// next time.
#[unsafe(no_mangle)]
pub extern "C" fn weir_queue_handed_back(group: weir_group, queue: weir_queue_id) -> weir_result {
    entry(|| with_group(group, |group| group.handed_back(QueueId::from_raw(queue))))
}
