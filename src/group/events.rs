//! Offering events to built-in queues, and what a host does with those that are queued.

use super::Group;
use crate::collections::{Key, Slot};
use crate::lag::Vitals;
use crate::queue::{Place, Released};
use crate::{Error, Event, Parked, QueueId, Result, Storage, memory};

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
    /// The queue is unknown, inactive, the host's own, or one that the host reports.
    pub fn set_unoffered(
        &mut self,
        queue: QueueId,
        entries: Option<u64>,
        now_ms: u64,
    ) -> Result<()> {
        let queue = self.active_built_in(queue)?;
        if self.built_in.is_buffer(queue) {
            return Err(Error::WrongState("the host reports this queue, which gives its lag"));
        }
        self.tick(now_ms);
        self.built_in.set_unoffered(queue, entries);
        self.work_changed(queue);
        Ok(())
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

    /// Makes a parked event ready again, with all its attempts before it, or ends a failed one's backoff.
    ///
    /// # Errors
    /// The queue is unknown or has no such event.
    pub fn retry(&mut self, queue: QueueId, event_id: u64, now_ms: u64) -> Result<()> {
        if self.built_in.find_backing_off(self.built_in_queue(queue)?, event_id).is_some() {
            self.tick(now_ms);
            if let Some(place) = self.built_in.find_backing_off(queue.slot(), event_id) {
                self.built_in.end_backoff(place, &mut self.time);
            }
            return Ok(());
        }
        let place = self.find_parked(queue, event_id)?;
        self.tick(now_ms);
        self.retry_at(place, event_id);
        self.restore_order(queue.slot());
        Ok(())
    }

    /// Gives up an unsettled event in any state, so that the later ones and the frontier can pass
    /// it. A [`Notice`](crate::Notice) reports it.
    ///
    /// # Errors
    /// The queue is unknown or has no such unsettled event.
    pub fn discard(&mut self, queue: QueueId, event_id: u64, now_ms: u64) -> Result<()> {
        let queue = self.built_in_queue(queue)?;
        if self.built_in.find_unsettled(queue, event_id).is_none() {
            return Err(Error::NotFound { what: "unsettled event", name: event_id.to_string() });
        }
        self.tick(now_ms);
        // The end of its last lease may have discarded it just now.
        if let Some(place) = self.built_in.find_unsettled(queue, event_id) {
            self.discard_at(place);
        }
        Ok(())
    }

    /// As [`retry`](Self::retry), for all of the queue's parked events. Returns how many.
    ///
    /// # Errors
    /// The queue is unknown or the host's own.
    pub fn retry_all(&mut self, queue: QueueId, now_ms: u64) -> Result<u64> {
        let retried = self.for_each_parked(queue, now_ms, Self::retry_at)?;
        self.restore_order(queue.slot());
        Ok(retried)
    }

    /// As [`discard`](Self::discard), for all of the queue's parked events. Returns how many.
    ///
    /// # Errors
    /// The queue is unknown or the host's own.
    pub fn discard_all(&mut self, queue: QueueId, now_ms: u64) -> Result<u64> {
        self.for_each_parked(queue, now_ms, |group, place, _| group.discard_at(place))
    }

    fn retry_at(&mut self, place: Place, event_id: u64) {
        self.built_in.retry(place, &mut self.time);
        self.queues[self.built_in.queue_of(place)].vitals.forgiven(event_id);
    }

    pub(super) fn discard_at(&mut self, place: Place) {
        let released = self.built_in.discard(place, &mut self.time);
        released.holder.into_iter().for_each(|holder| self.excuse_holder(holder));
        self.record(Released { holder: None, ..released });
    }

    /// The host has taken an event from under its holder, who has not failed and owes no answer.
    pub(super) fn excuse_holder(&mut self, holder: Slot) {
        self.consumers[holder].unanswered = None;
        self.note_if_idle(holder);
    }

    /// Short of memory, it goes by small batches.
    fn for_each_parked(
        &mut self,
        queue: QueueId,
        now_ms: u64,
        act: impl Fn(&mut Self, Place, u64),
    ) -> Result<u64> {
        let (queue, mut count) = (self.built_in_queue(queue)?, 0);
        self.tick(now_ms);
        while self.built_in.counts(queue).parked > 0 {
            let parked = self.built_in.parked(queue).enumerate();
            let batch = parked.take_while(|&(gathered, _)| !memory::is_full_batch(gathered));
            for (place, event_id) in
                batch.map(|(_, (place, one))| (place, one.event.id)).collect::<Vec<_>>()
            {
                act(self, place, event_id);
                count += 1;
            }
        }
        Ok(count)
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
                    self.excuse_holder(holder);
                }
            }
        }
    }

    pub(super) fn work_changed(&mut self, queue: Slot) {
        self.observe_work(queue);
        self.place_if_new(queue);
    }

    fn check_offer(&mut self, queue: QueueId, events: &[Event], first: bool) -> Result<Slot> {
        let queue = self.check_room(queue, events)?;
        self.built_in.reserve_events(queue, events.len(), first)?;
        Ok(queue)
    }

    #[inline]
    pub(super) fn check_room(&self, queue: QueueId, events: &[Event]) -> Result<Slot> {
        let queue = self.active_built_in(queue)?;
        self.built_in.check_offer(
            queue,
            events,
            self.config_of(queue).queue_capacity,
            self.notices.discards(),
        )?;
        Ok(queue)
    }

    fn find_parked(&self, queue: QueueId, event_id: u64) -> Result<Place> {
        let place = self.built_in.find_parked(self.built_in_queue(queue)?, event_id);
        place.ok_or_else(|| Error::NotFound { what: "parked event", name: event_id.to_string() })
    }

    fn active_built_in(&self, queue: QueueId) -> Result<Slot> {
        let queue = self.built_in_queue(queue)?;
        if !self.queues[queue].active {
            return Err(Error::WrongState("the queue is inactive, so it can hold no events"));
        }
        Ok(queue)
    }

    pub(super) fn built_in_queue(&self, queue: QueueId) -> Result<Slot> {
        let queue = self.queues.resolve(queue)?;
        if self.queues[queue].storage == Storage::Host {
            return Err(Error::WrongState("this call is for built-in queues, not the host's own"));
        }
        Ok(queue)
    }
}
