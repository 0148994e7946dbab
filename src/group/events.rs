//! Offering events to built-in queues, and settling their deliveries.

use super::{Group, Queue};
use crate::collections::{Key, Slot};
use crate::lag::Vitals;
use crate::queue::{Fate, Place, Released, leading_rounds};
use crate::{
    Blocked, Error, Event, Failing, Notice, Outcome, Parked, QueueId, Result, Storage, Token,
    memory,
};

impl Group {
    /// Appends events to a built-in queue: all of them, or none.
    ///
    /// # Errors
    /// The queue is unknown, inactive, the host's own, or too full; or an event is past a limit.
    pub fn offer(&mut self, queue: QueueId, events: &[Event], now_ms: u64) -> Result<()> {
        let queue = self.check_offer(queue, events, false)?;
        self.tick(now_ms);
        self.built_in.push_back(queue, events, self.time.now_ms());
        self.work_changed(queue);
        Ok(())
    }

    /// Puts an event before all unsettled ones, for the continuation of one that was just acked.
    ///
    /// # Errors
    /// As for [`offer`](Self::offer).
    pub fn offer_first(&mut self, queue: QueueId, event: Event, now_ms: u64) -> Result<()> {
        let queue = self.check_offer(queue, &[event], true)?;
        self.tick(now_ms);
        self.built_in.push_front(queue, event, self.time.now_ms());
        self.work_changed(queue);
        Ok(())
    }

    /// Puts an event before the first that was never delivered, for the continuation of one that is
    /// still in flight. If that one comes back, it is delivered before its continuation.
    ///
    /// # Errors
    /// As for [`offer`](Self::offer).
    pub fn offer_next(&mut self, queue: QueueId, event: Event, now_ms: u64) -> Result<()> {
        let queue = self.check_offer(queue, &[event], true)?;
        // A block in the middle may have to grow, which no spare buffer helps with.
        memory::check_for_backlog(0)?;
        self.tick(now_ms);
        self.built_in.push_next(queue, event, self.time.now_ms());
        self.work_changed(queue);
        Ok(())
    }

    /// Says how many entries the host has yet to offer, or `None` if it cannot know. They count in
    /// the queue's lag. At first there are none.
    ///
    /// # Errors
    /// The queue is unknown, inactive or the host's own.
    pub fn set_unoffered(
        &mut self,
        queue: QueueId,
        entries: Option<u64>,
        now_ms: u64,
    ) -> Result<()> {
        let queue = self.active_built_in(queue)?;
        self.tick(now_ms);
        self.built_in.set_unoffered(queue, entries);
        self.work_changed(queue);
        Ok(())
    }

    /// The consumer is done with the event. An ack after the end of the lease counts until the event
    /// is delivered again. One after a nack or hand-back is stale.
    pub fn ack(&mut self, token: Token, now_ms: u64) -> Outcome {
        self.tick(now_ms);
        let released = self.ack_run(token, 1, &mut None).map(|(released, _)| released);
        self.outcome(released)
    }

    /// As [`ack`](Self::ack) for each token, and much faster for those of one response in their
    /// order. Tells `stale` the index of each that changed nothing, and returns how many did.
    pub fn ack_all(
        &mut self,
        tokens: &[Token],
        now_ms: u64,
        mut stale: impl FnMut(usize),
    ) -> usize {
        self.tick(now_ms);
        let (mut start, mut accepted, mut heard, mut missed) = (0, 0, None, Vec::new());
        while start < tokens.len() {
            let (width, rounds) = leading_rounds(&tokens[start..]);
            for first in start..start + width {
                let mut round = 0;
                while round < rounds {
                    let index = first + round * width;
                    let Some((released, run)) =
                        self.ack_run(tokens[index], rounds - round, &mut heard)
                    else {
                        missed.push(index);
                        round += 1;
                        continue;
                    };
                    self.record(released);
                    round += run;
                    accepted += run;
                }
            }
            missed.sort_unstable();
            missed.drain(..).for_each(&mut stale);
            start += width * rounds;
        }
        accepted
    }

    /// The consumer failed on the event, which uses up one attempt.
    pub fn nack(&mut self, token: Token, now_ms: u64) -> Outcome {
        self.nack_partly_read(token, 0, now_ms)
    }

    /// As [`nack`](Self::nack), for an event that comes in parts, which the consumer has read only up
    /// to this position, in any unit. If no earlier such nack had come as far, the event keeps its
    /// attempts and does not wait. [`hand_back_resized`](Self::hand_back_resized) starts that afresh.
    pub fn nack_partly_read(&mut self, token: Token, position: u64, now_ms: u64) -> Outcome {
        let released = self.given_back(token, now_ms).map(|place| {
            let config = self.settings.of(self.topic_of(place));
            let released = self.built_in.nack(place, position, config, &mut self.time);
            if let Some(holder) = released.holder {
                self.answered(holder, self.queues[released.queue].topic);
            }
            released
        });
        self.outcome(released)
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
        Ok(self.outcome(Some(released)))
    }

    /// Starts the event's lease again.
    pub fn renew(&mut self, token: Token, now_ms: u64) -> Outcome {
        self.tick(now_ms);
        let Some(place) = self.built_in.find_leased(token) else { return Outcome::Stale };
        let config = self.settings.of(self.topic_of(place));
        if let Some(holder) = self.built_in.renew(place, config, &mut self.time) {
            // A sign of life, and no answer: a host may renew on behalf of one that never acks.
            self.heard_from(holder, self.topic_of(place));
        }
        let queue = self.queues.id(self.built_in.queue_of(place));
        let event_id = self.built_in.event_ids(place).next();
        event_id.map_or(Outcome::Stale, |event_id| Outcome::Accepted { queue, event_id })
    }

    /// The host has moved to another position. A built-in queue is emptied, its tokens go stale and
    /// its frontier is forgotten. Of a host's queue, Weir forgets any blocked or failing event.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn seek(&mut self, queue: QueueId) -> Result<()> {
        self.empty(self.queues.resolve(queue)?);
        Ok(())
    }

    /// The id of the last event that is settled together with all before it: the position to store.
    /// It does not pass an event that was discarded after its last attempt until that notice is read.
    ///
    /// # Errors
    /// The queue is unknown or the host's own.
    pub fn frontier(&self, queue: QueueId) -> Result<Option<u64>> {
        Ok(self.built_in.frontier(self.built_in_queue(queue)?))
    }

    /// The queue's parked events, in order.
    ///
    /// # Errors
    /// The queue is unknown or the host's own.
    pub fn parked(&self, queue: QueueId) -> Result<Vec<Parked>> {
        Ok(self.built_in.parked(self.built_in_queue(queue)?).map(|(_, parked)| parked).collect())
    }

    /// Makes a parked event ready again, with all its attempts before it.
    ///
    /// # Errors
    /// The queue is unknown or has no such parked event.
    pub fn retry(&mut self, queue: QueueId, event_id: u64, now_ms: u64) -> Result<()> {
        let place = self.find_parked(queue, event_id)?;
        self.tick(now_ms);
        self.built_in.retry(place, &mut self.time);
        self.queues[queue.slot()].vitals.forgiven(event_id);
        self.restore_order(queue.slot());
        Ok(())
    }

    /// Gives up a parked event, so that the frontier can pass it. A [`Notice`] reports it.
    ///
    /// # Errors
    /// The queue is unknown or has no such parked event.
    pub fn discard(&mut self, queue: QueueId, event_id: u64, now_ms: u64) -> Result<()> {
        let place = self.find_parked(queue, event_id)?;
        self.tick(now_ms);
        let released = self.built_in.discard(place, &mut self.time);
        self.record(released);
        Ok(())
    }

    pub(super) fn expire_hold(&mut self, hold: Slot) {
        let queue = self.built_in.queue_of_hold(hold);
        let config = self.settings.of(self.queues[queue].topic);
        let Some(released) = self.built_in.expire(hold, config, &mut self.time) else { return };
        let holder = released.holder.map(|holder| &mut self.consumers[holder]);
        if let Some(unanswered) = holder.and_then(|holder| holder.unanswered.as_mut()) {
            unanswered.saw_lease_end(config.lease_ms, self.time.now_ms());
        }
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

    pub(super) fn empty(&mut self, queue: Slot) {
        self.queues[queue].vitals = Vitals::default();
        self.history.forget(queue);
        match self.queues[queue].storage {
            Storage::Host => {
                self.host_queues[queue].forget_report();
                self.last_taker_answered(queue);
            }
            Storage::BuiltIn => {
                for holder in self.built_in.clear(queue, &mut self.time) {
                    self.consumers[holder].unanswered = None;
                    self.note_if_idle(holder);
                }
            }
        }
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

    fn record_setback(&mut self, released: Released) {
        let Released { fate, queue, event_id, failed_attempts: attempts, holder } = released;
        if fate == Fate::HandedBack {
            holder.into_iter().for_each(|holder| self.consumers[holder].unanswered = None);
            return self.deferred(queue);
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
    fn observe_work(&mut self, queue: Slot) {
        self.queues[queue].vitals.observe(self.built_in.has_work(queue), self.time.now_ms());
    }

    fn work_changed(&mut self, queue: Slot) {
        self.observe_work(queue);
        self.place_if_new(queue);
    }

    fn outcome(&mut self, released: Option<Released>) -> Outcome {
        let Some(released) = released else { return Outcome::Stale };
        self.record(released);
        if released.fate != Fate::Acked {
            self.restore_order(released.queue);
        }
        Outcome::Accepted { queue: self.queues.id(released.queue), event_id: released.event_id }
    }

    /// The event of a nack or hand-back, if its lease still runs. The token ends even if it does
    /// not, or a late ack of the whole response would settle an event that nobody is done with.
    fn given_back(&mut self, token: Token, now_ms: u64) -> Option<Place> {
        self.tick(now_ms);
        let leased = self.built_in.find_leased(token);
        self.built_in.revoke_token(token);
        leased
    }

    fn check_offer(&mut self, queue: QueueId, events: &[Event], first: bool) -> Result<Slot> {
        let queue = self.active_built_in(queue)?;
        self.built_in.check_offer(
            queue,
            events,
            self.config_of(queue).queue_capacity,
            self.notices.discards(),
        )?;
        self.built_in.reserve_events(queue, events.len(), first)?;
        Ok(queue)
    }

    fn find_parked(&self, queue: QueueId, event_id: u64) -> Result<Place> {
        let place = self.built_in.find_parked(self.built_in_queue(queue)?, event_id);
        place.ok_or_else(|| Error::NotFound { what: "parked event", name: event_id.to_string() })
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

    fn active_built_in(&self, queue: QueueId) -> Result<Slot> {
        let queue = self.built_in_queue(queue)?;
        if !self.queues[queue].active {
            return Err(Error::WrongState("the queue is inactive, so it can hold no events"));
        }
        Ok(queue)
    }

    fn built_in_queue(&self, queue: QueueId) -> Result<Slot> {
        let queue = self.queues.resolve(queue)?;
        if self.queues[queue].storage == Storage::Host {
            return Err(Error::WrongState("this call is for built-in queues, not the host's own"));
        }
        Ok(queue)
    }
}
