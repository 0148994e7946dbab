//! Rules P2 and P6: one response, filled round after round over the consumer's queues.
//!
//! The cursor knows nothing of where events are kept. Both kinds of host go through it.

use super::Pace;
use super::budget::{Fit, Meter};
use super::order::Rank;
use crate::{Budget, QueueId, Reason, Summary, Verdict};

/// One queue's part in one poll.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seat {
    pub queue: QueueId,
    pub rank: Rank,
    /// Its position among the poll's host queues; `None` for a built-in queue.
    pub host_index: Option<u32>,
    /// Whether the host reported another consumer's events in flight.
    pub held_by_other: bool,
    /// Whether it is another consumer's, and only for one whose own queues are dry.
    pub borrowed: bool,
    pub served: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Cursor {
    /// This round's queues. Those that stay for the next round are gathered at the front.
    pub seats: Vec<Seat>,
    current: usize,
    staying: usize,
    meter: Meter,
    pub pace: Pace,
    one_per_region: bool,
    ended: bool,
    /// Whether one of the consumer's own queues was at its limit of events in flight.
    held_up: bool,
    /// Whether a queue had lag that the host is still making ready.
    awaits_host: bool,
    summary: Summary,
}

impl Cursor {
    pub fn with_room(seats: usize) -> Self {
        Self { seats: Vec::with_capacity(seats), ..Self::default() }
    }

    pub fn reset(&mut self, budget: &Budget, pace: Pace) {
        self.seats.clear();
        (self.current, self.staying) = (0, 0);
        self.meter = Meter::new(budget);
        self.pace = pace;
        self.one_per_region = budget.one_per_region;
        (self.ended, self.held_up, self.awaits_host) = (false, false, false);
        self.summary = Summary::default();
    }

    pub fn current(&self) -> Option<&Seat> {
        self.seats.get(self.current).filter(|_| !self.ended)
    }

    /// The current seat, which there must be.
    pub fn seat(&self) -> &Seat {
        &self.seats[self.current]
    }

    /// Whether the queues so far had no work for the consumer.
    pub fn is_dry(&self) -> bool {
        self.meter.events == 0 && !self.held_up
    }

    /// Judges the current queue's head, and moves on. A refusal closes only that queue.
    pub fn weigh(&mut self, size_bytes: u64, must_be_alone: bool) -> Verdict {
        match self.meter.fit(size_bytes, must_be_alone) {
            Fit::Yes => self.take(size_bytes),
            Fit::Alone => self.take_alone(size_bytes),
            Fit::Later => return self.refuse(Verdict::Defer, Reason::BudgetFull, size_bytes),
            Fit::Never => return self.refuse(Verdict::Blocked, Reason::Blocked, size_bytes),
        }
        Verdict::Admit
    }

    /// Whether the current queue is the first of a round that others can follow.
    pub fn begins_round(&self) -> bool {
        self.current == 0 && !self.one_per_region
    }

    /// The events and bytes that are left of the budget and the pace.
    pub fn room(&self) -> (usize, u64) {
        self.meter.room(self.pace)
    }

    /// The same for the first round, which the pace spares up to a point.
    pub fn room_in_first_round(&self) -> (usize, u64) {
        self.meter.room(self.pace.of_first_round())
    }

    /// Adds whole rounds to the response.
    pub fn take_rounds(&mut self, events: u32, bytes: u64) {
        self.seats.iter_mut().for_each(|seat| seat.served = true);
        self.meter.add(events, bytes);
        self.end_if_spent();
        self.end_if_paced();
    }

    /// The current queue gives no more in this poll.
    pub fn close(&mut self, reason: Reason) {
        self.note_hold_up(reason, self.seat().queue, self.seat().borrowed);
        self.move_on();
    }

    /// A queue gives nothing for this reason, whether it has a seat or not.
    pub fn note_hold_up(&mut self, reason: Reason, queue: QueueId, borrowed: bool) {
        self.awaits_host |= reason == Reason::NotReady;
        self.held_up |= reason == Reason::InFlightLimit && !borrowed;
        self.note(reason, (reason != Reason::CaughtUp).then_some(queue), 0);
    }

    /// The current queue's head was thrown away; its next one may do.
    pub fn skip(&mut self) {
        self.meter.step();
        self.end_if_spent();
    }

    /// Counts a refused event that the host sends all the same, and ends the response.
    pub fn force(&mut self, size_bytes: u64) {
        self.meter.add(1, size_bytes);
        self.ended = true;
    }

    pub fn note(&mut self, reason: Reason, queue: Option<QueueId>, needed_bytes: u64) {
        if reason > self.summary.reason {
            let summary = &mut self.summary;
            (summary.reason, summary.queue, summary.needed_bytes) = (reason, queue, needed_bytes);
        }
    }

    pub fn summary(&self, max_wait_ms: u64) -> Summary {
        let Meter { events, used_bytes: bytes, .. } = self.meter;
        let wait_ms = if events == 0 && self.awaits_host { max_wait_ms } else { 0 };
        Summary { events, bytes, oversized: self.meter.overrun(), wait_ms, ..self.summary }
    }

    /// The queues that a limit kept from their first turn.
    pub fn unserved(&self) -> impl Iterator<Item = QueueId> {
        self.seats[self.current..]
            .iter()
            .filter(|seat| !seat.served && !seat.borrowed)
            .map(|seat| seat.queue)
    }

    fn take(&mut self, size_bytes: u64) {
        self.meter.add(1, size_bytes);
        if self.one_per_region {
            self.close(Reason::CountLimit);
        } else {
            self.seats[self.current].served = true;
            if self.staying < self.current {
                self.seats[self.staying] = self.seats[self.current];
            }
            self.staying += 1;
            self.move_on();
        }
        if self.pace.ends_first_round(self.meter.events, self.meter.used_bytes)
            && self.current().is_some_and(|seat| !seat.served)
        {
            self.note(Reason::Paced, None, 0);
            self.ended = true;
        }
        self.end_if_spent();
    }

    #[cold]
    fn take_alone(&mut self, size_bytes: u64) {
        self.note(Reason::Alone, Some(self.seat().queue), 0);
        self.take(size_bytes);
        self.ended = true;
    }

    #[cold]
    fn refuse(&mut self, verdict: Verdict, reason: Reason, size_bytes: u64) -> Verdict {
        self.note(reason, Some(self.seat().queue), size_bytes);
        self.move_on();
        verdict
    }

    fn move_on(&mut self) {
        self.current += 1;
        if self.current == self.seats.len() {
            self.seats.truncate(self.staying);
            (self.current, self.staying) = (0, 0);
            self.end_if_paced();
        }
    }

    /// Between two rounds: another begins only if all of it is within the pace.
    fn end_if_paced(&mut self) {
        let (Meter { events, used_bytes, .. }, round) = (&self.meter, self.seats.len() as u64);
        if round > 0
            && (u64::from(*events) + round > self.pace.events || *used_bytes > self.pace.bytes)
        {
            self.note(Reason::Paced, None, 0);
            self.ended = true;
        }
    }

    fn end_if_spent(&mut self) {
        if let Some(reason) = self.meter.spent() {
            self.note(reason, None, 0);
            self.ended = true;
        }
    }
}
