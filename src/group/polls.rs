//! Running a poll: seating the consumer's queues, and serving the built-in ones.

use super::{Consumer, Group};
use crate::collections::{Key, Slot};
use crate::ownership::Unanswered;
use crate::poll::{LastPoll, Pace, Poll, Seat};
use crate::queue::Place;
use crate::{
    Blocked, Candidate, Error, MoveCause, Notice, Reason, Request, Response, Result, Storage,
    Verdict, Visit, memory,
};

/// Enough for a host's usual concurrency; the buffers of further polls are freed.
const SPARE_POLLS: usize = 64;
const SPARE_LEASES: usize = 16;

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
            self.membership.make_room(&[consumer], set, &mut self.time)?;
        }
        Ok((consumer, set))
    }

    /// Timers and leases share a table, and a live consumer must be served with no new memory.
    pub(super) fn reserve_leases(&mut self) {
        self.built_in.can_lease(SPARE_LEASES, &mut self.time);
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
        self.wakes.end_waiting(consumer, &mut self.time);
        let (now_ms, tick) = (self.time.now_ms(), self.next_tick());
        self.consumers[consumer].polled_tick = tick;
        self.membership.note_poll(consumer, tick);
        self.end_work(consumer, |membership, topic| membership.sets[set].contains(topic));
        if self.built_in.has_any_keys() {
            self.taker_polls(consumer);
        }
        self.suspend_if_stuck(consumer);
        let topics = &self.membership.sets[set].exclusive;
        if !self.load.review_is_planned && topics.iter().any(|&t| self.access().follows_load(t)) {
            self.load.plan_review(self.settings.of_group.load_interval_ms, &mut self.time);
        }

        let mut poll = self.spare_polls.pop().unwrap_or_default();
        poll.begin(request, self.pace_of(consumer), now_ms, tick);
        self.place_changed_built_in();
        self.access().seat_all(&mut poll, consumer, set);
        poll
    }

    /// Serves built-in queues until the response is done, or a host's queue has its turn.
    #[inline(always)]
    pub(super) fn serve_built_in(&mut self, poll: &mut Poll) -> Option<Visit> {
        while let Some(&Seat { queue, host_index, .. }) = poll.cursor.current() {
            let consumer = self.consumers.find(poll.consumer)?;
            let Some(index) = host_index else {
                self.serve_until_host_queue(poll, consumer);
                continue;
            };
            match self.access().before_taking(poll.cursor.seat(), poll, consumer) {
                Ok(_) => return Some(Visit { queue, index: index as usize }),
                Err(reason) => poll.cursor.close(reason),
            }
        }
        None
    }

    /// Puts the current queue's head to the budget, and notes the verdict on the queue.
    #[inline(always)]
    pub(super) fn weigh(
        &mut self,
        poll: &mut Poll,
        head: Candidate,
        storage: Storage,
        is_keyed: bool,
    ) -> Verdict {
        let Seat { queue, served, .. } = *poll.cursor.seat();
        let queue = queue.slot();
        let Candidate { event_id, size_bytes, failed_attempts } = head;
        let is_last = self.config_of(queue).is_last_attempt(failed_attempts, storage);
        let verdict = poll.cursor.weigh(size_bytes, is_last);
        match verdict {
            Verdict::Admit => self.served(queue, Some(poll.consumer.slot()), is_keyed),
            Verdict::Blocked => self.refuse(queue, Blocked { event_id, size_bytes }),
            _ if served => self.counters.deferrals += 1,
            _ => self.deferred(queue),
        }
        verdict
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
        poll.cursor.for_each_unserved(|queue| {
            if let Some(queue) = self.queues.find(queue) {
                self.left_unserved(queue);
            }
        });
        let summary = poll.summary(self.config());
        if let Some(consumer) = self.consumers.find(poll.consumer) {
            let last_poll = LastPoll {
                at_ms: self.time.now_ms(),
                topics: poll.topics,
                budget: poll.budget,
                summary,
            };
            let entry = &mut self.consumers[consumer];
            entry.last_poll = Some(last_poll);
            if poll.cursor.shares.are_in_use() {
                poll.cursor.shares.save_turns(&mut entry.topic_turns);
            }
            if summary.events > 0 {
                entry
                    .unanswered
                    .get_or_insert(Unanswered { since_ms: poll.began_ms, lease_ended: false });
                // Another poll of the consumer's may have ended empty meanwhile.
                self.wakes.end_waiting(consumer, &mut self.time);
            } else {
                self.wakes.begin_waiting(consumer, &mut self.time);
            }
        }
        Response { deliveries: &self.recycle(poll).deliveries, summary }
    }

    pub(super) fn recycle(&mut self, poll: Box<Poll>) -> &Poll {
        self.spare_polls.truncate(SPARE_POLLS);
        self.spare_polls.push(poll);
        self.spare_polls.last().expect("one was just pushed")
    }

    fn pace_of(&mut self, consumer: Slot) -> Pace {
        let Some(target_ms) = Pace::target_ms(&self.settings) else { return Pace::UNLIMITED };
        let Consumer { last_poll, pace, answers, .. } = &mut self.consumers[consumer];
        if let Some(last) = last_poll.as_ref().filter(|last| last.summary.events > 0) {
            let holds_events = self.built_in.held(consumer).next().is_some();
            let done_ms = answers.done_ms(last, holds_events, self.time.now_ms());
            pace.learn(last, target_ms, done_ms);
        }
        *pace
    }

    // Out of line, which keeps the steps of a poll over host queues short.
    #[inline(never)]
    fn serve_until_host_queue(&mut self, poll: &mut Poll, consumer: Slot) {
        while poll.cursor.current().is_some_and(|seat| seat.host_index.is_none()) {
            match self.access().before_taking(poll.cursor.seat(), poll, consumer) {
                Ok(_) => self.serve_queue(poll, consumer),
                Err(reason) => poll.cursor.close(reason),
            }
        }
    }

    fn serve_queue(&mut self, poll: &mut Poll, consumer: Slot) {
        let Seat { queue, served, .. } = *poll.cursor.seat();
        let queue = queue.slot();
        if self.built_in.has_keys(queue) {
            return self.serve_keyed(poll, consumer);
        } else if poll.cursor.begins_round() && self.serve_rounds(poll, consumer) {
            return;
        } else if let Some(head) = self.access().head(queue, Some(consumer)) {
            return self.serve_head(poll, consumer, head);
        }
        let reason = self.built_in.why_empty(queue, self.config_of(queue).queue_capacity, served);
        if reason != Reason::CaughtUp || !served {
            self.ready.end_waiting(queue, self.queues[queue].topic);
        }
        poll.cursor.close(reason);
    }

    /// Leases the current queue's next event, if the response has room for it.
    #[inline(always)]
    pub(super) fn serve_head(
        &mut self,
        poll: &mut Poll,
        consumer: Slot,
        (place, head): (Place, Candidate),
    ) {
        let Seat { queue: id, served, .. } = *poll.cursor.seat();
        let queue = id.slot();
        let (is_buffer, is_keyed) = (self.built_in.is_buffer(queue), self.built_in.is_keyed(place));
        // Short of memory, a response ends early: delivering is how memory is won back.
        let has_room = poll.room_for_deliveries() > 0
            && (is_buffer || poll.room_for_built_in() > 0)
            && poll.deliveries.try_reserve(1).is_ok()
            && self.built_in.can_lease(1, &mut self.time);
        if !has_room {
            if !served {
                self.left_unserved(queue);
            }
            poll.cursor.close(Reason::CountLimit);
        } else if self.weigh(poll, head, Storage::BuiltIn, is_keyed) == Verdict::Admit {
            if let Some(overtaken) = self.built_in.end_overtaken(place, &mut self.time) {
                self.record(overtaken);
            }
            let Self { built_in, time, .. } = self;
            let config = self.settings.of(self.queues[queue].topic);
            if is_keyed {
                let taker = (consumer, self.consumers[consumer].is_done_at_poll);
                poll.deliveries.push(built_in.lease_keyed((id, place), taker, config, time));
            } else {
                poll.deliveries.extend(built_in.lease((id, place), consumer, config, time));
            }
            poll.from_buffers += usize::from(is_buffer);
        }
    }
}
