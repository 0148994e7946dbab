//! Which queues a poll visits: all of the host's, since only the host knows what is in them, and as
//! many of the built-in ones that are ready as it can use.

use std::cmp::Reverse;
use std::iter::successors;

use super::ready::Lineup;
use super::{Access, Poll, Seat};
use crate::collections::{Key, Slot};
use crate::ownership::Waiting;
use crate::{Mode, Ordering, Reason, Storage};

/// A poll looks for a smaller event in this many waiting queues whose next one does not fit.
const MOST_MISFITS: usize = 8;

impl Access<'_> {
    #[inline]
    pub fn seat_all(&self, poll: &mut Poll, consumer: Slot, set: Slot) {
        poll.rights_version = self.rights_version;
        let set = &self.membership.sets[set];
        poll.names_many_topics = set.exclusive.len() + set.shared.len() > 1;
        for (topic, queues) in self.ownership.owned(consumer) {
            if set.contains(topic) {
                poll.cursor.note(Reason::CaughtUp, None, 0);
                if self.topics[topic].storage == Storage::Host {
                    queues.for_each(|queue| _ = self.seat(poll, queue, false));
                } else if let Some(lineup) = self.ready.of_owner(consumer, topic) {
                    self.seat_lineup(poll, consumer, lineup);
                }
            }
        }
        let mut may_borrow = false;
        for &topic in &set.exclusive {
            if self.waits.runs(Waiting::Start { topic }) {
                let queue = self.topics[topic].queues.values().find(|&&q| self.queues[q].active);
                poll.cursor.note(Reason::Starting, queue.map(|&queue| self.queues.id(queue)), 0);
            }
            if self.waits.runs(Waiting::Suspension { consumer, topic }) {
                poll.cursor.note(Reason::Suspended, None, 0);
            } else if self.settings.of(topic).ordering == Ordering::None {
                self.seat_unowned(poll, consumer, topic);
                may_borrow = true;
            } else {
                may_borrow |= self.built_in.has_any_keys();
            }
        }
        set.shared.iter().for_each(|&topic| self.seat_unowned(poll, consumer, topic));
        self.seat_waiting(poll, consumer);
        if may_borrow {
            self.seat_borrowed(poll, consumer, &set.exclusive);
        }
    }

    /// For a topic that is open to all.
    fn seat_unowned(&self, poll: &mut Poll, consumer: Slot, topic: Slot) {
        poll.cursor.note(Reason::CaughtUp, None, 0);
        let entry = &self.topics[topic];
        if entry.storage == Storage::BuiltIn {
            return self.seat_lineup(poll, consumer, self.ready.for_all(topic));
        }
        for &queue in entry.queues.values() {
            if self.queues[queue].active && self.ownership.owner(queue) != Some(consumer) {
                self.seat(poll, queue, entry.mode == Mode::Exclusive);
            }
        }
    }

    /// Its waiting queues are seated later, in one order with those of the poll's other lineups.
    fn seat_lineup(&self, poll: &mut Poll, consumer: Slot, lineup: &Lineup) {
        for (reason, queue) in lineup.hold_ups() {
            if !self.is_anothers(queue, consumer) {
                poll.cursor.note_hold_up(reason, self.queues.id(queue), false);
            }
        }
        for queue in self.ready.unranked(lineup) {
            if !self.would_borrow(queue, consumer) && !self.seat(poll, queue, false) {
                break;
            }
        }
        self.line_up(poll, self.ready.first_waiting(lineup));
    }

    fn seat_waiting(&self, poll: &mut Poll, consumer: Slot) {
        let (mut room, mut misfits, mut built_in) = (None, 0, poll.room_for_built_in());
        let seated_before = poll.cursor.seats.len();
        while let Some(Reverse((_, queue))) = poll.next_waiting.pop() {
            self.line_up(poll, self.ready.next_waiting(queue, self.queues[queue].topic));
            if self.would_borrow(queue, consumer) {
                continue;
            }
            let (events, bytes) = room.get_or_insert_with(|| poll.room_in_first_round());
            let counts = usize::from(!self.built_in.is_buffer(queue));
            match self.head_bytes_for(consumer, queue) {
                Some(size) if *events > 0 && size < *bytes && counts <= built_in => {
                    (*events, *bytes, built_in) = (*events - 1, *bytes - size, built_in - counts);
                }
                Some(_) => misfits += 1,
                None => {}
            }
            if !self.seat(poll, queue, false) || misfits == MOST_MISFITS {
                if poll.names_many_topics {
                    self.seat_shares(poll, consumer, poll.cursor.seats.len() - seated_before);
                }
                poll.next_waiting.clear();
            }
        }
    }

    /// The queues that have waited longest may all be of one topic. So as many again are seated,
    /// from each lineup by its topic's weight (rule F2).
    #[inline(never)]
    fn seat_shares(self, poll: &mut Poll, consumer: Slot, seats: usize) {
        let topic_of = |queue: Slot| self.queues[queue].topic;
        let weight = |queue: Slot| self.settings.of(topic_of(queue)).weight;
        let total: u64 = poll.next_waiting.iter().map(|&Reverse((_, queue))| weight(queue)).sum();
        while let Some(Reverse((_, first))) = poll.next_waiting.pop() {
            let share = (seats as u64 * weight(first)).div_ceil(total) as usize;
            let lineup = successors(Some(first), |&at| self.ready.next_waiting(at, topic_of(at)));
            let own = lineup.filter(|&queue| !self.would_borrow(queue, consumer));
            own.take(share).for_each(|queue| _ = self.seat(poll, queue, false));
        }
    }

    fn line_up(&self, poll: &mut Poll, waiting: Option<Slot>) {
        let Some(queue) = waiting else { return };
        match poll.next_waiting.try_reserve(1) {
            Ok(()) => poll.next_waiting.push(Reverse((self.ready.waiting_since(queue), queue))),
            Err(_) => poll.cursor.note(Reason::CountLimit, None, 0),
        }
    }

    /// Of each topic's built-in queues the one with the most lag, unless the consumer has work.
    fn seat_borrowed(&self, poll: &mut Poll, consumer: Slot, topics: &[Slot]) {
        let gives = |queue: Slot| self.head_bytes_for(consumer, queue).is_some();
        let mut built_in = poll.cursor.seats.iter().filter(|seat| seat.host_index.is_none());
        if built_in.any(|seat| gives(seat.queue.slot())) {
            return;
        }
        for &topic in topics {
            if self.topics[topic].storage == Storage::Host
                || self.waits.runs(Waiting::Suspension { consumer, topic })
            {
                continue;
            }
            if let Some(queue) = self.ready.lent(topic).find(|&queue| gives(queue)) {
                self.seat(poll, queue, true);
            } else if let Some(queue) = self
                .ready
                .any_lender(topic)
                .filter(|&queue| self.built_in.has_keys(queue) && self.is_anothers(queue, consumer))
            {
                poll.cursor.note(Reason::KeysHeld, Some(self.queues.id(queue)), 0);
            }
        }
    }

    /// Returns false if there is no memory for it. A host's queue is ranked once it is reported.
    fn seat(&self, poll: &mut Poll, slot: Slot, borrowed: bool) -> bool {
        if !poll.make_room_for_seat() {
            poll.cursor.note(Reason::CountLimit, None, 0);
            return false;
        }
        let queue = self.queues.id(slot);
        let (rank, host_index) = match self.queues[slot].storage {
            Storage::BuiltIn => (self.rank(slot, borrowed), None),
            Storage::Host => {
                poll.host_queues.push(queue);
                ((0, 0), Some(poll.host_queues.len() as u32 - 1))
            }
        };
        let seat = Seat { queue, rank, host_index, held_by_other: false, borrowed, served: false };
        poll.cursor.add(seat);
        true
    }
}
