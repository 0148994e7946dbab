//! Ending the deliveries of built-in queues: acks, nacks, hand-backs and leases that run out.

use super::{Group, Queue};
use crate::collections::Slot;
use crate::deadlines::Deadlines;
use crate::queue::{Fate, Place, Queues, Released, ack_by_leases};
use crate::{Blocked, Config, Event, Failing, Notice, Outcome, Result, Storage, Token};

impl Group {
    /// The consumer is done with the event. An ack after the end of the lease counts until the event
    /// is delivered again. One after a nack or hand-back is stale.
    pub fn ack(&mut self, token: Token, now_ms: u64) -> Outcome {
        self.tick(now_ms);
        self.ack_run(token, 1, &mut None)
            .map_or(Outcome::Stale, |(released, _)| self.accept(released))
    }

    /// As [`ack`](Self::ack) for each token, and much faster for those of one response in their
    /// order. Tells `stale` the index of each that changed nothing, and returns how many did.
    pub fn ack_all(&mut self, tokens: &[Token], now_ms: u64, stale: impl FnMut(usize)) -> usize {
        self.tick(now_ms);
        let mut heard = None;
        let ack = |first, most| {
            let (released, run) = self.ack_run(first, most, &mut heard)?;
            self.record(released);
            Some(run)
        };
        ack_by_leases(tokens, ack, stale)
    }

    /// The consumer failed on the event, which uses up one attempt.
    pub fn nack(&mut self, token: Token, now_ms: u64) -> Outcome {
        self.nack_partly_read(token, 0, now_ms)
    }

    /// As [`nack`](Self::nack), for an event that comes in parts, which the consumer has read only up
    /// to this position, in any unit. If no earlier such nack had come as far, the event keeps its
    /// attempts and does not wait. [`hand_back_resized`](Self::hand_back_resized) starts that afresh.
    pub fn nack_partly_read(&mut self, token: Token, position: u64, now_ms: u64) -> Outcome {
        self.nack_by(token, now_ms, |queues, place, config, time| {
            queues.nack(place, position, config, time)
        })
    }

    /// As [`nack`](Self::nack), and the event waits this long in place of its backoff. The delay is
    /// rounded up to two significant digits.
    pub fn nack_with_delay(&mut self, token: Token, delay_ms: u64, now_ms: u64) -> Outcome {
        self.nack_by(token, now_ms, |queues, place, config, time| {
            queues.fail_with_delay(place, delay_ms, config, time)
        })
    }

    /// As [`nack`](Self::nack), for an event that can never succeed: it is parked or discarded at
    /// once, as the setting `exhausted` says.
    pub fn reject(&mut self, token: Token, now_ms: u64) -> Outcome {
        self.nack_by(token, now_ms, Queues::reject)
    }

    /// The event never reached the consumer. It keeps its place and its attempts.
    pub fn hand_back(&mut self, token: Token, now_ms: u64) -> Outcome {
        let released = self
            .given_back(token, now_ms)
            .map(|place| self.built_in.hand_back(place, None, &mut self.time));
        self.outcome(released)
    }

    /// As [`hand_back`](Self::hand_back), for an event whose size turned out to be another.
    ///
    /// # Errors
    /// The size is past the limit.
    pub fn hand_back_resized(
        &mut self,
        token: Token,
        size_bytes: u64,
        now_ms: u64,
    ) -> Result<Outcome> {
        Event::check_size(size_bytes)?;
        let Some(place) = self.given_back(token, now_ms) else { return Ok(Outcome::Stale) };
        let released = self.built_in.hand_back(place, Some(size_bytes), &mut self.time);
        if released.holder.is_some_and(|c| size_bytes > self.consumers[c].hard_limit_bytes) {
            self.refuse(released.queue, Blocked { event_id: released.event_id, size_bytes });
        }
        Ok(self.accept(released))
    }

    /// Starts the event's lease again.
    pub fn renew(&mut self, token: Token, now_ms: u64) -> Outcome {
        self.tick(now_ms);
        let Some(place) = self.built_in.find_leased(token) else { return Outcome::Stale };
        let config = self.settings.of(self.topic_of(place));
        if let Some(holder) = self.built_in.renew(place, config, &mut self.time) {
            self.consumers[holder].leased_ms = self.time.now_ms();
            // A sign of life, and no answer: a host may renew on behalf of one that never acks.
            self.heard_from(holder, self.topic_of(place));
        }
        let queue = self.queues.id(self.built_in.queue_of(place));
        let event_id = self.built_in.event_ids(place).next();
        event_id.map_or(Outcome::Stale, |event_id| Outcome::Accepted { queue, event_id })
    }

    pub(super) fn expire_hold(&mut self, hold: Slot) {
        let queue = self.built_in.queue_of_hold(hold);
        let config = self.settings.of(self.queues[queue].topic);
        let Some(released) = self.built_in.expire(hold, config, &mut self.time) else { return };
        let holder = released.holder.map(|holder| &mut self.consumers[holder]);
        if let Some(unanswered) = holder.and_then(|holder| holder.unanswered.as_mut()) {
            unanswered.saw_lease_end(config.lease_ms, self.time.now_ms());
        }
        released.holder.into_iter().for_each(|holder| self.bar_if_stuck(holder, queue));
        self.record(released);
        self.restore_order(queue);
    }

    pub(super) fn restore_order(&mut self, queue: Slot) {
        let config = self.settings.of(self.queues[queue].topic);
        for released in self.built_in.restore_order(queue, config, &mut self.time) {
            self.counters.deferrals += 1;
            released.holder.into_iter().for_each(|holder| self.note_if_idle(holder));
        }
    }

    pub(super) fn topic_of(&self, place: Place) -> Slot {
        self.queues[self.built_in.queue_of(place)].topic
    }

    /// Passes the end of a delivery on to all that it concerns.
    #[inline]
    pub(super) fn record(&mut self, released: Released) {
        if let Some(holder) = released.holder {
            self.note_if_idle(holder);
        }
        match released.fate {
            Fate::Acked => self.observe_work(released.queue),
            _ => self.record_setback(released),
        }
    }

    fn nack_by(
        &mut self,
        token: Token,
        now_ms: u64,
        fail: impl FnOnce(&mut Queues, Place, &Config, &mut Deadlines) -> Released,
    ) -> Outcome {
        self.tick(now_ms);
        let released = self.built_in.give_back(token).map(|place| {
            let config = self.settings.of(self.topic_of(place));
            let released = fail(&mut self.built_in, place, config, &mut self.time);
            if let Some(holder) = released.holder {
                self.answered(holder, self.queues[released.queue].topic);
            }
            released
        });
        self.outcome(released)
    }

    fn record_setback(&mut self, released: Released) {
        let Released { fate, queue, event_id, failed_attempts: attempts, holder } = released;
        if fate == Fate::HandedBack {
            holder.into_iter().for_each(|holder| self.consumers[holder].unanswered = None);
            return self.deferred(queue);
        } else if fate == Fate::Overtaken {
            self.counters.deferrals += 1;
            return self.observe_work(queue);
        }
        self.counters.failures += u64::from(holder.is_some());
        if fate == Fate::Discarded {
            self.counters.discarded += 1;
            self.queues[queue].vitals.settled([event_id]);
            self.observe_work(queue);
            let queue = self.queue_name_at(queue);
            return self.notices.push_discard(Notice::Discarded { queue, event_id, attempts });
        }
        let failing = Failing { event_id, attempts };
        self.queues[queue].vitals.failed(failing, Storage::BuiltIn, self.time.now_ms());
        if fate == Fate::Parked {
            self.counters.parked += 1;
            let queue = self.queue_name_at(queue);
            self.notices.push(Notice::Parked { queue, event_id, attempts });
        }
    }

    #[inline]
    pub(super) fn observe_work(&mut self, queue: Slot) {
        self.queues[queue].vitals.observe(self.built_in.has_work(queue), self.time.now_ms());
    }

    fn outcome(&mut self, released: Option<Released>) -> Outcome {
        released.map_or(Outcome::Stale, |released| self.accept(released))
    }

    #[inline]
    fn accept(&mut self, released: Released) -> Outcome {
        self.record(released);
        if released.fate != Fate::Acked {
            self.restore_order(released.queue);
        }
        Outcome::Accepted { queue: self.queues.id(released.queue), event_id: released.event_id }
    }

    fn given_back(&mut self, token: Token, now_ms: u64) -> Option<Place> {
        self.tick(now_ms);
        self.built_in.give_back(token)
    }

    /// Acks up to `most` tokens that count up from the first, and says how many; `None` if it is stale.
    /// `heard` is the holder and topic of the call's last run, which need not be noted again.
    #[inline]
    fn ack_run(
        &mut self,
        first: Token,
        most: usize,
        heard: &mut Option<(Slot, Slot)>,
    ) -> Option<(Released, usize)> {
        let latest = self.built_in.find_run(first, most);
        let place = latest.or_else(|| self.built_in.find_earlier(first))?;
        let Queue { topic, ref mut vitals, .. } = self.queues[self.built_in.queue_of(place)];
        vitals.settled(self.built_in.event_ids(place));
        let released = self.built_in.settle(place, Fate::Acked, &mut self.time);
        if let Some(holder) = latest.and(released.holder)
            && heard.replace((holder, topic)) != Some((holder, topic))
        {
            self.answered(holder, topic);
        }
        Some((released, place.len() as usize))
    }
}
