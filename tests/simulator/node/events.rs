//! Writers, consumers and operators acting on events.

use weir::{Backlog, ErrorCode, Event, Health, LossCause, Outcome, Report, Token};

use super::Node;
use crate::action::{Pick, Settle, Spot};
use crate::model::{Loss, Owed, Queue, Receipt, State};

/// One event in this many fails whoever processes it.
const POISON_EVERY: u64 = 13;
/// The host reports its built-in queues from this Region on.
const FIRST_BUFFER: usize = 3;

impl Node {
    pub fn stop_writers(&mut self) {
        for at in 0..self.model.queues.len() {
            if self.model.queues[at].active {
                self.set_unoffered_at(at, Some(0));
            }
        }
        self.check();
    }

    pub fn is_drained(&mut self) -> bool {
        (0..self.model.queues.len()).for_each(|at| self.report_at(at));
        self.check();
        self.model.queues.iter().all(|queue| {
            let health = self.group.queue_status(queue.id, 0).unwrap().health;
            let settled = queue.totals.acked + queue.totals.discarded;
            matches!(health, Health::CaughtUp | Health::Inactive) && settled == queue.totals.offered
        })
    }

    pub(super) fn new_event(
        &mut self,
        size_bytes: u64,
        entries: u64,
        age_ms: Option<u64>,
    ) -> Event {
        self.events_made += 1;
        let timestamp_ms = age_ms.map_or(0, |age_ms| self.clock_ms.saturating_sub(age_ms));
        Event { id: self.events_made, size_bytes, entries, timestamp_ms }
    }

    pub(super) fn offer(&mut self, queue: Pick, events: &[Event], spot: Spot) {
        let Some(at) = self.pick(queue, |queue| queue.active) else { return };
        let queue = &self.model.queues[at];
        let id = queue.id;
        let fits = queue.unsettled().count() + events.len()
            <= self.model.config_at(at).queue_capacity as usize;
        if queue.is_built_in() {
            let result = match spot {
                Spot::Next => self.group.offer_next(id, events[0], self.clock_ms),
                Spot::First => self.group.offer_first(id, events[0], self.clock_ms),
                Spot::Last => self.group.offer(id, events, self.clock_ms),
            };
            assert_eq!(result.err().map(|e| e.code()), (!fits).then_some(ErrorCode::QueueFull));
            if fits {
                self.model.advance(self.clock_ms);
            }
        }
        if fits {
            let (queue, now_ms) = (&mut self.model.queues[at], self.model.now_ms);
            for &event in events {
                let timestamp_ms =
                    if event.timestamp_ms == 0 { now_ms } else { event.timestamp_ms };
                let index = match spot {
                    Spot::First => 0,
                    Spot::Next => queue.entries.iter().take_while(|e| e.delivery != 0).count(),
                    Spot::Last => queue.entries.len(),
                };
                queue.insert(index, Event { timestamp_ms, ..event });
            }
            queue.look_for_work(now_ms);
        }
    }

    pub(super) fn set_unoffered(&mut self, queue: Pick, entries: Option<u64>) {
        if let Some(at) = self.pick(queue, |queue| queue.active) {
            self.set_unoffered_at(at, entries);
        }
    }

    pub(super) fn report(&mut self, queue: Pick) {
        if let Some(at) =
            self.pick(queue, |queue| !queue.is_built_in() || queue.lingering.is_some())
        {
            self.report_at(at);
        }
    }

    pub(super) fn seek(&mut self, queue: Pick) {
        let Some(at) = self.pick(queue, |_| true) else { return };
        self.group.seek(self.model.queues[at].id).unwrap();
        self.model.queues[at].empty();
    }

    pub(super) fn lose(&mut self, queue: Pick, cause: LossCause, entries: Option<u64>) {
        let Some(at) = self.pick(queue, |_| true) else { return };
        let Queue { id: queue, topic, .. } = self.model.queues[at];
        self.group.report_loss(queue, cause, entries).unwrap();
        if entries != Some(0) {
            let topic = self.model.topics[topic].unwrap().id;
            self.model.losses.push(Loss { topic, queue, cause, entries });
            self.model.owed.push(Owed::Lost { queue, cause, entries });
        }
    }

    pub(super) fn unpark(&mut self, queue: Pick, event: Pick, discard: bool) {
        let Some(at) = self.pick(queue, |queue| queue.counts().parked > 0) else { return };
        let Queue { id, ref entries, .. } = self.model.queues[at];
        let parked = self.group.parked(id).unwrap();
        let expected = entries.iter().filter(|entry| entry.state == State::Parked);
        let expected = expected.map(|entry| (entry.event, entry.failures));
        assert!(parked.iter().map(|parked| (parked.event, parked.attempts)).eq(expected));

        let event_id = parked[event.among(parked.len()).unwrap()].event.id;
        let call = if discard { weir::Group::discard } else { weir::Group::retry };
        self.timed(|group, now_ms| call(group, id, event_id, now_ms)).unwrap();
        let index = self.model.queues[at].find(event_id).unwrap();
        if discard {
            self.model.discard(at, index);
        } else {
            let entry = &mut self.model.queues[at].entries[index];
            (entry.state, entry.failures) = (State::READY, 0);
            self.model.queues[at].forgive(event_id);
            self.model.restore_order(at);
        }
    }

    pub(super) fn settle(&mut self, receipt: Pick, how: Settle, keep: bool) {
        let Some(index) = receipt.among(self.receipts.len()) else { return };
        let receipt = if keep { self.receipts[index] } else { self.receipts.swap_remove(index) };
        let how = match how {
            Settle::Process if receipt.event_id % POISON_EVERY == 0 => Settle::Nack,
            Settle::Process => Settle::Ack,
            Settle::NackPartlyRead { .. } if receipt.token.is_none() => Settle::Nack,
            other => other,
        };
        let Some(token) = receipt.token else { return self.settle_hosts(&receipt, how) };
        let outcome = self.timed(|group, now_ms| match how {
            Settle::Ack | Settle::Process => group.ack(token, now_ms),
            Settle::Nack => group.nack(token, now_ms),
            Settle::NackPartlyRead { position } => group.nack_partly_read(token, position, now_ms),
            Settle::HandBack => group.hand_back(token, now_ms),
            Settle::Renew => group.renew(token, now_ms),
            Settle::Resize { size_bytes } => {
                group.hand_back_resized(token, size_bytes, now_ms).unwrap()
            }
        });
        let accepted = Outcome::Accepted { queue: receipt.queue, event_id: receipt.event_id };
        let expected = if self.model.settle(&receipt, how) { accepted } else { Outcome::Stale };
        assert_eq!(outcome, expected, "Q2");
    }

    pub(super) fn ack_all(&mut self, first: Pick, count: usize) {
        let Some(first) = first.among(self.receipts.len()) else { return };
        let batch = self.receipts.iter().cycle().skip(first).take(count);
        let (batch, tokens): (Vec<Receipt>, Vec<Token>) =
            batch.filter_map(|&receipt| Some((receipt, receipt.token?))).unzip();
        let mut stale = Vec::new();
        let accepted =
            self.timed(|group, now_ms| group.ack_all(&tokens, now_ms, |at| stale.push(at)));
        let expected = (0..batch.len()).filter(|&at| !self.model.settle(&batch[at], Settle::Ack));
        assert_eq!(stale, expected.collect::<Vec<usize>>(), "Q2");
        assert_eq!(accepted + stale.len(), tokens.len());
    }

    /// The host settles its own event, and tells Weir what concerns it.
    pub(super) fn settle_hosts(&mut self, receipt: &Receipt, how: Settle) {
        if self.model.settle(receipt, how) {
            match how {
                Settle::Ack => self.group.committed(receipt.queue, receipt.event_id).unwrap(),
                Settle::HandBack | Settle::Resize { .. } => {
                    self.group.handed_back(receipt.queue).unwrap();
                }
                _ => {}
            }
        }
    }

    fn set_unoffered_at(&mut self, at: usize, entries: Option<u64>) {
        let id = self.model.queues[at].id;
        if self.model.queues[at].is_built_in() && self.model.queues[at].region >= FIRST_BUFFER {
            return self.report_buffer(at, entries);
        } else if self.model.queues[at].is_built_in() {
            self.timed(|group, now_ms| group.set_unoffered(id, entries, now_ms)).unwrap();
        }
        self.model.queues[at].unoffered = entries;
        self.model.queues[at].look_for_work(self.model.now_ms);
    }

    fn report_buffer(&mut self, at: usize, unoffered: Option<u64>) {
        let (id, lingering) = (self.model.queues[at].id, self.model.queues[at].offered_entries());
        let backlog = Backlog { lingering, pending: unoffered.unwrap_or(0), ..Backlog::default() };
        let report = Report { backlog, lag_unknown: unoffered.is_none(), holder: None };
        self.timed(|group, now_ms| group.report(id, &report, now_ms)).unwrap();
        let queue = &mut self.model.queues[at];
        (queue.unoffered, queue.lingering) = (unoffered, Some(lingering));
        if queue.active && unoffered.is_some() {
            queue.look_for_work(self.model.now_ms);
        }
    }

    pub(super) fn report_at(&mut self, at: usize) {
        let queue = &self.model.queues[at];
        if queue.lingering.is_some() {
            self.report_buffer(at, queue.unoffered.or(Some(0)));
        } else if !queue.is_built_in() {
            let (id, report) = (queue.id, queue.report());
            self.timed(|group, now_ms| group.report(id, &report, now_ms)).unwrap();
            self.model.queues[at].take_report(&report, u64::MAX, self.model.now_ms);
        }
    }

    pub(super) fn pick(&self, pick: Pick, wanted: impl Fn(&Queue) -> bool) -> Option<usize> {
        let found = || (0..self.model.queues.len()).filter(|&at| wanted(&self.model.queues[at]));
        found().nth(pick.among(found().count())?)
    }
}
