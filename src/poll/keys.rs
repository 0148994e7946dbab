//! Rule K2 in a poll: who may take from a queue that has keyed events, and where it stands.

use super::Access;
use super::ready::Standing;
use crate::collections::Slot;
use crate::queue::{Claim, Place};
use crate::registry::Queue;
use crate::{Blocked, Candidate, Mode, Ordering, Reason};

impl Access<'_> {
    /// Whether consumers may borrow the queue's keys from its owner.
    pub fn lends_keys(&self, queue: Slot) -> bool {
        let ordering = self.settings.of(self.queues[queue].topic).ordering;
        self.built_in.has_keys(queue)
            && matches!(ordering, Ordering::Key | Ordering::None)
            && self.ownership.owner(queue).is_some()
    }

    pub fn claim(&self, queue: Slot, consumer: Slot) -> Claim {
        let config = self.settings.of(self.queues[queue].topic);
        Claim {
            queue,
            consumer,
            borrows: self.is_anothers(queue, consumer),
            hard_limit_bytes: self.consumers[consumer].hard_limit_bytes,
            most_in_flight: config.max_in_flight.unwrap_or(u32::MAX),
            wait_ms: config.borrow_after_ms,
            now_ms: self.now_ms,
        }
    }

    /// The consumer's next event of a queue that has keys. Those without one follow their own rules.
    #[inline]
    pub fn keyed_head(&self, claim: Claim) -> Result<(Place, Candidate), Reason> {
        let only_keyed = self.built_in.is_all_keyed(claim.queue);
        let head = only_keyed.then(|| self.built_in.next_keyed_or(None, claim)).flatten();
        head.map_or_else(|| self.head_or_reason(claim), Ok)
    }

    #[inline(never)]
    fn head_or_reason(self, claim: Claim) -> Result<(Place, Candidate), Reason> {
        let Claim { queue, consumer, .. } = claim;
        let plain = self.head(queue, Some(consumer)).map(|(place, _)| place);
        let plain = plain.filter(|_| !claim.borrows || self.is_open_to_all(queue));
        let waits = plain.is_some()
            && self.has_one_holder(queue)
            && self.must_wait(self.has_other_holder(queue, consumer), queue, consumer);
        let is_full = plain.is_some() && self.built_in.plain_leased(queue) >= claim.most_in_flight;
        self.built_in.next_keyed_or(plain.filter(|_| !waits && !is_full), claim).ok_or_else(|| {
            let capacity = self.settings.of(self.queues[queue].topic).queue_capacity;
            match self.built_in.largest_set_aside(queue) {
                _ if waits => Reason::Handover,
                Some(head) if head.size_bytes > claim.hard_limit_bytes => Reason::Blocked,
                _ if is_full => Reason::InFlightLimit,
                _ if self.built_in.keys_to_give(queue) > 0 => {
                    let is_at_limit = self.built_in.is_at_keyed_limit(claim);
                    if is_at_limit { Reason::InFlightLimit } else { Reason::KeysHeld }
                }
                _ if claim.borrows => Reason::CaughtUp,
                _ => self.built_in.why_empty(queue, capacity, false),
            }
        })
    }

    /// A keyed event that is too large counts as empty: a poll sets it aside, and may find another.
    pub(super) fn keyed_head_bytes_for(self, consumer: Slot, queue: Slot) -> Option<u64> {
        let (place, head) = self.keyed_head(self.claim(queue, consumer)).ok()?;
        let fits = head.size_bytes <= self.consumers[consumer].hard_limit_bytes;
        if fits { Some(head.size_bytes) } else { self.built_in.is_keyed(place).then_some(0) }
    }

    #[inline(never)]
    pub(super) fn keyed_standing(self, queue: Slot) -> Standing {
        let Queue { topic, mode, .. } = self.queues[queue];
        let (config, owner) = (self.settings.of(topic), self.ownership.owner(queue));
        let gives = self.built_in.keys_to_give(queue) > 0 || self.head(queue, None).is_some();
        let lends = |owner: Slot| {
            config.ordering == Ordering::None
                || self.built_in.has_keys_to_lend(queue, owner, config.borrow_after_ms, self.now_ms)
        };
        let lender = owner.filter(|_| gives && mode == Mode::Exclusive && self.lends_keys(queue));
        Standing {
            reader: owner,
            held_up: (!gives).then(|| self.built_in.why_empty(queue, config.queue_capacity, false)),
            lent_at: lender.map(|owner| match lends(owner) {
                true => self.rank_by_lag(queue),
                false => Standing::NOTHING_TO_LEND,
            }),
        }
    }

    /// A keyed event that nobody who may take it can.
    pub(super) fn blocked_keyed(&self, queue: Slot) -> Option<Blocked> {
        let head = self.built_in.largest_set_aside(queue)?;
        (!self.can_anyone_take(queue, head, self.lends_keys(queue))).then_some(head)
    }
}
