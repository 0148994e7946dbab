//! Consumers coming and going, and what is known of them.

use std::ffi::c_char;

use super::arguments::{flag, time};
use super::errors::entry;
use super::pointers::{self, GrowingOut, ListOut, Out, TextOut};
use super::{
    weir_consumer_id, weir_consumer_status, weir_group, weir_queue_id, weir_result, weir_topic_id,
    weir_topic_set_id,
};
use crate::boundary::with_group;
use crate::{ConsumerId, QueueId, TopicId, TopicSetId, memory};

/// The id of the consumer of this name, which is added if it is new. It is not live until it polls
/// or joins. Its id outlasts an eviction: only leaving, or weir_consumer_forget_idle(), ends it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_add(
    group: weir_group,
    name: *const c_char,
    consumer_out: *mut weir_consumer_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (name, out) =
            unsafe { (pointers::name("name", name)?, Out::one("consumer_out", consumer_out)?) };
        with_group(group, |group| {
            out.set(group.add_consumer(name)?.raw());
            Ok(())
        })
    })
}

/// The consumer of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_find(
    group: weir_group,
    name: *const c_char,
    consumer_out: *mut weir_consumer_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (name, out) =
            unsafe { (pointers::name("name", name)?, Out::one("consumer_out", consumer_out)?) };
        with_group(group, |group| {
            out.set(group.find_consumer(name)?.raw());
            Ok(())
        })
    })
}

/// The consumer's name, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_get_name(
    group: weir_group,
    consumer: weir_consumer_id,
    text_out: *mut c_char,
    capacity: usize,
    length_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { TextOut::new(text_out, capacity, length_out) }?;
        with_group(group, |group| {
            out.set(&group.consumer_name(ConsumerId::from_raw(consumer))?.name);
            Ok(())
        })
    })
}

/// Makes consumers live for a set of topics, as a poll by each would, with one rebalance. It also
/// serves as a heartbeat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_join(
    group: weir_group,
    consumers: *const weir_consumer_id,
    count: usize,
    topics: weir_topic_set_id,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let consumers = unsafe { pointers::array("consumers", consumers, count) }?;
        let consumers = memory::collect(consumers.iter().map(|&id| Ok(ConsumerId::from_raw(id))))?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.join(&consumers, TopicSetId::from_raw(topics), now_ms))
    })
}

/// The consumer has committed, nacked or renewed an event of one of the host's queues. If it is live
/// for the topic, that keeps it so, as a poll would. Built-in queues see to this themselves.
#[unsafe(no_mangle)]
pub extern "C" fn weir_consumer_keep_alive(
    group: weir_group,
    consumer: weir_consumer_id,
    topic: weir_topic_id,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            group.keep_alive(ConsumerId::from_raw(consumer), TopicId::from_raw(topic), now_ms)
        })
    })
}

/// A sign of life from a thread that does not do the consumer's work. While it may be working through
/// its last response, for one lease at most, that keeps it live as a poll would.
#[unsafe(no_mangle)]
pub extern "C" fn weir_consumer_heartbeat(
    group: weir_group,
    consumer: weir_consumer_id,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.heartbeat(ConsumerId::from_raw(consumer), now_ms))
    })
}

/// As `handover=poll`, for one consumer: with `done` 1, it polls a topic only when it has worked
/// through all earlier responses of it, however late it commits. That holds for the keys and Regions
/// that it has already, and is forgotten when it is no longer live.
#[unsafe(no_mangle)]
pub extern "C" fn weir_consumer_set_done_at_poll(
    group: weir_group,
    consumer: weir_consumer_id,
    done: i64,
) -> weir_result {
    entry(|| {
        let done = flag("done", done)?;
        with_group(group, |group| group.set_done_at_poll(ConsumerId::from_raw(consumer), done))
    })
}

/// The consumer leaves in good order: its Regions move, its events of built-in queues go back at no
/// cost in attempts, their tokens go stale, and its id ends. While Regions wait for its name
/// (`rejoin-wait-ms`), it is still listed, under a new id; if it stays away it is then idle, like
/// one that was evicted.
#[unsafe(no_mangle)]
pub extern "C" fn weir_consumer_leave(
    group: weir_group,
    consumer: weir_consumer_id,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.leave(ConsumerId::from_raw(consumer), now_ms))
    })
}

/// The consumer gives up one topic in good order, and stays live for its others.
#[unsafe(no_mangle)]
pub extern "C" fn weir_consumer_unsubscribe(
    group: weir_group,
    consumer: weir_consumer_id,
    topic: weir_topic_id,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            group.unsubscribe(ConsumerId::from_raw(consumer), TopicId::from_raw(topic), now_ms)
        })
    })
}

/// Evicts the consumer now, as the timeout would: its Regions move, and its events stay leased.
#[unsafe(no_mangle)]
pub extern "C" fn weir_consumer_evict(
    group: weir_group,
    consumer: weir_consumer_id,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| group.evict(ConsumerId::from_raw(consumer), now_ms))
    })
}

/// Takes back at once all that the consumer holds of built-in queues. Each event keeps its place and
/// has no backoff, and its token goes stale. The consumer keeps its Regions, unless it is evicted
/// too. A host puts back the events of its own queues itself.
///
/// After a lost response `failed` is 0, which costs nothing. After a death it is 1: then each event
/// uses an attempt, since it may have been the cause.
#[unsafe(no_mangle)]
pub extern "C" fn weir_consumer_release(
    group: weir_group,
    consumer: weir_consumer_id,
    failed: i64,
    now_ms: i64,
) -> weir_result {
    entry(|| {
        let (failed, now_ms) = (flag("failed", failed)?, time(group, now_ms)?);
        with_group(group, |group| group.release(ConsumerId::from_raw(consumer), failed, now_ms))
    })
}

/// Ends the id of one consumer that is no longer live and holds no event, and gives that id. A host
/// that is not told when its consumers die calls this until it gives 0, to keep memory flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_forget_idle(
    group: weir_group,
    consumer_out: *mut weir_consumer_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("consumer_out", consumer_out) }?;
        with_group(group, |group| {
            out.set(group.forget_idle_consumer().map_or(0, |consumer| consumer.id.raw()));
            Ok(())
        })
    })
}

/// Gives a consumer whose last poll was empty and who would now get something, or 0. A host that
/// holds empty polls back calls this after any call, until it gives 0, and polls again for each.
/// Each is named once for each empty poll, and no more for a queue than it has events ready. One
/// that has not polled `max-wait-ms` later gives way to another; one that is evicted is not named.
/// Report a queue of your own when it has an event ready, and when one is settled or comes back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_group_next_woken(
    group: weir_group,
    now_ms: i64,
    consumer_out: *mut weir_consumer_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("consumer_out", consumer_out) }?;
        let now_ms = time(group, now_ms)?;
        out.set(with_group(group, |group| group.next_woken(now_ms))?.map_or(0, ConsumerId::raw));
        Ok(())
    })
}

/// Lists the queues that the consumer owns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_list_queues(
    group: weir_group,
    consumer: weir_consumer_id,
    queues_out: *mut weir_queue_id,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(queues_out, capacity, count_out) }?;
        with_group(group, |group| {
            out.set(group.owned(ConsumerId::from_raw(consumer))?.map(QueueId::raw));
            Ok(())
        })
    })
}

/// Lists the topics that the consumer is live for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_list_topics(
    group: weir_group,
    consumer: weir_consumer_id,
    topics_out: *mut weir_topic_id,
    capacity: usize,
    count_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { ListOut::new(topics_out, capacity, count_out) }?;
        with_group(group, |group| {
            out.set(group.subscribed(ConsumerId::from_raw(consumer))?.map(TopicId::raw));
            Ok(())
        })
    })
}

/// A consumer's liveness, load and last poll.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_get_status(
    group: weir_group,
    consumer: weir_consumer_id,
    now_ms: i64,
    status_out: *mut weir_consumer_status,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { GrowingOut::new("status_out", status_out) }?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            out.set(weir_consumer_status::of(
                &group.consumer_status(ConsumerId::from_raw(consumer), now_ms)?,
            ));
            Ok(())
        })
    })
}

/// One sentence, as text, on why the consumer's last poll was empty or short, and what would change
/// that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_consumer_explain(
    group: weir_group,
    consumer: weir_consumer_id,
    now_ms: i64,
    text_out: *mut c_char,
    capacity: usize,
    length_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { TextOut::new(text_out, capacity, length_out) }?;
        let now_ms = time(group, now_ms)?;
        with_group(group, |group| {
            out.set(&group.explain(ConsumerId::from_raw(consumer), now_ms)?);
            Ok(())
        })
    })
}
