//! Rule P10: who waits, and would get something.

use weir::{Budget, ConsumerId, QueueId, TopicId};

use super::ready::is_anothers;
use super::{Model, Queue};
use crate::TOPICS;
use crate::action::Topics;

/// A poll that was empty.
#[derive(Debug, Clone, Copy)]
pub struct Sleeper {
    pub topics: [Option<TopicId>; TOPICS],
    pub budget: Budget,
}

impl Model {
    /// The poll that the consumer waits with, less the topics that have gone since.
    pub fn held_poll(&self, consumer: ConsumerId) -> Option<(Topics, Budget)> {
        let Sleeper { topics, budget } = *self.sleepers.get(&consumer)?;
        let is_there =
            |number: usize| self.topics[number].is_some_and(|t| Some(t.id) == topics[number]);
        Some((std::array::from_fn(is_there), budget))
    }

    /// The host's queues must have been reported. Other polls have the heads of those `in_hand`.
    pub fn is_to_be_woken(&self, consumer: usize, in_hand: &[QueueId]) -> bool {
        let poll = self.consumers[consumer].and_then(|known| self.held_poll(known.id));
        let Some((topics, _)) = poll else { return false };
        let polled = |queue: &&Queue| {
            queue.active && topics[queue.topic] && !self.config_of(queue.topic).paused
        };
        let polled = || self.queues.iter().filter(polled);
        let has_work = polled().any(|q| !is_anothers(consumer, q) && self.is_at_limit(q));
        polled().any(|queue| {
            let is_taken = in_hand.contains(&queue.id) && self.has_one_holder(queue.topic);
            let may_not_borrow = has_work && self.borrows(consumer, queue);
            self.may_take(consumer, queue)
                && self.head_bytes_for(consumer, queue).is_some()
                && !(self.is_at_limit(queue) || is_taken || may_not_borrow)
        })
    }
}
