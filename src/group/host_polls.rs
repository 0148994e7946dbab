//! The poll that a host drives over its own queues.

use super::{Group, HostQueue, Poll};
use crate::collections::{Key, Slot};
use crate::poll::Seat;
use crate::{
    Candidate, ConsumerId, Error, Exhausted, Failing, Mode, Notice, PollId, QueueId, Reason,
    Report, Request, Response, Result, Verdict, Visit, limits,
};

/// Where a poll is in the protocol.
#[derive(Debug, Clone, Copy)]
pub(super) enum Phase {
    Begun,
    /// Ready for `next_queue`.
    Planned,
    /// The host is taking an event from the cursor's current queue.
    Visiting,
    /// The host is putting an event of this size back into this queue.
    Refused(QueueId, u64),
}

impl Group {
    /// Makes the consumer live for its topics, and begins a poll that the host drives. Built-in
    /// queues among those topics are served along the way, under the same budget. Other calls,
    /// other polls too, may come between the steps, so a host need hold no lock over its own work.
    ///
    /// ```
    /// # use std::collections::VecDeque;
    /// # use weir::*;
    /// # let mut group = Group::new(Config::default())?;
    /// # let topic = group.add_topic("t", Mode::Exclusive, Storage::Host)?;
    /// # group.add_queue(topic, "r")?;
    /// # let (consumer, topics) = (group.add_consumer("c")?, group.topic_set(&[topic])?);
    /// let mut sizes = VecDeque::from([40, 30]); // the host's one queue
    /// let poll = group.begin_poll(&Request { consumer, topics, budget: Budget::new(60) }, 0)?;
    ///
    /// let backlog = Backlog { ready: 2, ..Backlog::default() };
    /// let reports = vec![Report { backlog, ..Report::default() }; group.poll_queues(poll)?.len()];
    /// group.plan_poll(poll, &reports)?;
    ///
    /// while let Some(_visit) = group.next_queue(poll)? {
    ///     let Some(size_bytes) = sizes.pop_front() else { continue };
    ///     let head = Candidate { event_id: 0, size_bytes, failed_attempts: 0 };
    ///     if group.admit(poll, &head)? != Verdict::Admit {
    ///         sizes.push_front(size_bytes);
    ///     }
    /// }
    /// assert_eq!(group.finish_poll(poll)?.summary.bytes, 40);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// Every poll ends with [`finish_poll`](Self::finish_poll) or
    /// [`cancel_poll`](Self::cancel_poll). One that is open for longer than the consumer timeout
    /// may be cancelled to make room.
    ///
    /// # Errors
    /// An id is unknown, the budget allows no event, or too many polls are open.
    #[inline]
    pub fn begin_poll(&mut self, request: &Request, now_ms: u64) -> Result<PollId> {
        let (consumer, set) = self.check_request(request)?;
        if self.open_polls.len() >= limits::MAX_OPEN_POLLS {
            self.cancel_abandoned_polls(now_ms);
            limits::check("open polls", self.open_polls.len() + 1, limits::MAX_OPEN_POLLS)?;
        }
        let poll = self.open_poll(request, consumer, set, now_ms);
        Ok(self.open_polls.insert(poll))
    }

    /// The host's queues that the poll may visit.
    ///
    /// # Errors
    /// The poll is not open.
    #[inline]
    pub fn poll_queues(&self, poll: PollId) -> Result<&[QueueId]> {
        Ok(&self.open_polls[self.open_polls.resolve(poll)?].host_queues)
    }

    /// What the poll has leased from built-in queues so far.
    ///
    /// # Errors
    /// The poll is not open.
    #[inline]
    pub fn poll_deliveries(&self, poll: PollId) -> Result<&[crate::Delivery]> {
        Ok(&self.open_polls[self.open_polls.resolve(poll)?].deliveries)
    }

    /// Takes one fresh report for each of [`poll_queues`](Self::poll_queues), and orders the poll.
    ///
    /// # Errors
    /// The poll is not open or is already planned, or the number of reports is another.
    #[inline]
    pub fn plan_poll(&mut self, poll: PollId, reports: &[Report]) -> Result<()> {
        self.with_poll(poll, |group, poll| {
            if !matches!(poll.phase, Phase::Begun) {
                return Err(Error::WrongState("the poll is already planned"));
            }
            let (queues, given) = (poll.host_queues.len(), reports.len());
            if queues != given {
                return Err(Error::invalid(format!("{given} reports for {queues} queues")));
            }
            for seat in &mut poll.cursor.seats {
                if let (Some(index), Some(queue)) = (seat.host_index, group.queues.find(seat.queue))
                {
                    let report = &reports[index as usize];
                    group.apply_report(queue, report);
                    let known = &group.host_queues[queue];
                    let holder = report.holder.map_or(known.last_taker, ConsumerId::raw);
                    seat.held_by_other = known.in_flight > 0 && holder != poll.consumer.raw();
                    seat.rank = group.queues[queue].turn.rank(group.config.order, known.lag);
                }
            }
            group.put_in_order(poll);
            poll.phase = Phase::Planned;
            Ok(())
        })
    }

    /// The host's queue to take an event from next, or `None` when the response is done. If that
    /// queue has an event, call [`admit`](Self::admit); if it has none, call this again.
    ///
    /// # Errors
    /// The poll is not open, or not planned.
    #[inline]
    pub fn next_queue(&mut self, poll: PollId) -> Result<Option<Visit>> {
        let id = poll;
        self.with_poll(poll, |group, poll| {
            match poll.phase {
                Phase::Begun => return Err(Error::WrongState("the poll must be planned first")),
                Phase::Visiting => group.found_empty(poll),
                Phase::Planned | Phase::Refused(..) => {}
            }
            poll.phase = Phase::Planned;
            while let Some(visit) = group.serve_built_in(poll) {
                if let Some(reason) = group.obstacle(poll) {
                    poll.cursor.close(reason);
                    continue;
                }
                group.host_queues[visit.queue.slot()].visitor = id.raw();
                poll.phase = Phase::Visiting;
                return Ok(Some(visit));
            }
            Ok(None)
        })
    }

    /// Decides on the event that the host took from the queue being visited. Act on the verdict
    /// before the next step: until then no other poll takes from that Region.
    ///
    /// # Errors
    /// The poll is not open, or is not visiting a queue.
    #[inline]
    pub fn admit(&mut self, poll: PollId, event: &Candidate) -> Result<Verdict> {
        let id = poll;
        self.with_poll(poll, |group, poll| {
            if !matches!(poll.phase, Phase::Visiting) {
                return Err(Error::WrongState("no queue is being visited: ask for the next first"));
            }
            let queue = poll.cursor.seat().queue;
            let verdict = group.judge(id, poll, event);
            poll.phase = match verdict {
                Verdict::Admit | Verdict::Discard => Phase::Planned,
                Verdict::Defer | Verdict::Blocked => Phase::Refused(queue, event.size_bytes),
            };
            Ok(verdict)
        })
    }

    /// The host could not put the refused event back, and sends it rather than nack it. It counts
    /// in the response, which ends there.
    ///
    /// # Errors
    /// The poll is not open, or its last step did not refuse an event.
    pub fn send_anyway(&mut self, poll: PollId) -> Result<()> {
        self.with_poll(poll, |group, poll| {
            let Phase::Refused(queue, size_bytes) = poll.phase else {
                return Err(Error::WrongState("the poll's last step refused no event"));
            };
            poll.cursor.force(size_bytes);
            poll.phase = Phase::Planned;
            if let Some(queue) = group.queues.find(queue) {
                group.served(queue);
                group.host_queues[queue].last_taker = poll.consumer.raw();
            }
            Ok(())
        })
    }

    /// Ends the poll, at any step, and gives what it leased from built-in queues.
    ///
    /// # Errors
    /// The poll is not open.
    #[inline]
    pub fn finish_poll(&mut self, poll: PollId) -> Result<Response<'_>> {
        let poll = self.open_polls.remove(self.open_polls.resolve(poll)?);
        Ok(self.close_poll(poll))
    }

    /// Ends the poll with no response: what it leased from built-in queues is handed back.
    ///
    /// # Errors
    /// The poll is not open.
    pub fn cancel_poll(&mut self, poll: PollId) -> Result<()> {
        self.cancel(self.open_polls.resolve(poll)?);
        Ok(())
    }

    #[inline]
    fn with_poll<R>(
        &mut self,
        id: PollId,
        step: impl FnOnce(&mut Self, &mut Poll) -> Result<R>,
    ) -> Result<R> {
        let slot = self.open_polls.resolve(id)?;
        let mut poll = self.open_polls.lend(slot);
        let result = step(self, &mut poll);
        self.open_polls.give_back(slot, poll);
        result
    }

    /// Rule Q5 for a host's queue. Beyond the report, another consumer may have been admitted an
    /// event since it was made, or another poll may have the head in its hands right now.
    #[inline]
    fn obstacle(&self, poll: &Poll) -> Option<Reason> {
        let seat = poll.cursor.seat();
        let queue = seat.queue.slot();
        let (entry, known) = (&self.queues[queue], &self.host_queues[queue]);
        if entry.mode == Mode::Shared {
            return None;
        }
        let overtaken =
            known.last_taker != poll.consumer.raw() && entry.turn.served_after(poll.began_tick);
        if seat.held_by_other || overtaken {
            return Some(Reason::Handover);
        }
        // The poll that asks is lent out, so it does not find itself.
        let visitor = &self.open_polls[self.open_polls.find(PollId::from_raw(known.visitor))?];
        let in_hand = match visitor.phase {
            Phase::Visiting => visitor.cursor.seat().queue == seat.queue,
            Phase::Refused(queue, _) => queue == seat.queue,
            Phase::Begun | Phase::Planned => false,
        };
        (in_hand && !self.is_abandoned(visitor, self.now_ms)).then_some(Reason::NotReady)
    }

    #[inline]
    fn found_empty(&mut self, poll: &mut Poll) {
        let seat = poll.cursor.seat();
        let Some(queue) = self.queues.find(seat.queue).filter(|_| !seat.served) else {
            return poll.cursor.close(Reason::CaughtUp);
        };
        self.queues[queue].turn.found_empty();
        self.queues[queue].vitals.head_moved();
        let HostQueue { lag, in_flight, .. } = self.host_queues[queue];
        poll.cursor.close(match lag {
            Some(0) => Reason::CaughtUp,
            Some(lag) if lag <= in_flight => Reason::InFlight,
            _ => Reason::NotReady,
        });
    }

    #[inline]
    fn judge(&mut self, id: PollId, poll: &mut Poll, event: &Candidate) -> Verdict {
        let Seat { queue, served, .. } = *poll.cursor.seat();
        let consumer = self.consumers.find(poll.consumer);
        if !consumer.is_some_and(|consumer| self.may_take(consumer, queue)) {
            poll.cursor.close(Reason::OwnsNothing);
            return Verdict::Defer;
        }
        let queue = queue.slot();
        // This poll stalled for so long that another went past it, and may hold the Region now.
        if self.host_queues[queue].visitor != id.raw() && self.queues[queue].mode == Mode::Exclusive
        {
            poll.cursor.close(Reason::NotReady);
            return Verdict::Defer;
        }
        let Candidate { event_id, failed_attempts: attempts, .. } = *event;
        if self.built_in.attempts.exhausted(attempts) == Some(Exhausted::Discard) {
            self.counters.discarded += 1;
            self.queues[queue].vitals.settled([event_id]);
            let queue = self.queue_name_at(queue);
            self.notices.push(Notice::Discarded { queue, event_id, attempts });
            poll.cursor.skip();
            return Verdict::Discard;
        }
        if attempts > 0 {
            self.queues[queue].vitals.failed(Failing { event_id, attempts });
        }
        let verdict = self.weigh(poll, queue, served, *event);
        if verdict == Verdict::Admit {
            self.host_queues[queue].last_taker = poll.consumer.raw();
        }
        verdict
    }

    fn cancel(&mut self, poll: Slot) {
        let poll = self.open_polls.remove(poll);
        for delivery in &poll.deliveries {
            self.hand_back(delivery.token, self.now_ms);
        }
        self.recycle(poll);
    }

    fn is_abandoned(&self, poll: &Poll, now_ms: u64) -> bool {
        now_ms.saturating_sub(poll.began_ms) > self.config.consumer_timeout_ms
    }

    #[cold]
    fn cancel_abandoned_polls(&mut self, now_ms: u64) {
        let polls = self.open_polls.slots();
        let abandoned = polls.filter(|&poll| self.is_abandoned(&self.open_polls[poll], now_ms));
        for poll in abandoned.collect::<Vec<Slot>>() {
            self.cancel(poll);
        }
    }
}
