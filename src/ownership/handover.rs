//! Rules Q5 and O10 as a status shows them: what a Region waits for before its owner is served.

use super::Waiting;
use crate::collections::Slot;
use crate::deadlines::Deadlines;
use crate::poll::Access;
use crate::registry::Queue;
use crate::{ConsumerName, Storage, Wait, WaitCause};

impl Access<'_> {
    /// Whether a Region that leaves this owner is to wait for its next poll.
    pub fn may_be_working_on(&self, queue: Slot, old_owner: Slot) -> bool {
        let Queue { topic, owner_has_read, .. } = self.queues[queue];
        owner_has_read
            && !self.has_polled_since_served(old_owner, queue)
            && self.membership.is_live_for(old_owner, topic)
    }

    /// Whether the consumer has polled the queue's topic since the queue last gave an event. Other
    /// topics do not count, since a client may poll each in a thread of its own.
    pub fn has_polled_since_served(&self, consumer: Slot, queue: Slot) -> bool {
        let Queue { topic, ref turn, .. } = self.queues[queue];
        let tick = self.membership.polled_tick(consumer, topic);
        !turn.served_after(tick.unwrap_or(self.consumers[consumer].polled_tick))
    }

    pub fn wait_of(&self, queue: Slot, time: &Deadlines) -> Option<Wait> {
        let Queue { topic, active, .. } = self.queues[queue];
        let Some(consumer) = self.ownership.owner(queue) else {
            let left_ms = self.waits.left_ms(Waiting::Start { topic }, time).filter(|_| active)?;
            return Some(self.wait(WaitCause::Start, None, Some(left_ms)));
        };
        if let Some(left_ms) = self.waits.left_ms(Waiting::Rejoin { consumer, topic }, time) {
            return Some(self.wait(WaitCause::Rejoin, Some(consumer), Some(left_ms)));
        }
        if self.is_open_to_all(queue) || self.built_in.is_all_keyed(queue) {
            return None;
        }
        self.wait_for_holder(queue, consumer, time).or_else(|| {
            let grace = self.graces.of(queue).filter(|grace| grace.old_owner != consumer)?;
            let left_ms = grace.left_ms(self.consumers, self.now_ms);
            Some(self.wait(WaitCause::Handover, Some(grace.old_owner), Some(left_ms)))
        })
    }

    fn wait_for_holder(&self, queue: Slot, owner: Slot, time: &Deadlines) -> Option<Wait> {
        let Queue { topic, storage, .. } = self.queues[queue];
        if self.is_handed_over(queue, owner) {
            return None;
        }
        let (holder, left_ms) = match storage {
            Storage::BuiltIn => {
                let holder = self.built_in.holder(queue)?;
                let leases = self.built_in.leases_left_ms(queue, time);
                let left_ms = leases.map(|(_, left_ms)| left_ms).max();
                (self.consumers.get(holder).map(|_| holder), left_ms)
            }
            Storage::Host => {
                let known = &self.host_queues[queue];
                let ends_ms = known.admitted_ms.saturating_add(self.settings.of(topic).lease_ms);
                let left_ms = ends_ms.checked_sub(self.now_ms).filter(|_| known.last_taker != 0);
                (self.consumers.find(known.holder()?), left_ms)
            }
        };
        (holder != Some(owner)).then(|| self.wait(WaitCause::Handover, holder, left_ms))
    }

    fn wait(&self, cause: WaitCause, holder: Option<Slot>, left_ms: Option<u64>) -> Wait {
        let name = |who| ConsumerName {
            id: self.consumers.id(who),
            name: self.consumers[who].name.clone(),
        };
        Wait { cause, holder: holder.map(name), left_ms }
    }
}
