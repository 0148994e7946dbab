//! Rules P2 and P6: one response, filled round after round over the consumer's queues.
//!
//! The cursor knows nothing of where events are kept. Both kinds of host go through it.

use super::Pace;
use super::budget::{Fit, Meter};
use super::order::Rank;
use super::shares::{Round, Shares};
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
    pub seats: Vec<Seat>,
    /// That of all seats, or of the topic whose turn it is.
    pub(super) round: Round,
    pub shares: Shares,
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
        self.round = Round::default();
        self.shares.clear();
        self.meter = Meter::new(budget);
        self.pace = pace;
        self.one_per_region = budget.one_per_region;
        (self.ended, self.held_up, self.awaits_host) = (false, false, false);
        self.summary = Summary::default();
    }

    pub fn add(&mut self, seat: Seat) {
        self.seats.push(seat);
        self.round.end += 1;
    }

    pub fn current(&self) -> Option<&Seat> {
        (self.round.current < self.round.end && !self.ended).then(|| self.seat())
    }

    /// The seats of the round under way.
    pub fn in_round(&self) -> &[Seat] {
        &self.seats[self.round.start..self.round.end]
    }

    /// The current seat, which there must be.
    pub fn seat(&self) -> &Seat {
        &self.seats[self.round.current]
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
        self.round.current == self.round.start && !self.one_per_region && self.shares.is_last()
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
        self.seats[self.round.start..self.round.end].iter_mut().for_each(|seat| seat.served = true);
        self.meter.add(events, bytes);
        self.end_if_spent();
        self.end_step(events, false);
    }

    /// The current queue gives no more in this poll.
    pub fn close(&mut self, reason: Reason) {
        self.note_hold_up(reason, self.seat().queue, self.seat().borrowed);
        self.move_on(0, reason >= Reason::Paced);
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
    pub fn for_each_unserved(&self, mut each: impl FnMut(QueueId)) {
        let mut in_round = |round: Round| {
            let seats = self.seats[round.current..round.end].iter();
            seats.filter(|seat| !seat.served && !seat.borrowed).for_each(|seat| each(seat.queue));
        };
        in_round(self.round);
        if self.shares.are_in_use() {
            self.shares.waiting().for_each(in_round);
        }
    }

    fn take(&mut self, size_bytes: u64) {
        self.meter.add(1, size_bytes);
        if self.one_per_region {
            self.note(Reason::CountLimit, Some(self.seat().queue), 0);
        } else {
            let Round { current, staying, .. } = self.round;
            self.seats[current].served = true;
            if staying < current {
                self.seats[staying] = self.seats[current];
            }
            self.round.staying += 1;
        }
        self.move_on(1, self.one_per_region);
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
        self.move_on(0, reason >= Reason::Paced);
        verdict
    }

    /// The current queue has given so many events. It `is_cut_short` if a limit has closed it.
    fn move_on(&mut self, events: u32, is_cut_short: bool) {
        let round = &mut self.round;
        round.current += 1;
        if round.current == round.end {
            (round.end, round.current, round.staying) = (round.staying, round.start, round.start);
        }
        self.end_step(events, is_cut_short);
    }

    /// Another round begins only if all of it is within the pace. Several topics have no common
    /// rounds, so there the pace is asked before each queue's further events.
    fn end_step(&mut self, events: u32, is_cut_short: bool) {
        if self.shares.are_in_use() {
            self.round = self.shares.pass(self.round, events.into(), is_cut_short);
            self.end_if_paced(self.current().is_some_and(|seat| seat.served).into());
        } else if self.round.current == 0 {
            self.end_if_paced(self.round.end as u64);
        }
    }

    fn end_if_paced(&mut self, next_events: u64) {
        let Meter { events, used_bytes, .. } = self.meter;
        if next_events > 0
            && (u64::from(events) + next_events > self.pace.events || used_bytes > self.pace.bytes)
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
