//! Following who may still be working through a response, for rules Q5 and K3.

use super::Group;
use crate::collections::Slot;
use crate::ownership::Membership;
use crate::poll::Grace;
use crate::{ConsumerId, Result};

impl Group {
    /// As `handover=poll`, for one consumer: it polls a topic only when it has worked through all
    /// earlier responses of it, however late it commits. That holds for the keys and Regions that it
    /// has already, and is forgotten when it is no longer live.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn set_done_at_poll(&mut self, consumer: ConsumerId, done: bool) -> Result<()> {
        self.trust_polls(self.consumers.resolve(consumer)?, done);
        Ok(())
    }

    pub(super) fn trust_polls(&mut self, consumer: Slot, done: bool) {
        if std::mem::replace(&mut self.consumers[consumer].is_done_at_poll, done) != done {
            let trusts_poll = |queue| self.settings.of(self.queues[queue].topic).trusts_poll(done);
            self.built_in.trust_polls(consumer, trusts_poll);
        }
    }

    /// The queue is about to give the consumer an event.
    #[inline]
    pub(super) fn note_taker(&mut self, queue: Slot, consumer: Slot, is_keyed: bool) {
        self.consumers[consumer].leased_ms = self.time.now_ms();
        let owner = self.ownership.owner(queue);
        self.queues[queue].owner_has_read = !is_keyed && owner == Some(consumer)
            || self.queues[queue].owner_has_read && self.is_working_on(queue, owner);
    }

    pub(super) fn begin_grace(&mut self, queue: Slot, old_owner: Slot) {
        let grace = Grace::new(old_owner, self.config_of(queue), self.time.now_ms());
        let left_ms = grace.left_ms(&self.consumers, self.time.now_ms());
        self.graces.begin(queue, grace, left_ms, &mut self.time);
    }

    /// Nothing waits any longer for the consumer's poll of the topics that `is_done` names, nor of
    /// those that it is not live for.
    pub(super) fn end_work(&mut self, consumer: Slot, is_done: impl Fn(&Membership, Slot) -> bool) {
        let Self { queues, membership, .. } = self;
        let concerns = |queue: Slot| {
            queues.get(queue).map(|queue| queue.topic).is_none_or(|topic| {
                is_done(membership, topic) || !membership.is_live_for(consumer, topic)
            })
        };
        self.graces.end_of(consumer, concerns, &mut self.time);
        self.built_in.end_response(consumer, concerns);
    }

    #[inline(never)]
    fn is_working_on(&self, queue: Slot, owner: Option<Slot>) -> bool {
        owner.is_some_and(|owner| !self.access().has_polled_since_served(owner, queue))
    }
}
