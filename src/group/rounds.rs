//! Serving several rounds of a poll at once, where nothing in them needs a decision. The response
//! is the one that event after event would give, and each queue's share of it is one lease.

use super::Group;
use crate::collections::{Key, Slot};
use crate::poll::{Poll, Seat};
use crate::{Delivery, Token};

impl Group {
    /// Returns whether it served any. The cursor is at the start of a round.
    pub(super) fn serve_rounds(&mut self, poll: &mut Poll, consumer: Slot) -> bool {
        let Some((rounds, bytes)) = self.plain_rounds(poll, consumer) else { return false };
        let (queues, start) = (poll.cursor.seats.len(), poll.deliveries.len());
        let events = rounds * queues;
        if poll.deliveries.try_reserve(events).is_err()
            || !self.built_in.can_lease(queues, &mut self.time)
        {
            return false;
        }
        if queues > 1 {
            let (token, queue) = (Token::from_raw(0), poll.cursor.seat().queue);
            let blank = Delivery { token, queue, event_id: 0, size_bytes: 0, attempt: 0 };
            poll.deliveries.resize(start + events, blank);
        }
        for (turn, &Seat { queue: id, .. }) in poll.cursor.seats.iter().enumerate() {
            let config = self.settings.of(self.queues[id.slot()].topic);
            let run = self.built_in.first_ready(id.slot(), rounds);
            let leased = self.built_in.lease((id, run), consumer, config, &mut self.time);
            if queues == 1 {
                poll.deliveries.extend(leased);
            } else {
                let places = poll.deliveries[start + turn..].iter_mut().step_by(queues);
                leased.zip(places).for_each(|(delivery, place)| *place = delivery);
            }
            self.served(id.slot());
        }
        self.counters.deliveries += (events - queues) as u64;
        poll.cursor.take_rounds(events as u32, bytes);
        true
    }

    /// How many whole rounds plainly fit, if several do, and their bytes.
    fn plain_rounds(&self, poll: &Poll, consumer: Slot) -> Option<(usize, u64)> {
        let (seats, access) = (&poll.cursor.seats, self.access());
        let (room_events, room_bytes) = poll.cursor.room();
        let room_built_in = poll.budget.max_built_in_events as usize - poll.deliveries.len();
        let mut rounds = room_events.min(room_built_in) / seats.len();
        for seat in seats {
            if rounds < 2 || seat.host_index.is_some() || seat.borrowed && !seat.served {
                return None;
            }
            let queue = access.before_taking_from(seat, poll, consumer).ok()?;
            let room_in_flight = access.room_in_flight(queue, self.config_of(queue));
            rounds = self.built_in.ready_run(queue, room_in_flight.min(rounds as u64) as usize);
        }
        while rounds >= 2 {
            let mut bytes = 0u64;
            for queue in seats.iter().map(|seat| seat.queue.slot()) {
                let run = self.built_in.first_ready(queue, rounds);
                bytes =
                    bytes.saturating_add(self.built_in.plain_bytes(run, self.config_of(queue))?);
            }
            if bytes < room_bytes {
                return Some((rounds, bytes));
            }
            rounds /= 2;
        }
        None
    }
}
