//! Rules P2 and P6: one response, filled round after round over the consumer's queues.
//!
//! The cursor knows nothing of where events are kept. Both kinds of host go through it.

use std::collections::VecDeque;

use super::budget::{Fit, Meter};
use crate::{Budget, QueueId, Reason, Summary, Verdict};

/// One queue's part in one poll.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seat {
    pub queue: QueueId,
    pub rank: (u64, u64),
    /// Its position among the poll's host queues; `None` for a built-in queue.
    pub host_index: Option<u32>,
    /// Whether the host reported another consumer's events in flight.
    pub held_by_other: bool,
    pub served: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Cursor {
    /// The queues that may still give an event; the first is the one being visited.
    pub seats: VecDeque<Seat>,
    meter: Meter,
    one_per_region: bool,
    ended: bool,
    summary: Summary,
}

impl Cursor {
    #[inline]
    pub fn reset(&mut self, budget: &Budget) {
        self.seats.clear();
        self.meter = Meter::new(budget);
        self.one_per_region = budget.one_per_region;
        self.ended = false;
        self.summary = Summary::default();
    }

    #[inline]
    pub fn current(&self) -> Option<Seat> {
        self.seats.front().copied().filter(|_| !self.ended)
    }

    /// Judges the current queue's head, and moves on. A refusal closes only that queue.
    #[inline]
    pub fn weigh(&mut self, size_bytes: u64, must_be_alone: bool) -> Verdict {
        let (verdict, reason) = match self.meter.fit(size_bytes, must_be_alone) {
            Fit::Yes => {
                self.take(size_bytes);
                return Verdict::Admit;
            }
            Fit::Alone => {
                self.note(Reason::Alone, self.current().map(|seat| seat.queue), 0);
                self.take(size_bytes);
                self.ended = true;
                return Verdict::Admit;
            }
            Fit::Later => (Verdict::Defer, Reason::BudgetFull),
            Fit::Never => (Verdict::Blocked, Reason::Blocked),
        };
        let queue = self.seats.pop_front().map(|seat| seat.queue);
        self.note(reason, queue, size_bytes);
        verdict
    }

    /// The current queue gives no more in this poll.
    #[inline]
    pub fn close(&mut self, reason: Reason) {
        let queue = self.seats.pop_front().map(|seat| seat.queue);
        self.summary.more_soon |= reason == Reason::NotReady;
        self.note(reason, queue.filter(|_| reason != Reason::CaughtUp), 0);
    }

    /// The current queue's head was thrown away; its next one may do.
    pub fn skip(&mut self) {
        self.meter.step();
        self.end_if_spent();
    }

    /// Counts a refused event that the host sends all the same, and ends the response.
    pub fn force(&mut self, size_bytes: u64) {
        self.meter.add(size_bytes);
        self.ended = true;
    }

    #[inline]
    pub fn note(&mut self, reason: Reason, queue: Option<QueueId>, needed_bytes: u64) {
        if reason > self.summary.reason {
            self.summary = Summary { reason, queue, needed_bytes, ..self.summary };
        }
    }

    #[inline]
    pub fn summary(&self) -> Summary {
        let Meter { events, used_bytes: bytes, .. } = self.meter;
        Summary { events, bytes, oversized: self.meter.overrun(), ..self.summary }
    }

    /// The queues that a limit kept from their first turn.
    #[inline]
    pub fn unserved(&self) -> impl Iterator<Item = QueueId> {
        self.seats.iter().filter(|seat| !seat.served).map(|seat| seat.queue)
    }

    #[inline]
    fn take(&mut self, size_bytes: u64) {
        self.meter.add(size_bytes);
        if self.one_per_region {
            self.close(Reason::CountLimit);
        } else if let Some(seat) = self.seats.pop_front() {
            self.seats.push_back(Seat { served: true, ..seat });
        }
        self.end_if_spent();
    }

    #[inline]
    fn end_if_spent(&mut self) {
        if let Some(reason) = self.meter.spent() {
            self.note(reason, None, 0);
            self.ended = true;
        }
    }
}
