//! Running a poll: seating the consumer's queues, and serving the built-in ones.

use super::host_steps::Phase;
use super::{Group, Queue};
use crate::collections::{Key, Slot};
use crate::poll::{Cursor, LastPoll, Seat};
use crate::{
    Blocked, Budget, Candidate, ConsumerId, Delivery, Error, Mode, Notice, QueueId, Reason,
    Request, Response, Result, Storage, Verdict, Visit, memory,
};

/// Enough for a host's usual concurrency; the buffers of further polls are freed.
const SPARE_POLLS: usize = 64;

/// One poll under way.
#[derive(Debug)]
pub(super) struct Poll {
    pub consumer: ConsumerId,
    pub budget: Budget,
    pub began_ms: u64,
    pub began_tick: u64,
    pub phase: Phase,
    pub cursor: Cursor,
    pub host_queues: Vec<QueueId>,
    pub deliveries: Vec<Delivery>,
}

impl Default for Poll {
    fn default() -> Self {
        Self {
            consumer: ConsumerId::from_raw(0),
            budget: Budget::new(0),
            began_ms: 0,
            began_tick: 0,
            phase: Phase::Begun,
            cursor: Cursor::default(),
            host_queues: Vec::new(),
            deliveries: Vec::new(),
        }
    }
}

impl Group {
    /// Makes the consumer live for its topics, and leases it a response from their built-in queues.
    ///
    /// # Errors
    /// An id is unknown, the budget allows no event, or the host keeps one of the topics' queues.
    pub fn poll(&mut self, request: &Request, now_ms: u64) -> Result<Response<'_>> {
        let (consumer, set) = self.check_request(request)?;
        if self.membership.sets[set].has_host_queues {
            return Err(Error::WrongState(
                "the host keeps the queues of one of these topics, so it must drive the poll",
            ));
        }
        self.check_memory_for_poll()?;
        let mut poll = self.open_poll(request, consumer, set, now_ms);
        self.put_in_order(&mut poll);
        self.serve_built_in(&mut poll);
        Ok(self.close_poll(poll))
    }

    #[inline(always)]
    pub(super) fn check_request(&mut self, request: &Request) -> Result<(Slot, Slot)> {
        let consumer = self.consumers.resolve(request.consumer)?;
        let set = self.membership.sets.resolve(request.topics)?;
        request.budget.validate()?;
        if !self.membership.is_live_for_set(consumer, set) {
            self.membership.make_room(&[consumer], set)?;
        }
        Ok((consumer, set))
    }

    #[inline]
    pub(super) fn check_memory_for_poll(&self) -> Result<()> {
        if self.spare_polls.is_empty() { memory::check_for_consumers(0) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn open_poll(
        &mut self,
        request: &Request,
        consumer: Slot,
        set: Slot,
        now_ms: u64,
    ) -> Box<Poll> {
        self.tick(now_ms);
        self.counters.polls += 1;
        self.consumers[consumer].hard_limit_bytes = request.budget.hard_limit_bytes;
        if self.membership.touch(consumer, set, self.now_ms) {
            self.resubscribe(&[consumer]);
        }

        let mut poll = self.spare_polls.pop().unwrap_or_default();
        (poll.consumer, poll.budget, poll.phase) = (request.consumer, request.budget, Phase::Begun);
        (poll.began_ms, poll.began_tick) = (self.now_ms, self.next_tick());
        poll.cursor.reset(&request.budget);
        poll.host_queues.clear();
        poll.deliveries.clear();
        self.seat_owned(&mut poll, consumer, set);
        for index in 0..self.membership.sets[set].shared.len() {
            self.seat_shared(&mut poll, self.membership.sets[set].shared[index]);
        }
        poll
    }

    pub(super) fn put_in_order(&self, poll: &mut Poll) {
        if poll.cursor.seats.len() < 2 {
            return;
        }
        // A queue that was removed since it was seated has no name, and is passed over in its turn.
        let names = |seat: &Seat| {
            let queue = &self.queues[self.queues.find(seat.queue)?];
            Some((&self.topics[queue.topic].name, &queue.region))
        };
        let seats = &mut poll.cursor.seats;
        seats.sort_unstable_by(|a, b| a.rank.cmp(&b.rank).then_with(|| names(a).cmp(&names(b))));
    }

    /// Serves built-in queues until the response is done, or a host's queue has its turn.
    #[inline(always)]
    pub(super) fn serve_built_in(&mut self, poll: &mut Poll) -> Option<Visit> {
        while let Some(&Seat { queue, host_index, .. }) = poll.cursor.current() {
            let consumer = self.consumers.find(poll.consumer)?;
            if !self.may_take(consumer, queue) {
                poll.cursor.close(Reason::OwnsNothing);
            } else if let Some(index) = host_index {
                return Some(Visit { queue, index: index as usize });
            } else {
                self.serve_queue(poll, consumer);
            }
        }
        None
    }

    /// Whether the queue is still there and still this consumer's: the host may change either
    /// between the steps of a poll that it drives.
    #[inline]
    pub(super) fn may_take(&self, consumer: Slot, queue: QueueId) -> bool {
        self.queues.find(queue).is_some_and(|queue| {
            self.ownership.owner(queue) == Some(consumer) || self.is_shared_with(consumer, queue)
        })
    }

    fn is_shared_with(&self, consumer: Slot, queue: Slot) -> bool {
        let Queue { mode, active, topic, .. } = self.queues[queue];
        mode == Mode::Shared && active && self.membership.is_live_for(consumer, topic)
    }

    /// Puts the current queue's head to the budget, and notes the verdict on the queue.
    #[inline(always)]
    pub(super) fn weigh(&mut self, poll: &mut Poll, head: Candidate) -> Verdict {
        let Seat { queue, served, .. } = *poll.cursor.seat();
        let queue = queue.slot();
        let Candidate { event_id, size_bytes, failed_attempts } = head;
        let verdict =
            poll.cursor.weigh(size_bytes, self.built_in.attempts.is_last(failed_attempts));
        match verdict {
            Verdict::Admit => self.served(queue),
            Verdict::Blocked => self.refuse(queue, Blocked { event_id, size_bytes }),
            _ if served => self.counters.deferrals += 1,
            _ => self.deferred(queue),
        }
        verdict
    }

    #[inline]
    pub(super) fn served(&mut self, queue: Slot) {
        self.counters.deliveries += 1;
        let tick = self.next_tick();
        let entry = &mut self.queues[queue];
        entry.turn.served(tick);
        entry.vitals.head_moved();
    }

    pub(super) fn deferred(&mut self, queue: Slot) {
        self.counters.deferrals += 1;
        self.left_unserved(queue);
    }

    fn left_unserved(&mut self, queue: Slot) {
        let tick = self.next_tick();
        self.queues[queue].turn.left_unserved(tick);
    }

    pub(super) fn refuse(&mut self, queue: Slot, head: Blocked) {
        if self.queues[queue].vitals.refused(head) && self.blocked(queue).is_some() {
            self.queues[queue].vitals.announced();
            let Blocked { event_id, size_bytes } = head;
            let queue = self.queue_name_at(queue);
            self.notices.push(Notice::Blocked { queue, event_id, size_bytes });
        }
    }

    #[inline(always)]
    pub(super) fn close_poll(&mut self, poll: Box<Poll>) -> Response<'_> {
        for queue in poll.cursor.unserved() {
            if let Some(queue) = self.queues.find(queue) {
                self.left_unserved(queue);
            }
        }
        let summary = poll.cursor.summary();
        if let Some(consumer) = self.consumers.find(poll.consumer) {
            let last_poll = LastPoll { at_ms: self.now_ms, budget: poll.budget, summary };
            self.consumers[consumer].last_poll = Some(last_poll);
        }
        Response { deliveries: &self.recycle(poll).deliveries, summary }
    }

    #[inline(always)]
    pub(super) fn recycle(&mut self, poll: Box<Poll>) -> &Poll {
        self.spare_polls.truncate(SPARE_POLLS);
        self.spare_polls.push(poll);
        self.spare_polls.last().expect("one was just pushed")
    }

    // Out of line, which keeps the steps of a poll over host queues short.
    #[inline(never)]
    fn serve_queue(&mut self, poll: &mut Poll, consumer: Slot) {
        let Seat { queue: id, served, .. } = *poll.cursor.seat();
        let queue = id.slot();
        let exclusive = self.queues[queue].mode == Mode::Exclusive;
        if exclusive && self.built_in.holder(queue).is_some_and(|holder| holder != consumer) {
            return poll.cursor.close(Reason::Handover);
        }
        let room = poll.budget.max_built_in_events as usize - poll.deliveries.len();
        match self.built_in.head(queue) {
            // Short of memory, a response ends early: delivering is how memory is won back.
            Ok(head) if room > 0 && self.built_in.can_lease(&mut poll.deliveries) => {
                let only_queue = poll.cursor.seats.len() == 1;
                if self.weigh(poll, head) == Verdict::Admit {
                    self.lease(poll, consumer, id, if only_queue { room - 1 } else { 0 });
                }
            }
            Ok(_) => {
                if !served {
                    self.left_unserved(queue);
                }
                poll.cursor.close(Reason::CountLimit);
            }
            Err(Reason::InFlight) if served => poll.cursor.close(Reason::CaughtUp),
            Err(reason) => {
                self.queues[queue].turn.found_empty();
                poll.cursor.close(reason);
            }
        }
    }

    /// Leases the admitted head. A queue that has no other to take turns with need not come round
    /// again for each event, so up to `more` that plainly fit go with it.
    fn lease(&mut self, poll: &mut Poll, consumer: Slot, queue: QueueId, more: usize) {
        let mut room = poll.cursor.room(more);
        self.built_in.lease_head(queue, consumer, self.now_ms, &mut room, &mut poll.deliveries);
        self.counters.deliveries += u64::from(room.taken_events);
        poll.cursor.fill(&room);
    }

    #[inline]
    fn seat_owned(&self, poll: &mut Poll, consumer: Slot, set: Slot) {
        let only_set = self.membership.set_count(consumer) == 1;
        let set = &self.membership.sets[set];
        for (topic, queues) in self.ownership.owned(consumer) {
            if only_set || set.contains(topic) {
                poll.cursor.note(Reason::CaughtUp, None, 0);
                queues.for_each(|queue| _ = self.seat(poll, queue));
            }
        }
    }

    fn seat_shared(&mut self, poll: &mut Poll, topic: Slot) {
        poll.cursor.note(Reason::CaughtUp, None, 0);
        let mut busy = std::mem::take(&mut self.topics[topic].busy);
        busy.retain(|&queue| {
            let Some(queue) = self.queues.find(queue) else { return false };
            let seated = self.queues[queue].active && self.seat(poll, queue);
            self.queues[queue].listed_busy = seated;
            seated
        });
        self.topics[topic].busy = busy;
    }

    /// Returns whether the queue is worth a visit. A host's queue is ranked once it is reported.
    #[inline(always)]
    fn seat(&self, poll: &mut Poll, slot: Slot) -> bool {
        let (queue, entry) = (self.queues.id(slot), &self.queues[slot]);
        let (rank, host_index) = match entry.storage {
            Storage::BuiltIn if self.built_in.is_idle(slot) => return false,
            _ if poll.cursor.seats.try_reserve(1).is_err()
                || poll.host_queues.try_reserve(1).is_err() =>
            {
                poll.cursor.note(Reason::CountLimit, None, 0);
                return true;
            }
            Storage::BuiltIn => (entry.turn.rank(self.config.order, self.built_in.lag(slot)), None),
            Storage::Host => {
                poll.host_queues.push(queue);
                ((0, 0), Some(poll.host_queues.len() as u32 - 1))
            }
        };
        let seat = Seat { queue, rank, host_index, held_by_other: false, served: false };
        poll.cursor.seats.push(seat);
        true
    }
}
