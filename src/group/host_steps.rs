//! What each step of a host-driven poll does.

use super::Group;
use crate::collections::{Key, Slot};
use crate::poll::{Phase, Poll};
use crate::{
    Candidate, Exhausted, Failing, Notice, PollId, Reason, Report, Storage, Verdict, Visit,
};

impl Group {
    /// Ranks the host's queues by their reports.
    pub(super) fn plan(&mut self, poll: &mut Poll, report: impl Fn(usize) -> Report) {
        for seat in &mut poll.cursor.seats {
            if let (Some(index), Some(queue)) = (seat.host_index, self.queues.find(seat.queue)) {
                let report = report(index as usize);
                self.apply_report(queue, &report, poll.began_tick);
                seat.held_by_other = self.host_queues[queue].plan_for(poll.consumer, &report);
                seat.rank = self.access().rank(queue, seat.borrowed);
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
        let visit = self.serve_built_in(poll)?;
        self.host_queues[visit.queue.slot()].begin_visit(id);
        poll.phase = Phase::Visiting;
        Some(visit)
    }

    /// Ends the visit with a verdict on the event that the host took.
    pub(super) fn decide(&mut self, id: PollId, poll: &mut Poll, event: &Candidate) -> Verdict {
        poll.mind_timeout(self.time.now_ms());
        let queue = poll.cursor.seat().queue;
        let verdict = match self.access().after_taking(id, poll) {
            Ok(queue) => self.judge(poll, queue, event),
            Err(reason) => {
                poll.cursor.close(reason);
                Verdict::Defer
            }
        };
        poll.end_visit(queue, event.size_bytes, verdict);
        verdict
    }

    fn found_empty(&mut self, poll: &mut Poll) {
        let seat = poll.cursor.seat();
        let queue =
            self.queues.find(seat.queue).inspect(|&queue| self.host_queues[queue].gave_nothing());
        let Some(queue) = queue.filter(|_| !seat.served) else {
            return poll.cursor.close(Reason::CaughtUp);
        };
        self.ready.end_waiting(queue, self.queues[queue].topic);
        self.queues[queue].vitals.head_moved();
        poll.cursor.close(self.host_queues[queue].why_empty());
    }

    fn judge(&mut self, poll: &mut Poll, queue: Slot, event: &Candidate) -> Verdict {
        let Candidate { event_id, failed_attempts: attempts, .. } = *event;
        if attempts > 0 {
            if self.config_of(queue).exhausted_after(attempts) == Some(Exhausted::Discard) {
                self.discarded_by_host(queue, event_id, attempts);
                poll.cursor.skip();
                return Verdict::Discard;
            }
            let failing = Failing { event_id, attempts };
            self.queues[queue].vitals.failed(failing, Storage::Host, self.time.now_ms());
        }
        let verdict = self.weigh(poll, *event, Storage::Host, false);
        if verdict == Verdict::Admit {
            self.host_queues[queue].admit(poll.consumer, self.time.now_ms());
        }
        verdict
    }

    #[cold]
    fn discarded_by_host(&mut self, queue: Slot, event_id: u64, attempts: u32) {
        self.counters.discarded += 1;
        self.queues[queue].vitals.settled([event_id]);
        let queue = self.queue_name_at(queue);
        self.notices.push(Notice::Discarded { queue, event_id, attempts });
    }
}
