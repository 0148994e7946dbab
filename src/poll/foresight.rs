//! What a poll would get if it were made now: the standing of a queue, and for whom it has an event.

use super::Access;
use super::ready::Standing;
use crate::collections::Slot;
use crate::registry::Queue;
use crate::{Mode, Ordering, Reason, Storage};

impl Access<'_> {
    /// `None` if the queue has no work. It may depend only on the queue, its owner and its
    /// settings, since it is asked again only when one of those changes. What else keeps an event
    /// from a consumer leaves the queue ready, and each poll finds that out for itself.
    #[inline]
    pub fn standing(&self, queue: Slot) -> Option<Standing> {
        let Queue { topic, mode, storage, active, .. } = self.queues[queue];
        if !active || storage == Storage::BuiltIn && self.built_in.is_idle(queue) {
            return None;
        }
        let (config, owner) = (self.settings.of(topic), self.ownership.owner(queue));
        let held_up =
            |reason| Some(Standing { reader: owner, held_up: Some(reason), lent_at: None });
        if config.paused {
            return held_up(Reason::Paused);
        } else if self.room_in_flight(queue, config) == 0 {
            return held_up(Reason::InFlightLimit);
        }
        let lends = mode == Mode::Exclusive && config.ordering == Ordering::None;
        let has_failed = match storage {
            Storage::Host if self.host_queues[queue].ready == 0 => return None,
            Storage::Host => false,
            Storage::BuiltIn if self.built_in.has_keys(queue) => {
                return Some(self.keyed_standing(queue));
            }
            Storage::BuiltIn => match self.head(queue, None) {
                Some((_, head)) => head.failed_attempts > 0,
                // It is for the owner's poll to say whether it waits for the holder.
                None if !lends
                    && owner.is_some_and(|owner| self.has_other_holder(queue, owner)) =>
                {
                    false
                }
                None => {
                    return held_up(self.built_in.why_empty(queue, config.queue_capacity, false));
                }
            },
        };
        Some(Standing {
            reader: owner.filter(|_| !(lends && has_failed)),
            held_up: None,
            lent_at: lends.then(|| self.rank_by_lag(queue)),
        })
    }

    /// How many consumers a ready queue has events for.
    pub(super) fn events_to_give(&self, queue: Slot) -> u64 {
        let Queue { topic, storage, .. } = self.queues[queue];
        let ready = match storage {
            Storage::BuiltIn if self.built_in.is_all_keyed(queue) => {
                self.built_in.keys_to_give(queue)
            }
            Storage::BuiltIn => self.built_in.counts(queue).ready,
            Storage::Host => self.host_queues[queue].ready.into(),
        };
        ready.min(self.room_in_flight(queue, self.settings.of(topic)))
    }

    /// The size of the event that a ready queue has for a consumer who is entitled to it. Of a
    /// host's event the size is known only if it was too large once.
    pub(super) fn head_bytes_for(&self, consumer: Slot, queue: Slot) -> Option<u64> {
        let Queue { storage, ref vitals, .. } = self.queues[queue];
        let bytes = match storage {
            Storage::BuiltIn if self.built_in.has_keys(queue) => {
                return self.keyed_head_bytes_for(consumer, queue);
            }
            Storage::BuiltIn => self.head(queue, Some(consumer))?.1.size_bytes,
            Storage::Host => vitals.too_large().map_or(0, |head| head.size_bytes),
        };
        let waits = self.has_one_holder(queue) && self.awaits_others(consumer, queue);
        (bytes <= self.consumers[consumer].hard_limit_bytes && !waits).then_some(bytes)
    }

    /// For a ready queue of a topic that the consumer last polled.
    pub fn would_get(&self, consumer: Slot, queue: Slot) -> bool {
        self.is_entitled(consumer, queue)
            && self.head_bytes_for(consumer, queue).is_some()
            && !(self.would_borrow(queue, consumer) && self.is_at_a_limit(consumer))
    }

    /// Whether the consumer's last poll named the topic.
    pub(super) fn last_polled(&self, consumer: Slot, topic: Slot) -> bool {
        self.last_set(consumer).is_none_or(|set| self.membership.sets[set].contains(topic))
    }

    /// The topics of the consumer's last poll, in no order and maybe more than once.
    pub(super) fn last_topics(&self, consumer: Slot) -> impl Iterator<Item = Slot> {
        match self.last_set(consumer) {
            Some(set) => itertools::Either::Left(self.membership.sets[set].topics()),
            None => itertools::Either::Right(self.membership.each_topic_of(consumer)),
        }
    }

    /// `None` if the host has released it since. Then any topic of the consumer's will do.
    fn last_set(&self, consumer: Slot) -> Option<Slot> {
        self.membership.sets.resolve(self.consumers[consumer].last_poll?.topics).ok()
    }

    fn awaits_others(&self, owner: Slot, queue: Slot) -> bool {
        let is_host = self.queues[queue].storage == Storage::Host;
        let held_by_other = match is_host {
            false => self.has_other_holder(queue, owner),
            true => self.host_queues[queue].is_held_by_other(self.consumers.id(owner)),
        };
        self.must_wait(held_by_other, queue, owner) || is_host && self.in_other_hands(queue)
    }

    /// Such a consumer has work, and so does not borrow.
    fn is_at_a_limit(&self, consumer: Slot) -> bool {
        self.last_topics(consumer).any(|topic| {
            let for_all = self.ready.for_all(topic);
            let lineups = self.ready.of_owner(consumer, topic).into_iter().chain([for_all]);
            lineups.flat_map(|lineup| lineup.hold_ups()).any(|(reason, queue)| {
                reason == Reason::InFlightLimit && !self.is_anothers(queue, consumer)
            })
        })
    }
}
