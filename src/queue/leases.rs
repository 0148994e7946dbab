//! Rules Q2 and Q3: delivering an event, and each way in which a delivery ends.

use super::flight::{Flight, State};
use super::{Delivery, Next, Queues};
use crate::collections::{Key, Slot};
use crate::{Exhausted, QueueId, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    Acked,
    HandedBack,
    Failed,
    Parked,
    Discarded,
}

/// What became of an event.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Released {
    pub fate: Fate,
    pub queue: Slot,
    pub event_id: u64,
    pub failed_attempts: u32,
    /// Who held it until now.
    pub holder: Option<Slot>,
}

impl Queues {
    /// Delivers the queue's head, which must be ready.
    #[inline]
    pub fn lease_head(&mut self, queue: QueueId, consumer: Slot, now_ms: u64) -> Delivery {
        let contents = self.lanes[queue.slot()].contents_mut();
        contents.leased += 1;
        contents.holder = consumer;
        let token = if contents.returned.is_empty() {
            let (event, position) = contents.pop_fresh();
            let token = self.flights.insert(Flight::new(event, queue.slot(), position));
            contents.flights.push_back(&mut self.flights, token.slot(), |f| &mut f.in_queue);
            token
        } else {
            let (_, slot) = contents.returned.pop_first().expect("it is not empty");
            self.flights.restamp(slot)
        };
        let slot = token.slot();
        self.leased.push_back(&mut self.flights, slot, |flight| &mut flight.by_deadline);
        self.held_by[consumer].push_back(&mut self.flights, slot, |flight| &mut flight.of_holder);

        let flight = &mut self.flights[slot];
        flight.state = State::Leased;
        flight.holder = consumer;
        flight.deadline_ms = now_ms.saturating_add(self.lease_ms);
        Delivery {
            token,
            queue,
            event_id: flight.event.id,
            size_bytes: flight.event.size_bytes,
            attempt: flight.failed_attempts.saturating_add(1),
        }
    }

    /// A token stays good for an ack until its event is delivered again.
    #[inline]
    pub fn find(&self, token: Token) -> Option<Slot> {
        self.flights.find(token)
    }

    pub fn find_leased(&self, token: Token) -> Option<Slot> {
        self.find(token).filter(|&slot| self.flights[slot].state == State::Leased)
    }

    /// Returns the event's queue and id.
    pub fn renew(&mut self, slot: Slot, now_ms: u64) -> (Slot, u64) {
        self.leased.remove(&mut self.flights, slot, |flight| &mut flight.by_deadline);
        self.leased.push_back(&mut self.flights, slot, |flight| &mut flight.by_deadline);
        let flight = &mut self.flights[slot];
        flight.deadline_ms = now_ms.saturating_add(self.lease_ms);
        (flight.queue, flight.event.id)
    }

    pub fn hand_back(&mut self, slot: Slot, new_size_bytes: Option<u64>) -> Released {
        let holder = self.leave_state(slot);
        if let Some(size_bytes) = new_size_bytes {
            let flight = &mut self.flights[slot];
            let contents = self.lanes[flight.queue].contents_mut();
            contents.bytes = contents.bytes - flight.event.size_bytes + size_bytes;
            flight.event.size_bytes = size_bytes;
        }
        self.make_ready(slot);
        self.flights[slot].released(Fate::HandedBack, holder)
    }

    /// Uses up one attempt of a leased event.
    pub fn fail(&mut self, slot: Slot, now_ms: u64) -> Released {
        let flight = &mut self.flights[slot];
        flight.failed_attempts = flight.failed_attempts.saturating_add(1);
        let fate = match self.attempts.after(flight.failed_attempts) {
            Next::None(Exhausted::Discard) => return self.settle(slot, Fate::Discarded),
            Next::None(Exhausted::Park) => Fate::Parked,
            Next::Ordinary | Next::Last => Fate::Failed,
        };
        let holder = self.leave_state(slot);
        if fate == Fate::Parked {
            self.flights[slot].state = State::Parked;
            self.lanes[self.flights[slot].queue].contents_mut().parked += 1;
        } else {
            self.make_ready(slot);
            self.back_off(slot, now_ms);
        }
        self.flights[slot].released(fate, holder)
    }

    /// Acks or discards an event in any state, and moves the frontier if it was the first.
    #[inline]
    pub fn settle(&mut self, slot: Slot, fate: Fate) -> Released {
        let holder = self.leave_state(slot);
        let lane = &mut self.lanes[self.flights[slot].queue];
        let contents = lane.contents_mut();
        contents.flights.remove(&mut self.flights, slot, |flight| &mut flight.in_queue);
        let flight = self.flights.remove(slot);
        contents.uncount(&flight.event);
        match flight.in_queue.previous() {
            Some(previous) => self.flights[previous].settled_through = flight.settled_through,
            None => lane.set_frontier(flight.settled_through),
        }
        match fate {
            Fate::Acked => lane.acked += 1,
            _ => lane.discarded += 1,
        }
        self.unsettled -= 1;
        self.recycle_if_drained(flight.queue);
        flight.released(fate, holder)
    }

    pub fn next_deadline_ms(&self) -> Option<u64> {
        let firsts = [self.leased.first(), self.backing_off.first()];
        firsts.into_iter().flatten().map(|slot| self.flights[slot].deadline_ms).min()
    }

    pub fn end_backoffs(&mut self, now_ms: u64) {
        while let Some(slot) = self.due(self.backing_off.first(), now_ms) {
            self.backing_off.remove(&mut self.flights, slot, |flight| &mut flight.by_deadline);
            self.flights[slot].state = State::Ready;
        }
    }

    pub fn expired_lease(&self, now_ms: u64) -> Option<Slot> {
        self.due(self.leased.first(), now_ms)
    }

    pub(super) fn make_ready(&mut self, slot: Slot) {
        let flight = &mut self.flights[slot];
        flight.state = State::Ready;
        self.lanes[flight.queue].contents_mut().returned.insert(flight.position, slot);
    }

    /// Takes the flight out of all that its state put it in. Returns its holder, if it had one.
    #[inline]
    pub(super) fn leave_state(&mut self, slot: Slot) -> Option<Slot> {
        let Flight { state, queue, holder, position, .. } = self.flights[slot];
        let contents = self.lanes[queue].contents_mut();
        match state {
            State::Leased => {
                contents.leased -= 1;
                self.leased.remove(&mut self.flights, slot, |flight| &mut flight.by_deadline);
                self.held_by[holder].remove(&mut self.flights, slot, |f| &mut f.of_holder);
                return Some(holder);
            }
            State::BackingOff => {
                contents.returned.remove(&position);
                self.backing_off.remove(&mut self.flights, slot, |f| &mut f.by_deadline);
            }
            State::Ready => drop(contents.returned.remove(&position)),
            State::Parked => contents.parked -= 1,
        }
        None
    }

    fn back_off(&mut self, slot: Slot, now_ms: u64) {
        if self.backoff_ms > 0 {
            let flight = &mut self.flights[slot];
            flight.state = State::BackingOff;
            flight.deadline_ms = now_ms.saturating_add(self.backoff_ms);
            self.backing_off.push_back(&mut self.flights, slot, |flight| &mut flight.by_deadline);
        }
    }

    fn due(&self, slot: Option<Slot>, now_ms: u64) -> Option<Slot> {
        slot.filter(|&slot| self.flights[slot].deadline_ms <= now_ms)
    }
}

impl Flight {
    #[inline]
    fn released(&self, fate: Fate, holder: Option<Slot>) -> Released {
        let Self { queue, failed_attempts, .. } = *self;
        Released { fate, queue, event_id: self.event.id, failed_attempts, holder }
    }
}
