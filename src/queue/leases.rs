//! Rules Q2 and Q3: delivering events, and each way in which a delivery ends.

use super::block::{self, Place, STAMP_BITS};
use super::{Delivery, Queues};
use crate::collections::{Key, Slot};
use crate::{Candidate, Exhausted, QueueId, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Acked,
    HandedBack,
    Failed,
    Parked,
    Discarded,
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
    /// Delivers the queue's head, which must be ready, and then the events of its block for as long
    /// as `also` accepts them.
    #[inline]
    pub fn lease_head(
        &mut self,
        queue: QueueId,
        consumer: Slot,
        now_ms: u64,
        deliveries: &mut Vec<Delivery>,
        mut also: impl FnMut(Candidate) -> bool,
    ) {
        let contents = self.lanes[queue.slot()].contents_mut();
        let slot = contents.first_ready.expect("only a queue with a head is leased");
        let (block, stamp) = (&mut self.blocks[slot], self.stamps.draw(STAMP_BITS) as u32);
        let mut leased = Place { block: slot, events: 0 };
        let hold = self.holds.add(leased, Some(consumer), now_ms.saturating_add(self.lease_ms));
        for index in block::indices(block.deliverable()) {
            let entry = &mut block.entries[index];
            let head = entry.candidate();
            if leased.events != 0 && !also(head) {
                break;
            }
            (entry.stamp, entry.hold) = (stamp, hold);
            leased.events |= 1 << index;
            deliveries.push(Delivery {
                token: block::token(stamp, slot, index),
                queue,
                event_id: head.event_id,
                size_bytes: head.size_bytes,
                attempt: head.failed_attempts.saturating_add(1),
            });
        }
        block.ready &= !leased.events;
        contents.leased += leased.len();
        contents.holder = consumer;
        block.held |= leased.events;
        *self.holds.events_mut(hold) = leased.events;
        self.note_fewer_ready(queue.slot(), leased.len());
    }

    /// The events of as many tokens, from the first on, as can be acked together; `None` if the
    /// first is stale. A token stays good for an ack until its event is delivered again.
    #[inline]
    pub fn find_run(&self, tokens: &[Token]) -> Option<Place> {
        let (&first, rest) = tokens.split_first()?;
        let slot = block::block_of(first);
        let block = self.blocks.get(slot)?;
        let mut run = Place::of(slot, block.index_of(first)?);
        let same_hold = block.hold_of(run.first()).map_or(0, |hold| self.holds.events(hold));
        for &token in rest.iter().take_while(|&&token| block::block_of(token) == slot) {
            let event = block.index_of(token).map_or(0, |index| 1 << index);
            if event & same_hold & !run.events == 0 {
                break;
            }
            run.events |= event;
        }
        Some(run)
    }

    pub fn find_leased(&self, token: Token) -> Option<Place> {
        let place = self.find_run(&[token])?;
        let block = &self.blocks[place.block];
        ((block.ready | block.parked) & place.events == 0).then_some(place)
    }

    pub fn renew(&mut self, place: Place, now_ms: u64) {
        let holder = self.release_hold(place);
        self.hold(place, holder, now_ms.saturating_add(self.lease_ms));
    }

    pub fn hand_back(&mut self, place: Place, new_size_bytes: Option<u64>) -> Released {
        let released = self.leave_state(place, Fate::HandedBack);
        if let Some(size_bytes) = new_size_bytes {
            let event = &mut self.blocks[place.block].entries[place.first()].event;
            let contents = self.lanes[released.queue].contents_mut();
            contents.bytes = contents.bytes - event.size_bytes + size_bytes;
            event.size_bytes = size_bytes;
        }
        self.make_ready(place);
        released
    }

    /// Uses up one attempt of a leased event.
    pub fn fail(&mut self, place: Place, now_ms: u64) -> Released {
        let failed = &mut self.blocks[place.block].entries[place.first()].failed_attempts;
        *failed = failed.saturating_add(1);
        let fate = match self.attempts.exhausted(*failed) {
            Some(Exhausted::Discard) => return self.settle(place, Fate::Discarded),
            Some(Exhausted::Park) => Fate::Parked,
            None => Fate::Failed,
        };
        let released = self.leave_state(place, fate);
        if fate == Fate::Parked {
            self.blocks[place.block].parked |= place.events;
            self.lanes[released.queue].contents_mut().parked += 1;
        } else {
            self.make_ready(place);
            // It holds up its queue meanwhile, to keep the order.
            if self.backoff_ms > 0 {
                self.hold(place, None, now_ms.saturating_add(self.backoff_ms));
            }
        }
        released
    }

    /// Makes a parked event ready, with all its attempts before it.
    pub fn retry(&mut self, place: Place) {
        self.leave_state(place, Fate::HandedBack);
        self.blocks[place.block].entries[place.first()].failed_attempts = 0;
        self.make_ready(place);
    }

    /// Acks or discards events in any state.
    #[inline]
    pub fn settle(&mut self, place: Place, fate: Fate) -> Released {
        let released = self.leave_state(place, fate);
        let (block, lane) = (&mut self.blocks[place.block], &mut self.lanes[released.queue]);
        let contents = lane.contents_mut();
        for entry in block.entries_in(place.events) {
            contents.entries -= entry.event.entries;
            contents.bytes -= entry.event.size_bytes;
        }
        match fate {
            Fate::Acked => lane.acked += u64::from(place.len()),
            _ => lane.discarded += u64::from(place.len()),
        }
        self.unsettled -= place.len() as usize;
        block.unsettled &= !place.events;
        if block.unsettled == 0 {
            self.drop_block(place.block);
        }
        released
    }

    pub fn next_deadline_ms(&self) -> Option<u64> {
        self.holds.next_deadline_ms()
    }

    pub fn end_backoffs(&mut self, now_ms: u64) {
        while let Some(place) = self.holds.ended_backoff(now_ms) {
            self.release_hold(place);
        }
    }

    /// One event whose lease has ended.
    pub fn expired_lease(&self, now_ms: u64) -> Option<Place> {
        self.holds.ended_lease(now_ms)?.one_by_one().next()
    }

    /// Ends the events' lease or backoff, if they have one. Returns who held them.
    #[inline]
    pub(super) fn release_hold(&mut self, place: Place) -> Option<Slot> {
        let block = &mut self.blocks[place.block];
        let hold = block.hold_of(place.first())?;
        block.held &= !place.events;
        self.holds.release(hold, place.events)
    }

    /// Gives one event a hold of its own.
    fn hold(&mut self, place: Place, holder: Option<Slot>, deadline_ms: u64) {
        let block = &mut self.blocks[place.block];
        block.entries[place.first()].hold = self.holds.add(place, holder, deadline_ms);
        block.held |= place.events;
    }

    fn make_ready(&mut self, place: Place) {
        let block = &mut self.blocks[place.block];
        block.ready |= place.events;
        self.lanes[block.queue].contents_mut().ready += place.len();
        self.note_ready(place.block);
    }

    /// Takes the events out of all that their states put them in, on their way to that fate.
    #[inline]
    fn leave_state(&mut self, place: Place, fate: Fate) -> Released {
        let holder = self.release_hold(place);
        let block = &mut self.blocks[place.block];
        let Candidate { event_id, failed_attempts, .. } = block.entries[place.first()].candidate();
        let (queue, ready) = (block.queue, (block.ready & place.events).count_ones());
        let parked = (block.parked & place.events).count_ones();
        block.ready &= !place.events;
        block.parked &= !place.events;

        let contents = self.lanes[queue].contents_mut();
        contents.parked -= parked;
        contents.leased -= place.len() - ready - parked;
        self.note_fewer_ready(queue, ready);
        Released { fate, queue, event_id, failed_attempts, holder }
    }
}
