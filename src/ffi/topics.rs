//! Topics, and sets of them.

use std::ffi::c_char;

use super::arguments::{amount, choice};
use super::errors::entry;
use super::pointers::{self, Out, TextOut};
use super::{weir_group, weir_leader, weir_result, weir_topic_id, weir_topic_set_id};
use crate::boundary::with_group;
use crate::{Mode, Storage, TopicId, TopicSetId, memory};

/// Adds a topic with no Regions. `mode` is a WEIR_MODE_* number, and `storage` a WEIR_STORAGE_*
/// one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_add(
    group: weir_group,
    name: *const c_char,
    mode: i64,
    storage: i64,
    topic_out: *mut weir_topic_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (name, out) =
            unsafe { (pointers::name("name", name)?, Out::one("topic_out", topic_out)?) };
        let mode = choice("mode", mode, [Mode::Exclusive, Mode::Shared])?;
        let storage = choice("storage", storage, [Storage::BuiltIn, Storage::Host])?;
        with_group(group, |group| {
            out.set(group.add_topic(name, mode, storage)?.raw());
            Ok(())
        })
    })
}

/// Removes a topic, its queues and their events. Topic sets that named it go on without it.
#[unsafe(no_mangle)]
pub extern "C" fn weir_topic_remove(group: weir_group, topic: weir_topic_id) -> weir_result {
    entry(|| with_group(group, |group| group.remove_topic(TopicId::from_raw(topic))))
}

/// The topic of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_find(
    group: weir_group,
    name: *const c_char,
    topic_out: *mut weir_topic_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (name, out) =
            unsafe { (pointers::name("name", name)?, Out::one("topic_out", topic_out)?) };
        with_group(group, |group| {
            out.set(group.find_topic(name)?.raw());
            Ok(())
        })
    })
}

/// The topic's name, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_get_name(
    group: weir_group,
    topic: weir_topic_id,
    text_out: *mut c_char,
    capacity: usize,
    length_out: *mut usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { TextOut::new(text_out, capacity, length_out) }?;
        with_group(group, |group| {
            out.set(&group.topic_name(TopicId::from_raw(topic))?);
            Ok(())
        })
    })
}

/// Says how many of an exclusive topic's Regions each node of the cluster leads, so that all nodes
/// together spread them evenly. Tell every node the same, also of a topic that has no queue there.
/// This node's own entry is ignored: its active queues count. A topic that this is never called for
/// is balanced on each node alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_set_leaders(
    group: weir_group,
    topic: weir_topic_id,
    local_node: i64,
    leaders: *const weir_leader,
    count: usize,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let leaders = unsafe { pointers::array("leaders", leaders, count) }?;
        let leaders = memory::collect(leaders.iter().map(|leader| leader.to_core()))?;
        let local_node = amount("local_node", local_node)?;
        with_group(group, |group| group.set_leaders(TopicId::from_raw(topic), local_node, &leaders))
    })
}

/// The id of a set of topics, whatever their order. Each call is matched by one
/// weir_topic_set_release(), or the set lasts as long as the group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_topic_set_acquire(
    group: weir_group,
    topics: *const weir_topic_id,
    count: usize,
    set_out: *mut weir_topic_set_id,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (topics, out) =
            unsafe { (pointers::array("topics", topics, count)?, Out::one("set_out", set_out)?) };
        let topics = memory::collect(topics.iter().map(|&id| Ok(TopicId::from_raw(id))))?;
        with_group(group, |group| {
            out.set(group.topic_set(&topics)?.raw());
            Ok(())
        })
    })
}

/// Undoes one weir_topic_set_acquire(). Consumers stay live for the set.
#[unsafe(no_mangle)]
pub extern "C" fn weir_topic_set_release(
    group: weir_group,
    topics: weir_topic_set_id,
) -> weir_result {
    entry(|| with_group(group, |group| group.release_topic_set(TopicSetId::from_raw(topics))))
}
