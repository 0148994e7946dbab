//! Rules Q2 and Q3: delivering events, and each way in which a delivery ends.

use super::attempts::rounded_delay;
use super::block::{self, Place, STAMP_BITS};
use super::{Delivery, Queues};
use crate::collections::{Key, Slot};
use crate::deadlines::Deadlines;

use crate::{Candidate, Config, Exhausted, Ordering, QueueId, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Acked,
    HandedBack,
    /// An earlier event of its key has come back, so it goes out again, at no cost (K4).
    Overtaken,
    Failed,
    Parked,
    Discarded,
    /// The host has taken it out again.
    Withdrawn,
}

/// What became of an event, or of several that were acked together.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Released {
    pub fate: Fate,
    pub queue: Slot,
    /// That of the first.
    pub event_id: u64,
    pub failed_attempts: u32,
    /// Who held it until now.
    pub holder: Option<Slot>,
}

impl Queues {
    /// Whether there is memory for that many calls of [`lease`](Self::lease).
    pub fn can_lease(&mut self, leases: usize, time: &mut Deadlines) -> bool {
        self.holds.reserve(leases, time).is_ok()
    }

    /// Delivers neighbouring events that have no keys, and are ready.
    pub fn lease(
        &mut self,
        (queue, events): (QueueId, Place),
        consumer: Slot,
        config: &Config,
        time: &mut Deadlines,
    ) -> impl Iterator<Item = Delivery> {
        if !self.passing.is_empty() {
            self.note_delivery(events, time);
        }
        if config.ordering == Ordering::None {
            self.earlier.keep(events, &self.blocks[events.block].entries);
        }
        self.begin_lease(events, consumer, config, time);
        let (slot, span) = (events.block, events.span());
        let contents = self.lanes[queue.slot()].contents_mut();
        contents.leased += span.len() as u32;
        contents.holder = consumer;
        self.note_fewer_ready(queue.slot(), span.len() as u32);
        let entries = self.blocks[slot].entries[span.clone()].iter().zip(span);
        entries.map(move |(entry, index)| entry.delivery(queue, slot, index))
    }

    /// Gives the events new tokens, and one hold.
    #[inline(always)]
    pub(super) fn begin_lease(
        &mut self,
        events: Place,
        consumer: Slot,
        config: &Config,
        time: &mut Deadlines,
    ) {
        let (block, stamp) = (&mut self.blocks[events.block], self.stamps.draw(STAMP_BITS) as u32);
        let hold = self.holds.add(events, Some(consumer), config.lease_ms, time);
        for entry in &mut block.entries[events.span()] {
            (entry.stamp, entry.hold) = (stamp, hold);
        }
        block.ready &= !events.events;
        block.held |= events.events;
    }

    /// The events of as many tokens, counting up from this one, as can be acked together; `None` if
    /// it is stale. A token stays good for an ack until it is revoked or its event is delivered again.
    pub fn find_run(&self, first: Token, most: usize) -> Option<Place> {
        let slot = block::block_of(first);
        let block = self.blocks.get(slot)?;
        let start = block.index_of(first)?;
        // The events of one hold were delivered together, so their tokens count up.
        let same_hold =
            block.hold_of(start).map_or(1 << start, |hold| self.holds.place(hold).events);
        let run = block::neighbours(same_hold, start).len().min(most);
        Some(Place { block: slot, events: block::set_of(start..start + run) })
    }

    pub fn find_leased(&self, token: Token) -> Option<Place> {
        let place = self.find_run(token, 1)?;
        let block = &self.blocks[place.block];
        ((block.ready | block.parked) & place.events == 0).then_some(place)
    }

    /// Returns the holder.
    pub fn renew(&mut self, place: Place, config: &Config, time: &mut Deadlines) -> Option<Slot> {
        let holder = self.release_hold(place, time);
        self.hold(place, holder, config.lease_ms, time);
        holder
    }

    pub fn hand_back(
        &mut self,
        place: Place,
        new_size_bytes: Option<u64>,
        time: &mut Deadlines,
    ) -> Released {
        let released = self.release(place, Fate::HandedBack, time);
        if let Some(size_bytes) = new_size_bytes {
            self.forget_reads(place);
            let event = &mut self.blocks[place.block].entries[place.first()].event;
            let contents = self.lanes[released.queue].contents_mut();
            contents.bytes = contents.bytes - event.size_bytes + size_bytes;
            event.size_bytes = size_bytes;
        }
        self.make_ready(place);
        released
    }

    /// Uses up one attempt of a leased event.
    pub fn fail(&mut self, place: Place, config: &Config, time: &mut Deadlines) -> Released {
        self.fail_after(0, place, config, time)
    }

    fn fail_after(
        &mut self,
        waited_ms: u64,
        place: Place,
        config: &Config,
        time: &mut Deadlines,
    ) -> Released {
        let released = self.fail_at_once(place, config, time);
        if released.fate == Fate::Failed {
            self.back_off(place, config.backoff_after(released.failed_attempts, waited_ms), time);
        }
        released
    }

    /// As [`fail`](Self::fail), with this wait in place of the backoff.
    pub fn fail_with_delay(
        &mut self,
        place: Place,
        delay_ms: u64,
        config: &Config,
        time: &mut Deadlines,
    ) -> Released {
        let released = self.fail_at_once(place, config, time);
        if released.fate == Fate::Failed {
            self.back_off(place, rounded_delay(delay_ms), time);
        }
        released
    }

    /// As [`fail`](Self::fail), as if that had been its last attempt.
    pub fn reject(&mut self, place: Place, config: &Config, time: &mut Deadlines) -> Released {
        self.fail_at_once(place, &Config { max_attempts: Some(1), ..*config }, time)
    }

    /// The event holds up its queue or key meanwhile, unless that needs no order.
    fn back_off(&mut self, place: Place, backoff_ms: u64, time: &mut Deadlines) {
        if backoff_ms > 0 {
            self.hold(place, None, backoff_ms, time);
            self.backoff_changed(place);
        }
    }

    pub fn find_backing_off(&self, queue: Slot, event_id: u64) -> Option<Place> {
        self.find_unsettled(queue, event_id).filter(|place| {
            self.blocks[place.block].ready & self.blocks[place.block].held & place.events != 0
        })
    }

    pub fn end_backoff(&mut self, place: Place, time: &mut Deadlines) {
        self.lanes.changed.mark(self.queue_of(place));
        self.release_hold(place, time);
        self.backoff_changed(place);
    }

    /// Makes the token of the event's delivery stale, even for a late ack.
    pub fn revoke(&mut self, place: Place) {
        self.blocks[place.block].entries[place.first()].stamp = self.stamps.draw(STAMP_BITS) as u32;
    }

    /// The event of a nack or hand-back, if its lease still runs. The token ends even if it does
    /// not, or a late ack of the whole response would settle an event that nobody is done with.
    pub fn give_back(&mut self, token: Token) -> Option<Place> {
        let leased = self.find_leased(token);
        match self.find_run(token, 1) {
            Some(place) => self.revoke(place),
            None => self.earlier.revoke(token),
        }
        leased
    }

    /// As [`fail`](Self::fail), with no backoff.
    pub fn fail_at_once(
        &mut self,
        place: Place,
        config: &Config,
        time: &mut Deadlines,
    ) -> Released {
        if let Some(overtaken) = self.end_overtaken(place, time) {
            return overtaken;
        }
        let entry = &mut self.blocks[place.block].entries[place.first()];
        entry.failed_attempts = entry.failed_attempts.saturating_add(1);
        entry.failed_by = self.holds.holder(entry.hold).unwrap_or(entry.failed_by);
        let fate = match config.exhausted_after(entry.failed_attempts) {
            Some(Exhausted::Discard) if self.hold_frontier(self.queue_of(place)) => {
                return self.discard(place, time);
            }
            Some(_) => Fate::Parked,
            None => Fate::Failed,
        };
        let released = self.release(place, fate, time);
        if fate == Fate::Parked {
            self.park(place);
            self.note_departure(place, fate);
        } else {
            self.make_ready(place);
            if !self.is_keyed(place) {
                self.note_failure(place, config);
            }
        }
        released
    }

    /// Makes a parked event ready, with all its attempts before it.
    pub fn retry(&mut self, place: Place, time: &mut Deadlines) {
        self.leave_state(place, time);
        self.blocks[place.block].entries[place.first()].failed_attempts = 0;
        self.make_ready(place);
    }

    /// Acks or discards neighbouring events in any state.
    #[inline]
    pub fn settle(&mut self, place: Place, fate: Fate, time: &mut Deadlines) -> Released {
        if self.blocks[place.block].is_keyed {
            return self.settle_keyed(place.block, fate, time);
        }
        if !self.passing.is_empty() {
            self.note_departure(place, fate);
        }
        let released = self.release(place, fate, time);
        self.remove_settled(place, released.queue, fate);
        released
    }

    /// The events are in no state any more.
    #[inline(always)]
    pub(super) fn remove_settled(&mut self, place: Place, queue: Slot, fate: Fate) {
        self.forget_reads(place);
        let (block, lane) = (&mut self.blocks[place.block], &mut self.lanes[queue]);
        let contents = lane.contents_mut();
        let events = block.entries[place.span()].iter().map(|entry| &entry.event);
        let (bytes, entries) =
            events.fold((0, 0), |(b, e), event| (b + event.size_bytes, e + event.entries));
        contents.bytes -= bytes;
        contents.entries -= entries;
        match fate {
            Fate::Acked => lane.acked += u64::from(place.len()),
            Fate::Withdrawn => lane.count_withdrawal(place.len()),
            _ => lane.discarded += u64::from(place.len()),
        }
        self.unsettled -= place.len() as usize;
        self.earlier.forget(place);
        block.unsettled &= !place.events;
        if block.unsettled == 0 {
            self.drop_block(place.block);
        }
    }

    pub fn queue_of_hold(&self, hold: Slot) -> Slot {
        self.queue_of(self.holds.place(hold))
    }

    /// The time of a lease or backoff is up. This ends it for one event, and says what became of a
    /// leased one.
    pub fn expire(
        &mut self,
        hold: Slot,
        config: &Config,
        time: &mut Deadlines,
    ) -> Option<Released> {
        let held = self.holds.place(hold);
        let mut place = Place::of(held.block, held.first());
        if self.blocks[place.block].ready & place.events != 0 {
            self.end_backoff(place, time);
            return None;
        }
        if self.blocks[place.block].is_keyed {
            self.lease_runs_out(place, self.holds.holder(hold));
        } else if config.ordering == Ordering::Strict {
            // Of the leases that are over, the first in the queue fails and takes the rest with it.
            let mut leases = self.leases_left_ms(self.queue_of(place), time);
            place = leases.find(|&(_, left_ms)| left_ms == 0).map_or(place, |(first, _)| first);
        }
        Some(self.fail_after(config.lease_ms, place, config, time))
    }

    /// Ends the events' lease or backoff, if they have one. Returns who held them.
    #[inline]
    pub(super) fn release_hold(&mut self, place: Place, time: &mut Deadlines) -> Option<Slot> {
        let block = &mut self.blocks[place.block];
        let hold = block.hold_of(place.first())?;
        block.held &= !place.events;
        self.holds.release(hold, place.events, time)
    }

    /// Gives one event a hold of its own.
    fn hold(&mut self, place: Place, holder: Option<Slot>, length_ms: u64, time: &mut Deadlines) {
        let block = &mut self.blocks[place.block];
        block.entries[place.first()].hold = self.holds.add(place, holder, length_ms, time);
        block.held |= place.events;
    }

    fn make_ready(&mut self, place: Place) {
        let block = &mut self.blocks[place.block];
        block.ready |= place.events;
        if block.is_keyed {
            return self.came_back_keyed(place.block);
        }
        self.lanes[block.queue].contents_mut().ready += place.len();
        self.note_ready(place.block);
    }

    /// Ends the events' delivery, on their way to that fate.
    #[inline(always)]
    pub(super) fn release(&mut self, place: Place, fate: Fate, time: &mut Deadlines) -> Released {
        let holder = self.leave_state(place, time);
        let block = &self.blocks[place.block];
        let Candidate { event_id, failed_attempts, .. } = block.entries[place.first()].candidate();
        Released { fate, queue: block.queue, event_id, failed_attempts, holder }
    }

    /// Takes the events out of all that their states put them in. Returns who held them.
    #[inline(always)]
    fn leave_state(&mut self, place: Place, time: &mut Deadlines) -> Option<Slot> {
        let holder = self.release_hold(place, time);
        let parked = self.unpark(place);
        let block = &mut self.blocks[place.block];
        let (queue, ready) = (block.queue, block::count(block.ready & place.events));
        block.ready &= !place.events;
        if block.is_keyed {
            self.left_keyed(place.block, ready, parked, holder.is_some());
        } else {
            self.lanes[queue].contents_mut().leased -= place.len() - ready - parked;
            if ready > 0 {
                self.note_fewer_ready(queue, ready);
            }
        }
        holder
    }
}
