//! What a poll would get if it were made now, for rule P10.

use super::Access;
use crate::Storage;
use crate::collections::Slot;
use crate::registry::Queue;

impl Access<'_> {
    /// How many events the queue has ready, and how many more it may have in flight.
    pub(super) fn on_offer(&self, queue: Slot) -> Option<(u64, u64)> {
        let &Queue { topic, storage, active, .. } = self.queues.get(queue)?;
        let config = self.settings.of(topic);
        let ready = match storage {
            Storage::BuiltIn => self.built_in.counts(queue).ready,
            Storage::Host => self.host_queues[queue].ready.into(),
        };
        (active && !config.paused).then(|| (ready, self.room_in_flight(queue, config)))
    }

    /// Whether the consumer's last poll named the queue's topic, and it may still take from it.
    pub(super) fn last_polled(&self, consumer: Slot, queue: Slot) -> bool {
        let sets = &self.membership.sets;
        let set =
            self.consumers[consumer].last_poll.and_then(|poll| sets.resolve(poll.topics).ok());
        // The host may have released the set since.
        set.is_none_or(|set| sets[set].contains(self.queues[queue].topic))
            && self.is_entitled(consumer, queue)
    }

    /// For a queue that has an event on offer.
    pub(super) fn would_get(&self, consumer: Slot, queue: Slot) -> bool {
        let Queue { storage, ref vitals, .. } = self.queues[queue];
        let head_bytes = match storage {
            Storage::BuiltIn => self.head(queue, Some(consumer)).map(|(_, head)| head.size_bytes),
            Storage::Host => Some(vitals.too_large().map_or(0, |head| head.size_bytes)),
        };
        head_bytes.is_some_and(|bytes| bytes <= self.consumers[consumer].hard_limit_bytes)
            && match self.is_open_to_all(queue) {
                false => !self.awaits_others(consumer, queue),
                true => {
                    self.ownership.owner(queue) == Some(consumer)
                        || !self.would_borrow(queue, consumer)
                        || !self.is_at_a_limit(consumer)
                }
            }
    }

    fn awaits_others(&self, owner: Slot, queue: Slot) -> bool {
        let is_host = self.queues[queue].storage == Storage::Host;
        let held_by_other = match is_host {
            false => self.built_in.holder(queue).is_some_and(|holder| holder != owner),
            true => self.host_queues[queue].is_held_by_other(self.consumers.id(owner)),
        };
        self.must_wait(held_by_other, queue, owner) || is_host && self.in_other_hands(queue)
    }

    /// Such a consumer has work, and so does not borrow.
    fn is_at_a_limit(&self, consumer: Slot) -> bool {
        let owned = self.ownership.owned(consumer).flat_map(|(_, queues)| queues);
        let topics = self.membership.each_topic_of(consumer).map(|topic| &self.topics[topic]);
        let busy =
            topics.flat_map(|topic| &topic.busy).filter_map(|&queue| self.queues.find(queue));
        let unborrowed = busy.filter(|&queue| !self.would_borrow(queue, consumer));
        owned.chain(unborrowed).any(|queue| {
            self.last_polled(consumer, queue)
                && self.on_offer(queue).is_some_and(|(_, room)| room == 0)
        })
    }
}
