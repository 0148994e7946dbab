//! What each step of a host-driven poll decides.

use super::{Group, HostQueue, Poll};
use crate::collections::Key;
use crate::{
    Candidate, ConsumerId, Exhausted, Failing, Mode, Notice, PollId, QueueId, Reason, Report,
    Verdict, Visit,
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
    /// Ranks the host's queues by their reports.
    #[inline]
    pub(super) fn plan(&mut self, poll: &mut Poll, report: impl Fn(usize) -> Report) {
        for seat in &mut poll.cursor.seats {
            if let (Some(index), Some(queue)) = (seat.host_index, self.queues.find(seat.queue)) {
                let report = report(index as usize);
                self.apply_report(queue, &report);
                let known = &self.host_queues[queue];
                let holder = report.holder.map_or(known.last_taker, ConsumerId::raw);
                seat.held_by_other = known.in_flight > 0 && holder != poll.consumer.raw();
                seat.rank = self.queues[queue].turn.rank(self.config.order, known.lag);
            }
        }
        self.put_in_order(poll);
        poll.phase = Phase::Planned;
    }

    /// Goes on to the next host queue that the consumer may take from.
    #[inline(always)]
    pub(super) fn advance(&mut self, id: PollId, poll: &mut Poll) -> Option<Visit> {
        if matches!(poll.phase, Phase::Visiting) {
            self.found_empty(poll);
        }
        poll.phase = Phase::Planned;
        while let Some(visit) = self.serve_built_in(poll) {
            if let Some(reason) = self.obstacle(poll) {
                poll.cursor.close(reason);
                continue;
            }
            self.host_queues[visit.queue.slot()].visitor = id.raw();
            poll.phase = Phase::Visiting;
            return Some(visit);
        }
        None
    }

    /// Ends the visit with a verdict on the event that the host took.
    #[inline(always)]
    pub(super) fn decide(&mut self, id: PollId, poll: &mut Poll, event: &Candidate) -> Verdict {
        let queue = poll.cursor.seat().queue;
        let verdict = self.judge(id, poll, event);
        poll.phase = match verdict {
            Verdict::Admit | Verdict::Discard => Phase::Planned,
            Verdict::Defer | Verdict::Blocked => Phase::Refused(queue, event.size_bytes),
        };
        verdict
    }

    /// Rule Q5 for a host's queue. Beyond the report, another consumer may have been admitted an
    /// event since it was made, or another poll may have the head in its hands right now.
    #[inline(always)]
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
        let visitor =
            self.open_polls.get(self.open_polls.find(PollId::from_raw(known.visitor))?)?;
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

    #[inline(always)]
    fn judge(&mut self, id: PollId, poll: &mut Poll, event: &Candidate) -> Verdict {
        let queue = poll.cursor.seat().queue;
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
        let verdict = self.weigh(poll, *event);
        if verdict == Verdict::Admit {
            self.host_queues[queue].last_taker = poll.consumer.raw();
        }
        verdict
    }
}
