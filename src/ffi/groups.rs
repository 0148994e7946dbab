//! Opening and closing a group, its time, and what it says of itself.

use super::arguments::{signed_or_none, time};
use super::errors::entry;
use super::pointers::{self, GrowingOut, ListOut, Out};
use super::{
    weir_consumer_id, weir_counters, weir_group, weir_notice, weir_options, weir_queue_id,
    weir_result, weir_topic_id,
};
use crate::boundary::{self, NoticeFields, with_group};
use crate::{Config, ConsumerId, QueueId, TopicId};

/// Opens an empty group. `options` is optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_open(
    options: *const weir_options,
    group_out: *mut weir_group,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (options, out) = unsafe {
            let options = (!options.is_null()).then(|| pointers::growing("options", options));
            (options.transpose()?, Out::one("group_out", group_out)?)
        };
        out.set(boundary::open(options.map_or(Ok(Config::default()), weir_options::to_core)?)?);
        Ok(())
    })
}

/// Frees the group, after any call that is under way in it. Closing it again is harmless.
#[unsafe(no_mangle)]
pub extern "C" fn weir_group_close(group: weir_group) -> weir_result {
    entry(|| boundary::close(group))
}

/// The group's settings, with defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_get_options(
    group: weir_group,
    options_out: *mut weir_options,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { GrowingOut::new("options_out", options_out) }?;
        with_group(group, |group| {
            out.set(weir_options::of(group.config()));
            Ok(())
        })
    })
}

/// Does what has fallen due: ends leases and backoffs, and evicts silent consumers. Every call that
/// takes `now_ms` does so first, so this one is needed only while no other is made.
#[unsafe(no_mangle)]
pub extern "C" fn weir_group_tick(group: weir_group, now_ms: i64) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            group.tick(now_ms);
            Ok(())
        })
    })
}

/// When weir_group_tick() next has something to do, or WEIR_NONE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_get_next_deadline(
    group: weir_group,
    deadline_ms_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("deadline_ms_out", deadline_ms_out) }?;
        with_group(group, |group| {
            out.set(signed_or_none(group.next_deadline_ms()));
            Ok(())
        })
    })
}

/// Takes the oldest unread notice. Its kind is WEIR_NOTICE_NONE if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_next_notice(
    group: weir_group,
    notice_out: *mut weir_notice,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { GrowingOut::new("notice_out", notice_out) }?;
        let notice = with_group(group, |group| Ok(group.next_notice().map(NoticeFields::of)))?;
        out.set(notice.as_ref().map_or(weir_notice::NONE, weir_notice::of));
        Ok(())
    })
}

/// Totals since the group was opened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_get_counters(
    group: weir_group,
    counters_out: *mut weir_counters,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { GrowingOut::new("counters_out", counters_out) }?;
        with_group(group, |group| {
            out.set(weir_counters::of(&group.counters()));
            Ok(())
        })
    })
}

/// Lists all topics, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_list_topics(
    group: weir_group,
    topics_out: *mut weir_topic_id,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(topics_out, capacity, count_out) }?;
        with_group(group, |group| {
            out.set(group.topics().map(TopicId::raw));
            Ok(())
        })
    })
}

/// Lists all queues, by topic name and then Region name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_list_queues(
    group: weir_group,
    queues_out: *mut weir_queue_id,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(queues_out, capacity, count_out) }?;
        with_group(group, |group| {
            out.set(group.queues().map(QueueId::raw));
            Ok(())
        })
    })
}

/// Lists all consumers, live or not, in no particular order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_list_consumers(
    group: weir_group,
    consumers_out: *mut weir_consumer_id,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(consumers_out, capacity, count_out) }?;
        with_group(group, |group| {
            out.set(group.consumers().map(ConsumerId::raw));
            Ok(())
        })
    })
}

/// Makes Weir fail inside this group, for a host to test its way out. Returns WEIR_ERROR_PANICKED.
#[unsafe(no_mangle)]
pub extern "C" fn weir_group_force_panic(group: weir_group) -> weir_result {
    entry(|| boundary::force_panic(group))
}
