//! Events with keys: offering them, their part in a poll, and reading who holds them.

use super::Group;
use crate::collections::{Key, Slot};
use crate::ownership::SUSPENSION_LEASES;
use crate::poll::{Poll, Seat};
use crate::queue::{Claim, Fate, Place};
use crate::{Blocked, Candidate, ConsumerName, Error, Event, KeyStatus, QueueId, Reason, Result};

/// A poll looks for a faster consumer among this many idle ones.
const MOST_IDLE_PEERS: usize = 8;

impl Group {
    /// As [`offer`](Self::offer), with a key for each event. A key's events go out in order and to
    /// one consumer at a time, and idle consumers borrow keys from a Region's owner.
    ///
    /// When a keyed event comes back, the later ones of its key come again, even if they were acked.
    /// So keep a payload until [`first_unsettled`](Self::first_unsettled) or the frontier is past it.
    ///
    /// ```
    /// # use weir::*;
    /// # let mut group = Group::new(Config::default())?;
    /// # let topic = group.add_topic("t", Mode::Exclusive, Storage::BuiltIn)?;
    /// # let queue = group.add_queue(topic, "r")?;
    /// group.offer_keyed(queue, &[Event::new(1, 10), Event::new(2, 10)], &[7, 8], 0)?;
    /// assert_eq!(group.first_unsettled(queue, 8)?, Some(2));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`offer`](Self::offer), or there are not as many keys as events.
    pub fn offer_keyed(
        &mut self,
        queue: QueueId,
        events: &[Event],
        keys: &[u64],
        now_ms: u64,
    ) -> Result<()> {
        if keys.len() != events.len() {
            return Err(Error::invalid(format!("{} keys for {} events", keys.len(), events.len())));
        }
        let slot = self.check_room(queue, events)?;
        if events.is_empty() {
            return self.offer(queue, events, now_ms);
        } else if !self.built_in.takes_keys(slot, self.config_of(slot)) {
            return self.offer(queue, events, now_ms).map(|()| self.built_in.ignore_keys(slot));
        }
        self.built_in.reserve_keyed(events.len())?;
        self.tick(now_ms);
        self.built_in.push_keyed(slot, events, keys, self.time.now_ms());
        self.work_changed(slot);
        Ok(())
    }

    /// The id of the key's first unsettled event. Its earlier ones will not come again.
    ///
    /// # Errors
    /// The queue is unknown or the host's own.
    pub fn first_unsettled(&self, queue: QueueId, key: u64) -> Result<Option<u64>> {
        let first = self.built_in.first_of_key(self.built_in_queue(queue)?, key);
        Ok(first.and_then(|place| self.built_in.event_ids(place).next()))
    }

    /// Gives up all of a key's unsettled events, and returns how many. A [`Notice`](crate::Notice)
    /// reports each.
    ///
    /// # Errors
    /// The queue is unknown or the host's own.
    pub fn discard_key(&mut self, queue: QueueId, key: u64, now_ms: u64) -> Result<u64> {
        let queue = self.built_in_queue(queue)?;
        self.tick(now_ms);
        let mut discarded = 0;
        while let Some(place) = self.built_in.first_of_key(queue, key) {
            self.discard_at(place);
            discarded += 1;
        }
        Ok(discarded)
    }

    /// Takes all of a key's unsettled events out of the queue as if they had never been offered,
    /// and returns their ids in order. Their tokens go stale, and the key's holder keeps the key
    /// until it polls. The frontier passes them, so the host answers for them from here on.
    ///
    /// # Errors
    /// The queue is unknown or the host's own.
    pub fn withdraw_key(&mut self, queue: QueueId, key: u64, now_ms: u64) -> Result<Vec<u64>> {
        let (queue, mut event_ids) = (self.built_in_queue(queue)?, Vec::new());
        event_ids.try_reserve_exact(self.built_in.events_of_key(queue, key).len() as usize)?;
        self.tick(now_ms);
        // The last first, or those that were acked early would settle.
        while let Some(place) = self.built_in.last_of_key(queue, key) {
            let released = self.built_in.settle(place, Fate::Withdrawn, &mut self.time);
            released.holder.into_iter().for_each(|holder| self.excuse_holder(holder));
            self.queues[queue].vitals.forget(released.event_id);
            self.observe_work(queue);
            event_ids.push(released.event_id);
        }
        event_ids.reverse();
        Ok(event_ids)
    }

    /// The indices of those tokens, acked just now, whose events wait for an earlier one of their key.
    #[cfg(feature = "jni")]
    pub(crate) fn acked_early(&self, tokens: &[crate::Token]) -> impl Iterator<Item = usize> {
        let keyed = if self.built_in.has_any_keys() { tokens.len() } else { 0 };
        (0..keyed).filter(move |&index| self.built_in.is_still_keyed(tokens[index]))
    }

    /// The consumer's poll begins, which shows how long its last response took it.
    #[inline(never)]
    pub(super) fn taker_polls(&mut self, consumer: Slot) {
        let now_ms = self.time.now_ms();
        let last = self.consumers[consumer].last_poll;
        let work = last.map_or((0, 0), |last| (last.summary.events, now_ms - last.at_ms));
        self.built_in.taker_polls(consumer, work);
    }

    /// Serves the poll's current queue, which has keys, for as long as it has the turn. Nothing
    /// that a lease changes could end the consumer's right to it.
    #[inline(never)]
    pub(super) fn serve_keyed(&mut self, poll: &mut Poll, consumer: Slot) {
        let queue = poll.cursor.seat().queue;
        let claim = self.access().claim(queue.slot(), consumer);
        let has_many_takers = self.access().has_many_takers(queue.slot());
        while poll.cursor.current().is_some_and(|seat| seat.queue == queue) {
            if let Some(head) = self.next_keyed(poll, claim, has_many_takers) {
                self.serve_head(poll, consumer, head);
            }
        }
    }

    /// Without one, it closes the queue.
    fn next_keyed(
        &mut self,
        poll: &mut Poll,
        claim: Claim,
        has_many_takers: bool,
    ) -> Option<(Place, Candidate)> {
        let Seat { queue: id, served, .. } = *poll.cursor.seat();
        let Claim { queue, consumer, .. } = claim;
        let reason = loop {
            let (place, head) = match self.access().keyed_head(claim) {
                Ok(next) if !self.built_in.is_keyed(next.0) => return Some(next),
                Ok(next) => next,
                Err(Reason::InFlight) if served => break Reason::CaughtUp,
                // Unlike a whole queue's limit, this one does not keep the consumer from borrowing.
                Err(Reason::InFlightLimit) => {
                    poll.cursor.note(Reason::InFlightLimit, Some(id), 0);
                    break Reason::CaughtUp;
                }
                Err(reason) => break reason,
            };
            let Candidate { event_id, size_bytes, .. } = head;
            if !poll.budget.can_carry(size_bytes) && self.built_in.set_aside(place) {
                self.refuse(queue, Blocked { event_id, size_bytes });
            } else if !self.built_in.can_hold_key(consumer) {
                break Reason::CountLimit;
            } else if has_many_takers
                && let Some(reason) = self.leaves_to_others(place, claim, served)
            {
                break reason;
            } else {
                return Some((place, head));
            }
        };
        if let Some(head) =
            self.built_in.largest_set_aside(queue).filter(|_| reason == Reason::Blocked)
        {
            poll.cursor.note(reason, Some(id), head.size_bytes);
        }
        self.ready.end_waiting(queue, self.queues[queue].topic);
        poll.cursor.close(reason);
        None
    }

    /// The consumer has let a lease end with nothing settled, so other owners' keys are kept from it.
    pub(super) fn bar_if_stuck(&mut self, consumer: Slot, queue: Slot) {
        if self.built_in.has_keys(queue)
            && self.consumers[consumer].unanswered.is_some_and(|one| one.lease_ended)
        {
            let for_ms = self.config_of(queue).lease_ms.saturating_mul(SUSPENSION_LEASES);
            self.built_in.bar_from_borrowing(consumer, self.time.now_ms().saturating_add(for_ms));
        }
    }

    /// By name, each with its number of keys.
    pub(super) fn key_holders(&self, queue: Slot) -> Vec<(ConsumerName, u64)> {
        let holders = self.built_in.key_holders(queue);
        let mut holders: Vec<_> =
            holders.map(|(one, keys)| (self.consumer_name_at(one), keys)).collect();
        holders.sort_unstable_by(|a, b| a.0.name.cmp(&b.0.name));
        holders
    }

    pub(super) fn key_status(&self, queue: Slot) -> KeyStatus {
        let built_in = &self.built_in;
        let failing = self.queues[queue].vitals.failing();
        KeyStatus {
            count: built_in.key_count(queue),
            holders: self.key_holders(queue),
            failing: failing.and_then(|event| built_in.key_of(queue, event.event_id)),
            blocked: self
                .access()
                .blocked(queue)
                .and_then(|event| built_in.key_of(queue, event.event_id)),
            at_bound: built_in.key_at_bound(queue, self.config_of(queue).queue_capacity),
        }
    }

    fn leaves_to_others(&mut self, place: Place, claim: Claim, served: bool) -> Option<Reason> {
        if served {
            return self.built_in.has_its_share(place, claim).then_some(Reason::Paced);
        }
        let mut idle = [None; MOST_IDLE_PEERS];
        for (place, peer) in idle.iter_mut().zip(self.wakes.waiting()) {
            *place = self.access().would_get(peer, claim.queue).then_some(peer);
        }
        let leaves = self.built_in.leave_to_faster(place, claim, idle.into_iter().flatten());
        leaves.then_some(Reason::KeysHeld)
    }
}
