//! The calls by which a host drives a poll over its own queues.

use super::Group;
use crate::collections::Slot;
use crate::poll::Access;
use crate::{
    Candidate, PollId, QueueId, Report, Request, Response, Result, Verdict, Visit, limits,
};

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
    pub fn begin_poll(&mut self, request: &Request, now_ms: u64) -> Result<PollId> {
        let (consumer, set) = self.check_request(request)?;
        if self.open_polls.len() >= limits::MAX_OPEN_POLLS {
            self.cancel_abandoned_polls(now_ms);
            limits::check("open polls", self.open_polls.len() + 1, limits::MAX_OPEN_POLLS)?;
        }
        self.open_polls.reserve(1)?;
        self.check_memory_for_poll()?;
        let poll = self.open_poll(request, consumer, set, now_ms);
        Ok(self.open_polls.insert(poll))
    }

    /// The host's queues that the poll may visit.
    ///
    /// # Errors
    /// The poll is not open.
    pub fn poll_queues(&self, poll: PollId) -> Result<&[QueueId]> {
        Ok(&self.open_polls[self.open_polls.resolve(poll)?].host_queues)
    }

    /// What the poll has leased from built-in queues so far.
    ///
    /// # Errors
    /// The poll is not open.
    pub fn poll_deliveries(&self, poll: PollId) -> Result<&[crate::Delivery]> {
        Ok(&self.open_polls[self.open_polls.resolve(poll)?].deliveries)
    }

    /// Takes one fresh report for each of [`poll_queues`](Self::poll_queues), and orders the poll.
    ///
    /// # Errors
    /// The poll is not open or is already planned, or the number of reports is another.
    pub fn plan_poll(&mut self, poll: PollId, reports: &[Report]) -> Result<()> {
        self.plan_poll_from(poll, reports.len(), |index| reports[index])
    }

    /// The step itself, which reads each report from wherever a binding has it.
    pub(crate) fn plan_poll_from(
        &mut self,
        poll: PollId,
        count: usize,
        report: impl Fn(usize) -> Report,
    ) -> Result<()> {
        let slot = self.open_polls.resolve(poll)?;
        self.open_polls[slot].check_plan(count)?;
        let mut open = self.open_polls.lend(slot);
        self.plan(&mut open, report);
        self.open_polls.give_back(slot, open);
        Ok(())
    }

    /// The host's queue to take an event from next, or `None` when the response is done. If that
    /// queue has an event, call [`admit`](Self::admit); if it has none, call this again.
    ///
    /// # Errors
    /// The poll is not open, or not planned.
    #[inline(always)]
    pub fn next_queue(&mut self, poll: PollId) -> Result<Option<Visit>> {
        let slot = self.open_polls.resolve(poll)?;
        self.open_polls[slot].check_next_queue()?;
        let mut open = self.open_polls.lend(slot);
        let visit = self.advance(poll, &mut open);
        self.open_polls.give_back(slot, open);
        Ok(visit)
    }

    /// Decides on the event that the host took from the queue being visited. Act on the verdict
    /// before the next step: until then no other poll takes from that Region.
    ///
    /// # Errors
    /// The poll is not open, or is not visiting a queue.
    pub fn admit(&mut self, poll: PollId, event: &Candidate) -> Result<Verdict> {
        let slot = self.open_polls.resolve(poll)?;
        self.open_polls[slot].check_admit()?;
        let mut open = self.open_polls.lend(slot);
        let verdict = self.decide(poll, &mut open, event);
        self.open_polls.give_back(slot, open);
        Ok(verdict)
    }

    /// The host could not put the refused event back, and would rather send it than nack it.
    /// Returns whether it may: then the event counts in the response, which ends there. One that
    /// is over the consumer's hard limit is never sent, and the host nacks it.
    ///
    /// # Errors
    /// The poll is not open, or its last step did not refuse an event.
    pub fn try_send(&mut self, poll: PollId) -> Result<bool> {
        let slot = self.open_polls.resolve(poll)?;
        let poll = &mut self.open_polls[slot];
        let Some(queue) = poll.take_refused()? else { return Ok(false) };
        if let Some(queue) = self.queues.find(queue) {
            self.host_queues[queue].admit(poll.consumer, self.time.now_ms());
            let taker = self.consumers.find(poll.consumer);
            self.served(queue, taker, false);
        }
        Ok(true)
    }

    /// Ends the poll, at any step, and gives what it leased from built-in queues.
    ///
    /// # Errors
    /// The poll is not open.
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

    fn cancel(&mut self, poll: Slot) {
        let poll = self.open_polls.remove(poll);
        for delivery in &poll.deliveries {
            self.hand_back(delivery.token, self.time.now_ms());
        }
        self.recycle(poll);
    }

    #[cold]
    fn cancel_abandoned_polls(&mut self, now_ms: u64) {
        let (polls, access) = (self.open_polls.slots(), Access { now_ms, ..self.access() });
        let abandoned = polls.filter(|&poll| access.is_abandoned(&self.open_polls[poll]));
        for poll in abandoned.collect::<Vec<Slot>>() {
            self.cancel(poll);
        }
    }
}
