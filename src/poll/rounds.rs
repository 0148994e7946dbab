//! When several rounds of a poll can be served at once, since nothing in them needs a decision.
//! The response is the one that event after event would give.

use super::{Access, Poll};
use crate::collections::{Key, Slot};

impl Access<'_> {
    /// How many whole rounds fit, if several do, and their bytes. The cursor is at the start of one.
    pub fn whole_rounds(&self, poll: &Poll, consumer: Slot) -> Option<(usize, u64)> {
        let seats = poll.cursor.in_round();
        let config_of = |queue: Slot| self.settings.of(self.queues[queue].topic);
        let (room_events, room_bytes) = poll.cursor.room();
        let mut rounds = room_events.min(poll.room_for_deliveries()) / seats.len();
        let mut counted = 0;
        for seat in seats {
            if seat.host_index.is_some() || seat.borrowed && !seat.served {
                return None;
            }
            rounds = self.built_in.ready_run(seat.queue.slot(), rounds);
            if rounds < 2 {
                return None;
            }
            let queue = self.before_taking(seat, poll, consumer).ok()?;
            counted += usize::from(!self.built_in.is_buffer(queue));
            rounds = self.room_in_flight(queue, config_of(queue)).min(rounds as u64) as usize;
        }
        rounds = rounds.min(poll.room_for_built_in().checked_div(counted).unwrap_or(rounds));
        while rounds >= 2 {
            let mut bytes = 0u64;
            for queue in seats.iter().map(|seat| seat.queue.slot()) {
                let run = self.built_in.first_ready(queue, rounds);
                bytes = bytes.saturating_add(self.built_in.plain_bytes(run)?);
            }
            if bytes < room_bytes {
                return Some((rounds, bytes));
            }
            rounds /= 2;
        }
        None
    }
}
