//! Reading a group: owners, lag, health and counters.

use std::sync::Arc;

use super::Group;
use crate::collections::{Key, Slot};
use crate::{
    ConsumerId, ConsumerName, ConsumerStatus, Counters, QueueId, QueueName, Reason, Result, TopicId,
};

impl Group {
    /// All topics, by name.
    pub fn topics(&self) -> impl Iterator<Item = TopicId> {
        self.topics_by_name.values().map(|&topic| self.topics.id(topic))
    }

    /// All queues, by topic name and then Region name.
    pub fn queues(&self) -> impl Iterator<Item = QueueId> {
        let topics = self.topics_by_name.values().map(|&topic| &self.topics[topic]);
        topics.flat_map(|topic| topic.queues.values()).map(|&queue| self.queues.id(queue))
    }

    /// All consumers, live or not, in no particular order.
    pub fn consumers(&self) -> impl Iterator<Item = ConsumerId> {
        self.consumers.slots().map(|consumer| self.consumers.id(consumer))
    }

    /// A topic's name.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn topic_name(&self, topic: TopicId) -> Result<Arc<str>> {
        Ok(self.topics[self.topics.resolve(topic)?].name.clone())
    }

    /// A queue's names.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn queue_name(&self, queue: QueueId) -> Result<QueueName> {
        Ok(self.queue_name_at(self.queues.resolve(queue)?))
    }

    /// A consumer's name.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn consumer_name(&self, consumer: ConsumerId) -> Result<ConsumerName> {
        Ok(self.consumer_name_at(self.consumers.resolve(consumer)?))
    }

    /// The queue's owner: none if it is shared or inactive, or its topic has no live consumer.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn owner(&self, queue: QueueId) -> Result<Option<ConsumerId>> {
        Ok(self.ownership.owner(self.queues.resolve(queue)?).map(|owner| self.consumers.id(owner)))
    }

    /// The queues that the consumer owns.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn owned(&self, consumer: ConsumerId) -> Result<impl Iterator<Item = QueueId>> {
        let owned =
            self.ownership.owned(self.consumers.resolve(consumer)?).flat_map(|(_, queues)| queues);
        Ok(owned.map(|queue| self.queues.id(queue)))
    }

    /// The topics that the consumer is live for.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn subscribed(&self, consumer: ConsumerId) -> Result<impl Iterator<Item = TopicId>> {
        let topics = self.membership.topics_of(self.consumers.resolve(consumer)?);
        Ok(topics.map(|topic| self.topics.id(topic)))
    }

    /// A consumer's liveness, load and last poll.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn consumer_status(&mut self, consumer: ConsumerId, now_ms: u64) -> Result<ConsumerStatus> {
        let consumer = self.consumers.resolve(consumer)?;
        self.tick(now_ms);
        let last_poll = self.consumers[consumer].last_poll;
        Ok(ConsumerStatus {
            consumer: self.consumer_name_at(consumer),
            live: self.membership.set_count(consumer) > 0,
            regions: self.ownership.total(consumer).into(),
            leased: self.built_in.held(consumer).count() as u64,
            since_last_poll_ms: last_poll.map(|poll| self.time.now_ms() - poll.at_ms),
            last_reason: last_poll.map(|poll| poll.summary.reason),
            suspensions: self.suspensions_of(consumer).collect(),
        })
    }

    /// One sentence on why the consumer's last poll was empty or short, and what would change that.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn explain(&mut self, consumer: ConsumerId, now_ms: u64) -> Result<String> {
        let consumer = self.consumers.resolve(consumer)?;
        self.tick(now_ms);
        let who = self.consumer_name_at(consumer);
        let Some(poll) = self.consumers[consumer].last_poll else {
            return Ok(format!("No poll of {who} has ended yet."));
        };
        let queue = poll.summary.queue.and_then(|queue| self.queue_name(queue).ok());
        let wait =
            queue.as_ref().and_then(|queue| self.access().wait_of(queue.id.slot(), &self.time));
        let waits_for = match (poll.summary.reason, wait) {
            (Reason::Handover | Reason::Starting, Some(wait)) => {
                (wait.holder.into_iter().collect(), wait.left_ms)
            }
            (Reason::KeysHeld, _) => {
                let holders = queue.iter().flat_map(|queue| self.key_holders(queue.id.slot()));
                (holders.map(|(holder, _)| holder).filter(|holder| *holder != who).collect(), None)
            }
            (Reason::Suspended, _) => {
                (Vec::new(), self.suspensions_of(consumer).map(|(_, ms)| ms).max())
            }
            _ => (Vec::new(), None),
        };
        Ok(poll.explain(&who, queue.as_ref(), waits_for, self.time.now_ms()))
    }

    /// Totals since the group was made.
    pub fn counters(&self) -> Counters {
        Counters { notices_dropped: self.notices.dropped, ..self.counters }
    }

    fn suspensions_of(&self, consumer: Slot) -> impl Iterator<Item = (TopicId, u64)> {
        self.waits.suspensions(consumer..=consumer).into_iter().filter_map(|wait| {
            Some((self.topics.id(wait.topic()), self.waits.left_ms(wait, &self.time)?))
        })
    }
}
