//! Rule P5: whose turn it is. Times are ticks of a counter, which no clock can tie.

use super::{Access, Seat};
use crate::collections::Slot;
use crate::registry::Queue;
use crate::{Order, Storage};

/// Smaller for the queue that goes first; names break ties.
pub(super) type Rank = (u64, u64);

const BORROWED: u64 = u64::MAX;

/// When a queue last gave an event.
#[derive(Debug, Default)]
pub(crate) struct Turn {
    served_at: u64,
}

impl Turn {
    pub fn served(&mut self, tick: u64) {
        self.served_at = tick;
    }

    pub fn served_after(&self, tick: u64) -> bool {
        self.served_at > tick
    }
}

impl Access<'_> {
    /// Borrowed queues come last, by lag.
    #[inline]
    pub fn rank(&self, queue: Slot, borrowed: bool) -> Rank {
        let waiting_since = self.ready.waiting_since(queue).min(BORROWED - 1);
        match self.settings.of_group.order {
            _ if borrowed => (BORROWED, self.rank_by_lag(queue)),
            Order::Lag => (waiting_since, self.rank_by_lag(queue)),
            Order::RoundRobin => (waiting_since, self.queues[queue].turn.served_at),
        }
    }

    /// An unknown lag goes before any known one, because only a visit makes it known.
    #[inline]
    pub(super) fn rank_by_lag(&self, queue: Slot) -> u64 {
        let lag = match self.queues[queue].storage {
            Storage::BuiltIn => self.built_in.lag(queue),
            Storage::Host => self.host_queues[queue].lag,
        };
        lag.map_or(0, |lag| (!lag).saturating_sub(1))
    }

    /// Returns whether any had to move.
    pub fn sort_seats(&self, seats: &mut [Seat]) -> bool {
        // A queue that was removed since it was seated has no name, and is passed over in its turn.
        let queue = |seat: &Seat| Some(&self.queues[self.queues.find(seat.queue)?]);
        let by_name = |a: &Seat, b: &Seat| match (queue(a), queue(b)) {
            (Some(a), Some(b)) => self.by_name(a, b),
            (a, b) => a.is_some().cmp(&b.is_some()),
        };
        let compare = |a: &Seat, b: &Seat| a.rank.cmp(&b.rank).then_with(|| by_name(a, b));
        let must_move = !seats.is_sorted_by(|a, b| compare(a, b).is_le());
        if must_move {
            seats.sort_unstable_by(compare);
        }
        must_move
    }

    /// Into the order in which a poll would take them.
    pub fn sort_queues(&self, queues: &mut [Slot]) {
        queues.sort_unstable_by(|&a, &b| {
            let by_name = || self.by_name(&self.queues[a], &self.queues[b]);
            self.rank(a, false).cmp(&self.rank(b, false)).then_with(by_name)
        });
    }

    fn by_name(&self, a: &Queue, b: &Queue) -> std::cmp::Ordering {
        match a.topic == b.topic {
            true => a.region.cmp(&b.region),
            false => self.topics[a.topic].name.cmp(&self.topics[b.topic].name),
        }
    }
}
