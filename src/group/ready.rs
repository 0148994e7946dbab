//! Keeping the ready queues true. A queue's storage notes each change by itself, so only a change
//! of its owner, its settings or its leadership is told here.

use super::Group;
use crate::Storage;
use crate::collections::{Marks, Slot, Tracked};
use crate::poll::{HostQueue, Poll};
use crate::queue::Queues;

pub(super) fn changed<'a>(
    storage: Storage,
    built_in: &'a mut Queues,
    host_queues: &'a mut Tracked<HostQueue>,
) -> &'a mut Marks {
    match storage {
        Storage::BuiltIn => built_in.changed(),
        Storage::Host => &mut host_queues.changed,
    }
}

impl Group {
    pub(super) fn note_changed(&mut self, queue: Slot) {
        changed(self.queues[queue].storage, &mut self.built_in, &mut self.host_queues).mark(queue);
    }

    /// Before a poll, which asks the host about its own queues anyway.
    pub(super) fn place_changed_built_in(&mut self) {
        while let Some(queue) = self.built_in.changed().pop() {
            self.place(queue);
        }
    }

    pub(super) fn place_all_changed(&mut self) {
        self.place_changed_built_in();
        while let Some(queue) = self.host_queues.changed.pop() {
            self.place(queue);
        }
    }

    /// A queue's first work may need a little memory, which a poll must not.
    pub(super) fn place_if_new(&mut self, queue: Slot) {
        if !self.ready.contains(queue) {
            self.place_changed_built_in();
        }
    }

    /// The ready queues are left in that order too, which is likely to be near the next poll's.
    pub(super) fn put_in_order(&mut self, poll: &mut Poll) {
        let seats = &mut poll.cursor.seats;
        if seats.len() > 1 && self.access().sort_seats(seats) {
            for queue in seats.iter().filter_map(|seat| self.queues.find(seat.queue)) {
                self.ready.move_to_back(queue, self.queues[queue].topic);
            }
        }
        if poll.names_many_topics {
            self.access().share_out(poll);
        }
    }

    /// There is no `taker` if it has left in the middle of its poll.
    pub(super) fn served(&mut self, queue: Slot, taker: Option<Slot>, is_keyed: bool) {
        taker.into_iter().for_each(|taker| self.note_taker(queue, taker, is_keyed));
        self.counters.deliveries += 1;
        let tick = self.next_tick();
        let entry = &mut self.queues[queue];
        entry.turn.served(tick);
        entry.vitals.head_moved();
        self.ready.end_waiting(queue, entry.topic);
    }

    pub(super) fn deferred(&mut self, queue: Slot) {
        self.counters.deferrals += 1;
        self.left_unserved(queue);
    }

    /// None of these built-in queues has waited longer than another.
    pub(super) fn left_unserved_together(&mut self, queues: &mut [Slot]) {
        self.access().sort_queues(queues);
        queues.iter().for_each(|&queue| self.left_unserved(queue));
    }

    pub(super) fn left_unserved(&mut self, queue: Slot) {
        let tick = self.next_tick();
        self.ready.begin_waiting(queue, self.queues[queue].topic, tick);
    }

    fn place(&mut self, queue: Slot) {
        let Some(topic) = self.queues.get(queue).map(|entry| entry.topic) else { return };
        let standing = self.access().standing(queue);
        self.ready.update(queue, topic, standing);
        self.history.note_change(queue, standing.is_none() && self.access().rests(queue));
        if let Some(standing) = standing {
            self.wakes.observe(topic, standing);
            if standing.lent_at.is_some() || standing.reader.is_none() {
                let wait_ms = self.settings.of(topic).borrow_after_ms;
                self.built_in.time_keys(queue, wait_ms, &mut self.time);
            }
        }
    }
}
