//! Rule P5: which queues are ready, and which of the built-in ones a poll visits.

use std::cmp::Reverse;

use itertools::Itertools;
use weir::{Candidate, ConsumerId, Mode, Reason};

use super::{Model, Queue, slot_of};
use crate::TOPICS;
use crate::action::Topics;

impl Model {
    /// What holds up those of the consumer's built-in queues that its poll does not visit.
    pub(super) fn hold_ups(&self, consumer: usize, topics: Topics) -> Vec<Reason> {
        let hers = self.built_in_with_work(consumer, topics);
        let own = hers.filter(|queue| !is_anothers(consumer, queue));
        own.filter_map(|queue| self.hold_up(queue)).collect()
    }

    /// Of the waiting ones, as many as fill this room in events, counted events and bytes, and
    /// eight more. With several topics there follow as many again, by their weights.
    pub(super) fn built_in_to_visit(
        &self,
        consumer: usize,
        topics: Topics,
        [mut events, mut counted, mut bytes]: [u64; 3],
    ) -> Vec<&Queue> {
        let ready = self.built_in_with_work(consumer, topics).filter(|q| self.hold_up(q).is_none());
        let ready = ready.sorted_by_key(|queue| queue.waiting_since).collect_vec();
        let (lent, mut own): (Vec<&Queue>, Vec<_>) =
            ready.iter().partition(|q| self.borrows(consumer, q));
        let size = |queue: &Queue| self.head_bytes_for(consumer, queue);
        let mut misfits = 0;
        own.retain(|queue| {
            let is_seen = misfits < 8;
            let counts = u64::from(queue.lingering.is_none());
            match size(queue).filter(|_| is_seen && queue.waiting_since.is_some()) {
                Some(size) if events > 0 && counts <= counted && size < bytes => {
                    (events, counted, bytes) = (events - 1, counted - counts, bytes - size)
                }
                Some(_) => misfits += 1,
                None => {}
            }
            is_seen
        });
        if misfits == 8 && self.set_of(topics).count_ones() > 1 {
            let waiting = own.iter().filter_map(|queue| queue.waiting_since).collect_vec();
            let rest =
                ready.into_iter().filter(|queue| queue.waiting_since > waiting.last().copied());
            own.extend(self.by_weight(consumer, rest, waiting.len() as u64));
        }
        if own.iter().all(|queue| size(queue).is_none()) {
            let by_lag = |q: &&Queue| (Reverse(q.lag().unwrap_or(u64::MAX)), slot_of(q.id.raw()));
            let lent = lent.into_iter().filter(|queue| size(queue).is_some()).collect_vec();
            let of_topic = |topic| lent.iter().copied().filter(move |queue| queue.topic == topic);
            own.extend((0..TOPICS).filter_map(|topic| of_topic(topic).min_by_key(by_lag)));
        }
        own
    }

    /// A topic's queues that are for all, and those that are the consumer's own, each get a share.
    fn by_weight<'a>(
        &self,
        consumer: usize,
        waiting: impl Iterator<Item = &'a Queue>,
        seats: u64,
    ) -> Vec<&'a Queue> {
        let is_for_all = |queue: &Queue| {
            let has_failed = self.head(queue, None).is_ok_and(|head| head.failed_attempts > 0);
            queue.owner.is_none() || self.is_unordered(queue.topic) && has_failed
        };
        let seen = waiting.filter(|queue| is_for_all(queue) || queue.owner == Some(consumer));
        let lineups = seen.into_group_map_by(|queue| (queue.topic, is_for_all(queue)));
        let total: u64 = lineups.keys().map(|&(topic, _)| self.config_of(topic).weight).sum();
        let shares = lineups.into_iter().flat_map(|((topic, _), queues)| {
            let share = (seats * self.config_of(topic).weight).div_ceil(total) as usize;
            queues.into_iter().filter(|queue| !self.borrows(consumer, queue)).take(share)
        });
        shares.collect()
    }

    /// A failed event that is left to the consumer is no loan.
    pub(super) fn borrows(&self, consumer: usize, queue: &Queue) -> bool {
        let head = self.head(queue, Some(self.consumers[consumer].unwrap().id));
        let has_failed = queue.is_built_in() && head.is_ok_and(|head| head.failed_attempts > 0);
        is_anothers(consumer, queue) && !has_failed
    }

    /// The size of the event that the queue would give the consumer, as far as Weir can know it.
    pub(super) fn head_bytes_for(&self, consumer: usize, queue: &Queue) -> Option<u64> {
        let known = self.consumers[consumer].unwrap();
        let size_bytes = match queue.is_built_in() {
            true => self.head(queue, Some(known.id)).ok()?.size_bytes,
            false if queue.report().backlog.ready == 0 => return None,
            false => queue.refused.map_or(0, |head| head.size_bytes),
        };
        let waits = self.is_held_by_other(queue, known.id) && !self.is_handed_over(queue, known.id);
        let has_grace = queue.grace.is_some() && self.has_one_holder(queue.topic);
        (size_bytes <= known.hard_limit_bytes && !waits && !has_grace).then_some(size_bytes)
    }

    /// The next event for this consumer, or for anyone; or why there is none.
    pub(super) fn built_in_head(
        &self,
        queue: &Queue,
        consumer: Option<ConsumerId>,
    ) -> Result<Candidate, Reason> {
        let capacity = self.config_of(queue.topic).queue_capacity;
        let has_room = (queue.unsettled().count() as u64) < capacity;
        self.head(queue, consumer).map_err(|reason| match reason {
            Reason::BackingOff => reason,
            _ if queue.unoffered != Some(0) && has_room => Reason::NotReady,
            _ => reason,
        })
    }

    fn built_in_with_work(&self, consumer: usize, topics: Topics) -> impl Iterator<Item = &Queue> {
        self.queues.iter().filter(move |queue| {
            let has_work = !queue.entries.is_empty() || queue.unoffered != Some(0);
            queue.is_built_in() && has_work && topics[queue.topic] && self.may_take(consumer, queue)
        })
    }

    fn hold_up(&self, queue: &Queue) -> Option<Reason> {
        let owner = queue.owner.map(|owner| self.consumers[owner].unwrap().id);
        if self.config_of(queue.topic).paused {
            Some(Reason::Paused)
        } else if self.is_at_limit(queue) {
            Some(Reason::InFlightLimit)
        } else if owner.is_some_and(|owner| self.is_held_by_other(queue, owner)) {
            None
        } else {
            self.built_in_head(queue, None).err()
        }
    }

    /// Where that matters to the order.
    fn is_held_by_other(&self, queue: &Queue, consumer: ConsumerId) -> bool {
        let by_other = queue.served.is_some_and(|(_, taker)| taker != consumer);
        self.has_one_holder(queue.topic) && queue.in_flight() > 0 && by_other
    }
}

pub(super) fn is_anothers(consumer: usize, queue: &Queue) -> bool {
    queue.mode == Mode::Exclusive && queue.owner != Some(consumer)
}
