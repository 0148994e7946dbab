//! Rules Q2 to Q4: how a delivery ends.

use weir::{Blocked, Config, ConsumerId, Exhausted, Failing, Ordering, QueueId, Token};

use super::{Entry, Model, Owed, Queue, State};
use crate::action::Settle;

/// What a consumer keeps of one delivery.
#[derive(Debug, Clone, Copy)]
pub struct Receipt {
    pub queue: QueueId,
    pub event_id: u64,
    pub size_bytes: u64,
    pub attempt: u32,
    pub delivery: u64,
    /// From a built-in queue, once the response is out.
    pub token: Option<Token>,
}

impl Model {
    /// Returns whether the receipt is still good for this.
    pub fn settle(&mut self, receipt: &Receipt, how: Settle) -> bool {
        let Some(queue) = self.find_queue(receipt.queue) else { return false };
        if self.given_back.contains(&receipt.delivery) {
            return false;
        }
        if self.queues[queue].is_built_in() && !matches!(how, Settle::Ack | Settle::Renew) {
            self.given_back.insert(receipt.delivery);
        }
        let entries = &self.queues[queue].entries;
        let acks = |entry: &Entry| how == Settle::Ack && entry.earlier.contains(&receipt.delivery);
        let Some(index) = entries.iter().position(|e| e.delivery == receipt.delivery || acks(e))
        else {
            return false;
        };
        let state = entries[index].state;
        if let (
            Settle::Ack | Settle::Nack | Settle::NackPartlyRead { .. } | Settle::Renew,
            State::Leased { holder, .. },
        ) = (how, state)
            && self.queues[queue].is_built_in()
            && entries[index].delivery == receipt.delivery
        {
            self.keep_alive(holder, self.queues[queue].topic, how != Settle::Renew);
        }
        match (how, state) {
            (_, State::Settled | State::InHand { .. }) => return false,
            (Settle::Ack, _) => {
                self.queues[queue].totals.acked += 1;
                self.queues[queue].pass_departure(index, true);
                self.queues[queue].settle(index, self.now_ms);
            }
            (Settle::NackPartlyRead { position }, State::Leased { .. })
                if position > self.queues[queue].entries[index].furthest_read =>
            {
                self.queues[queue].entries[index].furthest_read = position;
                self.hand_back(queue, index);
            }
            (Settle::Nack | Settle::NackPartlyRead { .. }, State::Leased { .. }) => {
                self.fail(queue, index, Some(0))
            }
            (Settle::HandBack, State::Leased { .. }) => self.hand_back(queue, index),
            (Settle::Resize { size_bytes }, State::Leased { holder, .. }) => {
                self.resize(queue, index, size_bytes, holder);
                self.hand_back(queue, index);
            }
            (Settle::Renew, State::Leased { holder, .. }) => {
                let known = self.consumers.iter_mut().flatten().find(|known| known.id == holder);
                if let Some(known) = known.filter(|_| self.queues[queue].is_built_in()) {
                    known.leased_ms = self.now_ms;
                }
                let until_ms = self.now_ms + self.config_at(queue).lease_ms;
                self.queues[queue].entries[index].state = State::Leased { holder, until_ms };
                self.queues[queue].entries[index].lease_began = self.moment();
            }
            _ => return false,
        }
        if !matches!(how, Settle::Ack | Settle::Renew) {
            self.restore_order(queue);
        }
        true
    }

    /// A leaver's events of built-in queues go back for free. The host's stay in flight.
    pub fn hand_back_all(&mut self, consumer: ConsumerId, of_topic: impl Fn(usize) -> bool) {
        self.take_back(self.held(consumer, of_topic), false);
    }

    /// Rule Q10.
    pub fn release(&mut self, consumer: ConsumerId, failed: bool) {
        self.end_graces(|_, _, grace| grace.old_owner == consumer);
        self.take_back(self.held(consumer, |_| true), failed);
    }

    fn take_back(&mut self, held: Vec<(usize, u64)>, failed: bool) {
        for &(queue, event_id) in &held {
            let index = self.queues[queue].find(event_id).unwrap();
            self.given_back.insert(self.queues[queue].entries[index].delivery);
            if failed { self.fail(queue, index, None) } else { self.hand_back(queue, index) }
        }
        held.into_iter().for_each(|(queue, _)| self.restore_order(queue));
    }

    /// The queues and ids of its built-in events, in the order of rule P5 and then of their leases.
    fn held(&self, consumer: ConsumerId, of_topic: impl Fn(usize) -> bool) -> Vec<(usize, u64)> {
        let mut held = Vec::new();
        for (at, queue) in self.queues.iter().enumerate() {
            for entry in &queue.entries {
                let State::Leased { holder, .. } = entry.state else { continue };
                if holder == consumer && queue.is_built_in() && of_topic(queue.topic) {
                    held.push((at, entry.lease_began, entry.event.id));
                }
            }
        }
        held.sort_by_key(|&(at, began, _)| (self.rank(&self.queues[at], false), began));
        held.into_iter().map(|(at, _, event_id)| (at, event_id)).collect()
    }

    pub fn discard(&mut self, queue: usize, index: usize) {
        let queue = &mut self.queues[queue];
        let (event_id, attempts) = (queue.entries[index].event.id, queue.entries[index].failures);
        self.owed.push(Owed::Discarded { queue: queue.id, event_id, attempts });
        self.counters.discarded += 1;
        queue.totals.discarded += 1;
        queue.pass_departure(index, false);
        queue.settle(index, self.now_ms);
    }

    pub(super) fn end_leases(&mut self) {
        for queue in 0..self.queues.len() {
            while let Some(index) = self.next_lease_to_end(queue) {
                self.fail(queue, index, Some(self.config_at(queue).lease_ms));
                self.restore_order(queue);
            }
        }
    }

    /// Of those that are over, the one that ended first. In a strict topic, the first in the queue.
    fn next_lease_to_end(&self, queue: usize) -> Option<usize> {
        let is_strict = self.config_at(queue).ordering == Ordering::Strict;
        let over = self.queues[queue].entries.iter().enumerate().filter_map(|(index, entry)| {
            let State::Leased { until_ms, .. } = entry.state else { return None };
            let order = (!is_strict).then_some((until_ms, entry.lease_began));
            (until_ms <= self.now_ms).then_some((order, index))
        });
        over.min().map(|(_, index)| index)
    }

    pub(super) fn leave_unserved(&mut self, queue: usize) {
        let moment = self.moment();
        self.queues[queue].waiting_since.get_or_insert(moment);
    }

    fn hand_back(&mut self, queue: usize, index: usize) {
        self.queues[queue].entries[index].state = State::READY;
        self.counters.deferrals += 1;
        self.leave_unserved(queue);
    }

    fn resize(&mut self, queue: usize, index: usize, size_bytes: u64, holder: ConsumerId) {
        let holder = self.find_consumer(holder).and_then(|holder| self.consumers[holder]);
        let queue = &mut self.queues[queue];
        queue.entries[index].event.size_bytes = size_bytes;
        queue.entries[index].furthest_read = 0;
        if queue.is_built_in() && size_bytes > holder.unwrap().hard_limit_bytes {
            queue.refused = Some(Blocked { event_id: queue.entries[index].event.id, size_bytes });
        }
    }

    /// `waited_ms` is the length of a lease that has ended, and `None` if there is to be no backoff.
    fn fail(&mut self, at: usize, index: usize, waited_ms: Option<u64>) {
        let (queue, built_in) = (self.queues[at].id, self.queues[at].is_built_in());
        let config = self.config_at(at);
        let entry = &mut self.queues[at].entries[index];
        entry.failures += 1;
        if let State::Leased { holder, .. } = entry.state {
            entry.failed_by = Some(holder);
        }
        if !built_in {
            return entry.state = State::READY;
        }
        self.counters.failures += 1;
        let (event_id, attempts) = (entry.event.id, entry.failures);
        self.queues[at].note_failure(Failing { event_id, attempts }, self.now_ms);
        let Queue { entries, frontier, held_frontier, .. } = &mut self.queues[at];
        if config.max_attempts.is_none_or(|most| attempts < most) {
            let grown_ms = (50 << attempts.min(10)).min(30_000);
            let backoff_ms = waited_ms.map_or(0, |waited_ms| match config.backoff_ms {
                Config::GROWING_BACKOFF if waited_ms >= grown_ms => 0,
                Config::GROWING_BACKOFF => grown_ms,
                given_ms => given_ms,
            });
            entries[index].state = State::Ready { from_ms: self.now_ms + backoff_ms };
            self.queues[at].pass_failure(index, config.pass_after);
        } else if config.exhausted == Exhausted::Discard {
            held_frontier.get_or_insert(*frontier);
            self.discard(at, index);
        } else {
            entries[index].state = State::Parked;
            self.queues[at].pass_departure(index, false);
            self.counters.parked += 1;
            self.owed.push(Owed::Parked { queue, event_id, attempts });
        }
    }
}
