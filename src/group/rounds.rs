//! Serving several rounds of a poll at once. Each queue's share of them is one lease.

use super::Group;
use crate::collections::{Key, Slot};
use crate::poll::{Poll, Seat};
use crate::{Delivery, Token};

impl Group {
    /// Returns whether it served any. The cursor is at the start of a round.
    pub(super) fn serve_rounds(&mut self, poll: &mut Poll, consumer: Slot) -> bool {
        let Some((rounds, bytes)) = self.access().whole_rounds(poll, consumer) else {
            return false;
        };
        let (queues, start) = (poll.cursor.in_round().len(), poll.deliveries.len());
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
        for (turn, &Seat { queue: id, .. }) in poll.cursor.in_round().iter().enumerate() {
            let config = self.settings.of(self.queues[id.slot()].topic);
            let run = self.built_in.first_ready(id.slot(), rounds);
            let leased = self.built_in.lease((id, run), consumer, config, &mut self.time);
            if queues == 1 {
                poll.deliveries.extend(leased);
            } else {
                let places = poll.deliveries[start + turn..].iter_mut().step_by(queues);
                leased.zip(places).for_each(|(delivery, place)| *place = delivery);
            }
            poll.from_buffers += rounds * usize::from(self.built_in.is_buffer(id.slot()));
            self.served(id.slot(), Some(consumer), false);
        }
        self.counters.deliveries += (events - queues) as u64;
        poll.cursor.take_rounds(events as u32, bytes);
        true
    }
}
