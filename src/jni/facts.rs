//! Reading a group.

use super::arguments::time;
use super::env::{Jvm, Longs, Records, Text};
use crate::boundary::{NoticeFields, with_group};
use crate::{ConsumerId, Group, LossCause, QueueId, Result, TopicId};

fn ids(jvm: Jvm, group: u64, list: impl FnOnce(&Group) -> Result<Vec<u64>>) -> Result<Longs> {
    let ids = with_group(group, |group| list(group))?;
    jvm.new_longs(&ids.into_iter().map(|id| id as i64).collect::<Vec<i64>>())
}

natives! {
    fn topics(jvm, group: u64) -> Longs {
        ids(jvm, group, |group| Ok(group.topics().map(TopicId::raw).collect()))
    }

    fn queues(jvm, group: u64) -> Longs {
        ids(jvm, group, |group| Ok(group.queues().map(QueueId::raw).collect()))
    }

    fn consumers(jvm, group: u64) -> Longs {
        ids(jvm, group, |group| Ok(group.consumers().map(ConsumerId::raw).collect()))
    }

    fn owned(jvm, group: u64, consumer: ConsumerId) -> Longs {
        ids(jvm, group, |group| Ok(group.owned(consumer)?.map(QueueId::raw).collect()))
    }

    fn subscribed(jvm, group: u64, consumer: ConsumerId) -> Longs {
        ids(jvm, group, |group| Ok(group.subscribed(consumer)?.map(TopicId::raw).collect()))
    }

    fn owners(jvm, group: u64, queues: Longs) -> Longs {
        let mut words = jvm.read_all(queues)?;
        with_group(group, |group| {
            words.iter_mut().try_for_each(|word| {
                let owner = group.owner(QueueId::from_raw(*word as u64))?;
                *word = owner.map_or(0, |owner| owner.raw() as i64);
                Ok(())
            })
        })?;
        jvm.new_longs(&words)
    }

    fn topicName(jvm, group: u64, topic: TopicId) -> Text {
        jvm.new_text(&with_group(group, |group| group.topic_name(topic))?)
    }

    fn queueStatus(jvm, group: u64, now_ms: i64, queue: QueueId) -> Records {
        jvm.new_records(&[with_group(group, |group| group.queue_status(queue, time(now_ms)?))?])
    }

    fn totals(jvm, group: u64, now_ms: i64) -> Longs {
        jvm.new_words(&[with_group(group, |group| Ok(group.totals(time(now_ms)?)))?])
    }

    fn topicTotals(jvm, group: u64, now_ms: i64, topic: TopicId) -> Longs {
        jvm.new_words(&[with_group(group, |group| group.topic_totals(topic, time(now_ms)?))?])
    }

    fn reportLoss(_, group: u64, queue: QueueId, cause: i64, entries: i64) -> () {
        let cause = LossCause::checked(cause)?;
        with_group(group, |group| group.report_loss(queue, cause, entries.try_into().ok()))
    }

    fn acknowledgeLosses(_, group: u64) -> u64 {
        with_group(group, |group| Ok(group.acknowledge_losses()))
    }

    fn consumerStatus(jvm, group: u64, now_ms: i64, consumer: ConsumerId) -> Records {
        let status = with_group(group, |group| group.consumer_status(consumer, time(now_ms)?))?;
        jvm.new_records(&[status])
    }

    fn explain(jvm, group: u64, now_ms: i64, consumer: ConsumerId) -> Text {
        jvm.new_text(&with_group(group, |group| group.explain(consumer, time(now_ms)?))?)
    }

    fn counters(jvm, group: u64) -> Longs {
        jvm.new_words(&[with_group(group, |group| Ok(group.counters()))?])
    }

    fn nextNotice(jvm, group: u64, heard: bool) -> Records {
        let next = if heard { Group::next_notice } else { Group::next_notice_unheard };
        let notice = with_group(group, |group| Ok(next(group)))?.map(NoticeFields::of);
        notice.map_or(Ok(Records::default()), |notice| jvm.new_records(&[notice]))
    }

    fn discardWasHeard(_, group: u64, queue: QueueId) -> () {
        with_group(group, |group| {
            group.discard_was_heard(queue);
            Ok(())
        })
    }
}
