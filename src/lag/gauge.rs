//! Rules L2, L3 and L7: the lag and health of queues of either kind, worked out when they are read.

use super::{History, Signs};
use crate::collections::Slot;
use crate::poll::Access;
use crate::registry::Queue;
use crate::{Health, Losses, Storage, Totals};

pub(crate) struct Gauge {
    pub health: Health,
    pub lag: Option<u64>,
    pub in_flight: u64,
}

impl Access<'_> {
    pub fn gauge(&self, queue: Slot) -> Gauge {
        let Queue { topic, storage, active, ref vitals, .. } = self.queues[queue];
        let lag = self.lag_of(queue);
        let in_flight = match storage {
            Storage::BuiltIn => self.built_in.leased(queue),
            Storage::Host => self.host_queues[queue].in_flight,
        };
        let capacity = self.settings.of(topic).queue_capacity;
        let full_of_a_key = self.built_in.key_at_bound(queue, capacity).is_some();
        let signs = Signs { active, full_of_a_key, blocked: self.blocked(queue).is_some(), lag };
        Gauge {
            health: vitals.health(&signs, self.settings.of(topic), self.now_ms),
            lag,
            in_flight,
        }
    }

    pub fn add_up<Q>(&self, queues: impl Fn() -> Q, losses: Losses, history: &History) -> Totals
    where
        Q: Iterator<Item = Slot>,
    {
        let active = || queues().filter(|&queue| self.queues[queue].active);
        let mut totals = Totals::new(losses);
        active().for_each(|queue| totals.add(&self.gauge(queue)));
        let lag = totals.lag.filter(|_| totals.regions > 0);
        totals.trend = lag.and_then(|lag| history.trend(active(), lag, self.now_ms));
        totals
    }

    /// `None` also for a slot that has no active queue.
    pub fn known_lag(&self, queue: Slot) -> Option<u64> {
        self.queues.get(queue).filter(|entry| entry.active).and_then(|_| self.lag_of(queue))
    }

    /// A host's queue never does, since its changes are not followed at once.
    pub fn rests(&self, queue: Slot) -> bool {
        self.queues[queue].storage == Storage::BuiltIn && self.known_lag(queue) == Some(0)
    }

    fn lag_of(&self, queue: Slot) -> Option<u64> {
        match self.queues[queue].storage {
            Storage::BuiltIn => self.built_in.lag(queue),
            Storage::Host => self.host_queues[queue].lag,
        }
    }
}
