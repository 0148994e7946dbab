//! Rule Q5: when a Region's old owner is done with it.

use weir::{ConsumerId, Handover};

use super::{Model, Queue};

/// A Region's wait for its old owner's next poll.
#[derive(Debug, Clone, Copy)]
pub struct Grace {
    pub old_owner: ConsumerId,
    lease_ms: u64,
    latest_end_ms: u64,
}

impl Model {
    /// The Region has left this owner, if it had one.
    pub fn begin_grace(&mut self, at: usize, old_owner: Option<ConsumerId>) {
        let read = self.queues[at].read_by_owner.take();
        let number = old_owner.and_then(|old_owner| self.find_consumer(old_owner));
        let Some((old_owner, (number, read))) = old_owner.zip(number.zip(read)) else { return };
        let (topic, lease_ms) = (self.queues[at].topic, self.config_at(at).lease_ms);
        let latest_end_ms = self.now_ms.saturating_add(self.config.handover_grace_ms);
        let grace = Grace { old_owner, lease_ms, latest_end_ms };
        let is_working = self.is_live(number, topic) && read > self.polled(number, topic);
        if is_working && self.end_ms(grace) > self.now_ms {
            self.queues[at].grace = Some(grace);
        }
    }

    pub fn end_ms(&self, grace: Grace) -> u64 {
        let old_owner = self.find_consumer(grace.old_owner).and_then(|at| self.consumers[at]);
        old_owner.map_or(0, |known| grace.latest_end_ms.min(known.leased_ms + grace.lease_ms))
    }

    /// Those end too whose old owner is no longer live for the topic.
    pub fn end_graces(&mut self, is_over: impl Fn(&Self, usize, Grace) -> bool) {
        for at in 0..self.queues.len() {
            let Queue { topic, grace, .. } = self.queues[at];
            self.queues[at].grace = grace.filter(|&grace| {
                let old_owner = self.find_consumer(grace.old_owner);
                old_owner.is_some_and(|it| self.is_live(it, topic)) && !is_over(self, topic, grace)
            });
        }
    }

    /// With `handover=poll`, or for a consumer that is done at its poll.
    pub fn is_handed_over(&self, queue: &Queue, to: ConsumerId) -> bool {
        queue.served.is_some_and(|(moment, taker)| {
            let is_done = match self.find_consumer(taker) {
                Some(at) => taker == to || self.polled(at, queue.topic) > moment,
                None => queue.is_built_in(),
            };
            is_done && self.trusts_poll(taker, queue.topic)
        })
    }

    pub(super) fn trusts_poll(&self, consumer: ConsumerId, topic: usize) -> bool {
        let known = self.find_consumer(consumer).and_then(|at| self.consumers[at]);
        self.config_of(topic).handover == Handover::Poll || known.is_some_and(|k| k.is_done_at_poll)
    }

    /// The moment of the consumer's latest poll of the topic, or else of any.
    fn polled(&self, consumer: usize, topic: usize) -> u64 {
        let known = self.consumers[consumer].unwrap();
        known.sets_with(topic).filter_map(|set| known.sets[set]?.2).max().unwrap_or(known.polled)
    }
}
