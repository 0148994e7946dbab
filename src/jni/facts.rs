//! Reading a group.

use super::env::{Jvm, Longs, Text, Texts};
use super::records::{self, NONE, count, optional, time};
use crate::boundary::with_group;
use crate::{
    ConsumerId, ConsumerName, Group, LossCause, MoveCause, Notice, QueueId, QueueName, Result,
    TopicId,
};

fn ids(jvm: Jvm, group: u64, list: impl FnOnce(&Group) -> Result<Vec<u64>>) -> Result<Longs> {
    let ids = with_group(group, |group| list(group))?;
    jvm.new_longs(&ids.into_iter().map(|id| id as i64).collect::<Vec<i64>>())
}

/// The words are the kind, as `Notice.Kind` orders them, the queue, the event, its size, its
/// attempts, the cause and entries of a loss, and the cause of a move. The texts are the log line,
/// the topic, the Region, the consumer and the owner before.
fn write_notice(
    jvm: Jvm,
    (notice, moved_by): &(Notice, Option<MoveCause>),
    texts: Texts,
) -> Result<Longs> {
    let (kind, queue, consumers, event_id, size_bytes, attempts) = match notice {
        Notice::Moved { queue, from, to } => {
            (0, Some(queue), [to.as_ref(), from.as_ref()], 0, 0, 0)
        }
        Notice::Evicted { consumer } => (1, None, [Some(consumer), None], 0, 0, 0),
        Notice::Blocked { queue, event_id, size_bytes } => {
            (2, Some(queue), [None; 2], *event_id, *size_bytes, 0)
        }
        Notice::Parked { queue, event_id, attempts } => {
            (3, Some(queue), [None; 2], *event_id, 0, *attempts)
        }
        Notice::Discarded { queue, event_id, attempts } => {
            (4, Some(queue), [None; 2], *event_id, 0, *attempts)
        }
        Notice::Lost { queue, .. } => (5, Some(queue), [None; 2], 0, 0, 0),
    };
    let (cause, lost) = match *notice {
        Notice::Lost { cause, entries, .. } => (cause as i64, optional(entries)),
        _ => (NONE, NONE),
    };
    let [topic, region] = queue.map_or([None; 2], queue_texts);
    let [consumer, before] = consumers.map(consumer_text);
    jvm.write_texts(texts, &[Some(&notice.to_string()), topic, region, consumer, before])?;
    let queue = queue.map_or(0, |queue| queue.id.raw() as i64);
    let (event_id, size_bytes, attempts) = (event_id as i64, count(size_bytes), attempts.into());
    let moved_by = moved_by.map_or(NONE, |cause| cause as i64);
    jvm.new_longs(&[kind, queue, event_id, size_bytes, attempts, cause, lost, moved_by])
}

fn queue_texts(queue: &QueueName) -> [Option<&str>; 2] {
    [Some(&queue.topic), Some(&queue.region)]
}

fn consumer_text(consumer: Option<&ConsumerName>) -> Option<&str> {
    consumer.map(|consumer| &*consumer.name)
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

    fn queueStatus(jvm, group: u64, now_ms: i64, queue: QueueId, texts: Texts) -> Longs {
        let status = with_group(group, |group| group.queue_status(queue, time(now_ms)))?;
        let [topic, region] = queue_texts(&status.queue);
        let holder = status.wait.as_ref().and_then(|wait| wait.holder.as_ref());
        let [owner, holder] = [status.owner.as_ref(), holder].map(consumer_text);
        jvm.write_texts(texts, &[topic, region, owner, holder])?;
        jvm.new_longs(&records::queue_status_words(&status))
    }

    fn totals(jvm, group: u64, now_ms: i64) -> Longs {
        let totals = with_group(group, |group| Ok(group.totals(time(now_ms))))?;
        jvm.new_longs(&records::totals_words(&totals))
    }

    fn topicTotals(jvm, group: u64, now_ms: i64, topic: TopicId) -> Longs {
        let totals = with_group(group, |group| group.topic_totals(topic, time(now_ms)))?;
        jvm.new_longs(&records::totals_words(&totals))
    }

    fn reportLoss(_, group: u64, queue: QueueId, cause: i64, entries: i64) -> () {
        let cause = LossCause::checked(cause)?;
        with_group(group, |group| group.report_loss(queue, cause, entries.try_into().ok()))
    }

    fn acknowledgeLosses(_, group: u64) -> u64 {
        with_group(group, |group| Ok(group.acknowledge_losses()))
    }

    fn consumerStatus(jvm, group: u64, now_ms: i64, consumer: ConsumerId, texts: Texts) -> Longs {
        let status = with_group(group, |group| group.consumer_status(consumer, time(now_ms)))?;
        jvm.write_texts(texts, &[Some(&status.consumer.name)])?;
        jvm.new_longs(&records::consumer_status_words(&status))
    }

    fn explain(jvm, group: u64, now_ms: i64, consumer: ConsumerId) -> Text {
        jvm.new_text(&with_group(group, |group| group.explain(consumer, time(now_ms)))?)
    }

    fn counters(jvm, group: u64) -> Longs {
        jvm.new_longs(&records::counters_words(&with_group(group, |group| Ok(group.counters()))?))
    }

    fn nextNotice(jvm, group: u64, texts: Texts) -> Longs {
        let notice = with_group(group, |group| Ok(group.next_notice_with_cause()))?;
        notice.map_or(Ok(Longs::default()), |notice| write_notice(jvm, &notice, texts))
    }
}
