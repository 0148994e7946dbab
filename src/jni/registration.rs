//! Groups, topics, queues and consumers coming and going.

use itertools::Itertools;

use super::env::{Bytes, Longs, Text};
use super::records::{self, optional, time};
use crate::boundary::{self, options, with_group};
use crate::{Config, ConsumerId, Leader, Mode, QueueId, Storage, TopicId, TopicSetId};

natives! {
    fn abiVersion(_) -> u32 {
        Ok(boundary::ABI_VERSION)
    }

    fn nowMillis(_) -> u64 {
        Ok(boundary::now_ms())
    }

    fn version(jvm) -> Text {
        jvm.new_text(env!("CARGO_PKG_VERSION"))
    }

    fn declareRecords(_, report: u32, summary: u32, delivery: u32, parked: u32) -> () {
        records::REPORT.declare(report as usize)?;
        records::SUMMARY.declare(summary as usize)?;
        records::DELIVERY.declare(delivery as usize)?;
        records::PARKED.declare(parked as usize)
    }

    fn defaultOptions(jvm) -> Longs {
        jvm.new_longs(&options::of(&Config::default()))
    }

    fn open(jvm, words: Longs) -> u64 {
        let words = jvm.read_all(words)?;
        boundary::open(options::to_config(std::array::from_fn(|at| words.get(at).copied()))?)
    }

    fn close(_, group: u64) -> () {
        boundary::close(group)
    }

    fn forcePanic(_, group: u64) -> () {
        boundary::force_panic(group)
    }

    fn tick(_, group: u64, now_ms: i64) -> () {
        with_group(group, |group| {
            group.tick(time(now_ms));
            Ok(())
        })
    }

    fn nextDeadline(_, group: u64) -> i64 {
        with_group(group, |group| Ok(optional(group.next_deadline_ms())))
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
        with_group(group, |group| group.set_last_owner(queue, &name, time(now_ms)))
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
        with_group(group, |group| group.join(&consumers, topics, time(now_ms)))
    }

    fn keepAlive(_, group: u64, now_ms: i64, consumer: ConsumerId, topic: TopicId) -> () {
        with_group(group, |group| group.keep_alive(consumer, topic, time(now_ms)))
    }

    fn leave(_, group: u64, now_ms: i64, consumer: ConsumerId) -> () {
        with_group(group, |group| group.leave(consumer, time(now_ms)))
    }

    fn evict(_, group: u64, now_ms: i64, consumer: ConsumerId) -> () {
        with_group(group, |group| group.evict(consumer, time(now_ms)))
    }

    fn release(_, group: u64, now_ms: i64, consumer: ConsumerId, failed: bool) -> () {
        with_group(group, |group| group.release(consumer, failed, time(now_ms)))
    }

    fn unsubscribe(_, group: u64, now_ms: i64, consumer: ConsumerId, topic: TopicId) -> () {
        with_group(group, |group| group.unsubscribe(consumer, topic, time(now_ms)))
    }

    fn forgetIdleConsumer(jvm, group: u64) -> Text {
        let consumer = with_group(group, |group| Ok(group.forget_idle_consumer()))?;
        consumer.map_or(Ok(Text::default()), |consumer| jvm.new_text(&consumer.name))
    }
}
