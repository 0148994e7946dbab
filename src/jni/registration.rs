//! Groups, topics, queues and consumers coming and going.

use itertools::Itertools;

use super::arguments::{NONE, time};
use super::env::{Bytes, Longs, Text};
use super::interface;
use crate::boundary::{self, with_group};
use crate::{Config, ConsumerId, Leader, Mode, QueueId, Storage, TopicId, TopicSetId};

natives! {
    fn nowMillis(_) -> u64 {
        Ok(boundary::now_ms())
    }

    // Every jar calls this first, on any library, so it must keep its name and signature.
    fn version(jvm) -> Text {
        jvm.new_text(&interface::version())
    }

    fn open(_) -> u64 {
        boundary::open(Config::default())
    }

    fn close(_, group: u64) -> () {
        boundary::close(group)
    }

    fn forcePanic(_, group: u64) -> () {
        boundary::force_panic(group)
    }

    fn tick(_, group: u64, now_ms: i64) -> () {
        with_group(group, |group| {
            group.tick(time(now_ms)?);
            Ok(())
        })
    }

    fn nextDeadline(_, group: u64) -> i64 {
        let deadline_ms = with_group(group, |group| Ok(group.next_deadline_ms()))?;
        Ok(deadline_ms.map_or(NONE, |ms| ms.try_into().unwrap_or(i64::MAX)))
    }

    fn addTopic(jvm, group: u64, name: Bytes, shared: bool, host: bool) -> u64 {
        let name = jvm.read_text(name)?;
        let mode = if shared { Mode::Shared } else { Mode::Exclusive };
        let storage = if host { Storage::Host } else { Storage::BuiltIn };
        with_group(group, |group| Ok(group.add_topic(&name, mode, storage)?.raw()))
    }

    fn findTopic(jvm, group: u64, name: Bytes) -> u64 {
        let name = jvm.read_text(name)?;
        with_group(group, |group| Ok(group.find_topic(&name)?.raw()))
    }

    fn removeTopic(_, group: u64, topic: TopicId) -> () {
        with_group(group, |group| group.remove_topic(topic))
    }

    fn addQueues(jvm, group: u64, topic: TopicId, regions: Bytes) -> Longs {
        let regions = jvm.read_text(regions)?;
        let regions = regions.split_terminator('\0').collect_vec();
        let queues = with_group(group, |group| group.add_queues(topic, &regions))?;
        jvm.new_longs(&queues.iter().map(|queue| queue.raw() as i64).collect_vec())
    }

    fn findQueue(jvm, group: u64, topic: TopicId, region: Bytes) -> u64 {
        let region = jvm.read_text(region)?;
        with_group(group, |group| Ok(group.find_queue(topic, &region)?.raw()))
    }

    fn removeQueue(_, group: u64, queue: QueueId) -> () {
        with_group(group, |group| group.remove_queue(queue))
    }

    fn setActive(_, group: u64, queue: QueueId, active: bool) -> () {
        with_group(group, |group| group.set_active(queue, active))
    }

    fn setLastOwner(jvm, group: u64, now_ms: i64, queue: QueueId, name: Bytes) -> () {
        let name = jvm.read_text(name)?;
        with_group(group, |group| group.set_last_owner(queue, &name, time(now_ms)?))
    }

    fn setLeaders(jvm, group: u64, topic: TopicId, local_node: u32, pairs: Longs) -> () {
        let pairs = jvm.read_all(pairs)?.into_iter().map(|word| word as u32).tuples();
        let leaders = pairs.map(|(node, regions)| Leader { node, regions }).collect_vec();
        with_group(group, |group| group.set_leaders(topic, local_node, &leaders))
    }

    fn topicSet(jvm, group: u64, topics: Longs) -> u64 {
        let topics = jvm.read_all(topics)?.into_iter().map(|id| TopicId::from_raw(id as u64));
        with_group(group, |group| Ok(group.topic_set(&topics.collect_vec())?.raw()))
    }

    fn releaseTopicSet(_, group: u64, topics: TopicSetId) -> () {
        with_group(group, |group| group.release_topic_set(topics))
    }

    fn addConsumer(jvm, group: u64, name: Bytes) -> u64 {
        let name = jvm.read_text(name)?;
        with_group(group, |group| Ok(group.add_consumer(&name)?.raw()))
    }

    fn findConsumer(jvm, group: u64, name: Bytes) -> u64 {
        let name = jvm.read_text(name)?;
        with_group(group, |group| Ok(group.find_consumer(&name)?.raw()))
    }

    fn join(jvm, group: u64, now_ms: i64, consumers: Longs, topics: TopicSetId) -> () {
        let consumers = jvm.read_all(consumers)?.into_iter();
        let consumers = consumers.map(|id| ConsumerId::from_raw(id as u64)).collect_vec();
        with_group(group, |group| group.join(&consumers, topics, time(now_ms)?))
    }

    fn keepAlive(_, group: u64, now_ms: i64, consumer: ConsumerId, topic: TopicId) -> () {
        with_group(group, |group| group.keep_alive(consumer, topic, time(now_ms)?))
    }

    fn heartbeat(_, group: u64, now_ms: i64, consumer: ConsumerId) -> () {
        with_group(group, |group| group.heartbeat(consumer, time(now_ms)?))
    }

    fn setDoneAtPoll(_, group: u64, consumer: ConsumerId, done: bool) -> () {
        with_group(group, |group| group.set_done_at_poll(consumer, done))
    }

    fn leave(_, group: u64, now_ms: i64, consumer: ConsumerId) -> () {
        with_group(group, |group| group.leave(consumer, time(now_ms)?))
    }

    fn evict(_, group: u64, now_ms: i64, consumer: ConsumerId) -> () {
        with_group(group, |group| group.evict(consumer, time(now_ms)?))
    }

    fn release(_, group: u64, now_ms: i64, consumer: ConsumerId, failed: bool) -> () {
        with_group(group, |group| group.release(consumer, failed, time(now_ms)?))
    }

    fn unsubscribe(_, group: u64, now_ms: i64, consumer: ConsumerId, topic: TopicId) -> () {
        with_group(group, |group| group.unsubscribe(consumer, topic, time(now_ms)?))
    }

    fn forgetIdleConsumer(jvm, group: u64) -> Text {
        let consumer = with_group(group, |group| Ok(group.forget_idle_consumer()))?;
        consumer.map_or(Ok(Text::default()), |consumer| jvm.new_text(&consumer.name))
    }
}
