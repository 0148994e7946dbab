//! Running a poll: seating the consumer's queues, and serving the built-in ones.

use super::{Consumer, Group, Queue};
use crate::collections::{Key, Slot};
use crate::ownership::{Debt, Waiting};
use crate::poll::{LastPoll, Phase, Poll, Seat};
use crate::{
    Blocked, Candidate, Error, MoveCause, Notice, Ordering, Reason, Request, Response, Result,
    Storage, Verdict, Visit, memory,
};

/// Enough for a host's usual concurrency; the buffers of further polls are freed.
const SPARE_POLLS: usize = 64;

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
        self.seat_all(&mut poll, consumer, set);
        self.put_in_order(&mut poll);
        self.serve_built_in(&mut poll);
        Ok(self.close_poll(poll))
    }

    pub(super) fn check_request(&mut self, request: &Request) -> Result<(Slot, Slot)> {
        let consumer = self.consumers.resolve(request.consumer)?;
        let set = self.membership.sets.resolve(request.topics)?;
        request.budget.validate()?;
        if !self.membership.is_live_for_set(consumer, set) {
            self.membership.make_room(&[consumer], set, &mut self.time)?;
        }
        Ok((consumer, set))
    }

    pub(super) fn check_memory_for_poll(&self) -> Result<()> {
        if self.spare_polls.is_empty() { memory::check_for_consumers(0) } else { Ok(()) }
    }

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
        if self.touch(consumer, set) {
            self.resubscribe(&[consumer], MoveCause::Joined);
        }

        let mut poll = self.spare_polls.pop().unwrap_or_default();
        (poll.consumer, poll.budget, poll.phase) = (request.consumer, request.budget, Phase::Begun);
        (poll.began_ms, poll.began_tick) = (self.time.now_ms(), self.next_tick());
        self.consumers[consumer].polled_tick = poll.began_tick;
        self.graces.end_all_of(consumer, &mut self.time);
        self.end_waiting(consumer);
        poll.topics = request.topics;
        poll.cursor.reset(&request.budget);
        poll.host_queues.clear();
        poll.deliveries.clear();
        self.apply_rules(&mut poll, consumer, set);
        poll
    }

    pub(super) fn seat_all(&mut self, poll: &mut Poll, consumer: Slot, set: Slot) {
        self.seat_owned(poll, consumer, set);
        for index in 0..self.membership.sets[set].shared.len() {
            self.seat_unowned(poll, consumer, self.membership.sets[set].shared[index]);
        }
    }

    pub(super) fn put_in_order(&self, poll: &mut Poll) {
        if poll.cursor.seats.len() > 1 {
            self.sort_seats(&mut poll.cursor.seats);
        }
    }

    pub(super) fn sort_seats(&self, seats: &mut [Seat]) {
        // A queue that was removed since it was seated has no name, and is passed over in its turn.
        let queue = |seat: &Seat| Some(&self.queues[self.queues.find(seat.queue)?]);
        let by_name = |a: &Seat, b: &Seat| match (queue(a), queue(b)) {
            (Some(a), Some(b)) if a.topic == b.topic => a.region.cmp(&b.region),
            (Some(a), Some(b)) => self.topics[a.topic].name.cmp(&self.topics[b.topic].name),
            (a, b) => a.is_some().cmp(&b.is_some()),
        };
        seats.sort_unstable_by(|a, b| a.rank.cmp(&b.rank).then_with(|| by_name(a, b)));
    }

    /// Serves built-in queues until the response is done, or a host's queue has its turn.
    pub(super) fn serve_built_in(&mut self, poll: &mut Poll) -> Option<Visit> {
        while let Some(&Seat { queue, host_index, .. }) = poll.cursor.current() {
            let consumer = self.consumers.find(poll.consumer)?;
            match (self.access().before_taking(poll, consumer), host_index) {
                (Err(reason), _) => poll.cursor.close(reason),
                (Ok(_), Some(index)) => return Some(Visit { queue, index: index as usize }),
                (Ok(_), None) => self.serve_queue(poll, consumer),
            }
        }
        None
    }

    /// Puts the current queue's head to the budget, and notes the verdict on the queue.
    pub(super) fn weigh(&mut self, poll: &mut Poll, head: Candidate, storage: Storage) -> Verdict {
        let Seat { queue, served, .. } = *poll.cursor.seat();
        let queue = queue.slot();
        let Candidate { event_id, size_bytes, failed_attempts } = head;
        let is_last = self.config_of(queue).is_last_attempt(failed_attempts, storage);
        let verdict = poll.cursor.weigh(size_bytes, is_last);
        match verdict {
            Verdict::Admit => self.served(queue),
            Verdict::Blocked => self.refuse(queue, Blocked { event_id, size_bytes }),
            _ if served => self.counters.deferrals += 1,
            _ => self.deferred(queue),
        }
        verdict
    }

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

    /// None of these built-in queues has waited longer than another, so they line up as a poll
    /// would rank them.
    pub(super) fn left_unserved_together(&mut self, queues: &mut [Slot]) {
        queues.sort_unstable_by_key(|&queue| {
            let Queue { turn, topic, region, .. } = &self.queues[queue];
            let rank = turn.rank(self.config().order, self.built_in.lag(queue), false);
            (rank, &self.topics[*topic].name, region)
        });
        queues.iter().for_each(|&queue| self.left_unserved(queue));
    }

    fn left_unserved(&mut self, queue: Slot) {
        let tick = self.next_tick();
        self.queues[queue].turn.left_unserved(tick);
    }

    pub(super) fn refuse(&mut self, queue: Slot, head: Blocked) {
        if self.queues[queue].vitals.refused(head) && self.access().blocked(queue).is_some() {
            self.queues[queue].vitals.announced();
            let Blocked { event_id, size_bytes } = head;
            let queue = self.queue_name_at(queue);
            self.notices.push(Notice::Blocked { queue, event_id, size_bytes });
        }
    }

    pub(super) fn close_poll(&mut self, poll: Box<Poll>) -> Response<'_> {
        self.pass_over_unserved(&poll);
        self.respond(poll)
    }

    pub(super) fn pass_over_unserved(&mut self, poll: &Poll) {
        for queue in poll.cursor.unserved() {
            if let Some(queue) = self.queues.find(queue) {
                self.left_unserved(queue);
            }
        }
    }

    pub(super) fn respond(&mut self, poll: Box<Poll>) -> Response<'_> {
        let summary = poll.cursor.summary(self.config().max_wait_ms);
        if let Some(consumer) = self.consumers.find(poll.consumer) {
            let last_poll = LastPoll {
                at_ms: self.time.now_ms(),
                topics: poll.topics,
                budget: poll.budget,
                summary,
            };
            let entry = &mut self.consumers[consumer];
            entry.last_poll = Some(last_poll);
            if summary.events > 0 {
                entry.debt.get_or_insert(Debt { since_ms: poll.began_ms, lapsed: false });
            }
            if self.wakes.is_on && summary.events == 0 {
                self.begin_waiting(consumer);
            }
        }
        Response { deliveries: &self.recycle(poll).deliveries, summary }
    }

    pub(super) fn recycle(&mut self, poll: Box<Poll>) -> &Poll {
        self.spare_polls.truncate(SPARE_POLLS);
        self.spare_polls.push(poll);
        self.spare_polls.last().expect("one was just pushed")
    }

    fn apply_rules(&mut self, poll: &mut Poll, consumer: Slot, set: Slot) {
        self.suspend_if_stuck(consumer);
        if let Some(target_ms) = self.config().response_target_ms {
            let Consumer { last_poll, pace, .. } = &mut self.consumers[consumer];
            if let Some(last_poll) = last_poll {
                pace.learn(last_poll, target_ms, self.time.now_ms());
            }
            poll.cursor.pace = *pace;
        }
        for index in 0..self.membership.sets[set].exclusive.len() {
            let topic = self.membership.sets[set].exclusive[index];
            if self.waits.runs(Waiting::Start { topic }) {
                let queue = self.topics[topic].queues.values().find(|&&q| self.queues[q].active);
                poll.cursor.note(Reason::Starting, queue.map(|&queue| self.queues.id(queue)), 0);
            }
            if self.follows_load(topic) {
                self.plan_review();
            }
            if self.waits.runs(Waiting::Suspension { consumer, topic }) {
                poll.cursor.note(Reason::Suspended, None, 0);
            } else if self.settings.of(topic).ordering == Ordering::None {
                self.seat_unowned(poll, consumer, topic);
            }
        }
    }

    fn serve_queue(&mut self, poll: &mut Poll, consumer: Slot) {
        if poll.cursor.begins_round() && self.serve_rounds(poll, consumer) {
            return;
        }
        let Seat { queue: id, served, .. } = *poll.cursor.seat();
        let queue = id.slot();
        let room = poll.budget.max_built_in_events as usize - poll.deliveries.len();
        match self.access().head(queue, Some(consumer)) {
            // Short of memory, a response ends early: delivering is how memory is won back.
            Some((place, head))
                if room > 0
                    && poll.deliveries.try_reserve(1).is_ok()
                    && self.built_in.can_lease(1, &mut self.time) =>
            {
                if self.weigh(poll, head, Storage::BuiltIn) == Verdict::Admit {
                    let config = self.settings.of(self.queues[queue].topic);
                    let leased = self.built_in.lease((id, place), consumer, config, &mut self.time);
                    poll.deliveries.extend(leased);
                }
            }
            Some(_) => {
                if !served {
                    self.left_unserved(queue);
                }
                poll.cursor.close(Reason::CountLimit);
            }
            None => {
                let reason =
                    self.built_in.why_empty(queue, self.config_of(queue).queue_capacity, served);
                if reason != Reason::CaughtUp || !served {
                    self.queues[queue].turn.found_empty();
                }
                poll.cursor.close(reason);
            }
        }
    }

    fn seat_owned(&self, poll: &mut Poll, consumer: Slot, set: Slot) {
        for (topic, queues) in self.ownership.owned(consumer) {
            if self.membership.sets[set].contains(topic) {
                poll.cursor.note(Reason::CaughtUp, None, 0);
                for queue in queues {
                    self.seat(poll, queue, false);
                }
            }
        }
    }

    /// For a topic that is open to all.
    fn seat_unowned(&mut self, poll: &mut Poll, consumer: Slot, topic: Slot) {
        poll.cursor.note(Reason::CaughtUp, None, 0);
        let mut busy = std::mem::take(&mut self.topics[topic].busy);
        busy.retain(|&queue| {
            let Some(queue) = self.queues.find(queue) else { return false };
            let seated = self.ownership.owner(queue) == Some(consumer)
                || self.queues[queue].active
                    && self.seat(poll, queue, self.access().would_borrow(queue, consumer));
            self.queues[queue].listed_busy = seated;
            seated
        });
        self.topics[topic].busy = busy;
    }

    /// Returns whether the queue is worth a visit. A host's queue is ranked once it is reported.
    pub(super) fn seat(&self, poll: &mut Poll, slot: Slot, borrowed: bool) -> bool {
        let (queue, entry) = (self.queues.id(slot), &self.queues[slot]);
        let is_built_in = entry.storage == Storage::BuiltIn;
        if is_built_in && self.built_in.is_idle(slot) {
            return false;
        }
        if !poll.make_room_for_seat() {
            poll.cursor.note(Reason::CountLimit, None, 0);
            return true;
        }
        let (rank, host_index) = if is_built_in {
            (entry.turn.rank(self.config().order, self.built_in.lag(slot), borrowed), None)
        } else {
            poll.host_queues.push(queue);
            ((0, 0), Some(poll.host_queues.len() as u32 - 1))
        };
        let seat = Seat { queue, rank, host_index, held_by_other: false, borrowed, served: false };
        poll.cursor.seats.push(seat);
        true
    }
}
