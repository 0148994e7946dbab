//! Rule P5: whose turn it is.

use crate::Order;

const NOT_WAITING: u64 = u64::MAX;

/// A queue's place in the order. Its times are ticks of a counter, which no clock can tie.
#[derive(Debug)]
pub(crate) struct Turn {
    waiting_since: u64,
    served_at: u64,
}

impl Default for Turn {
    fn default() -> Self {
        Self { waiting_since: NOT_WAITING, served_at: 0 }
    }
}

impl Turn {
    /// Smaller for the queue that goes first; names break ties. An unknown lag goes before any
    /// known one, because only a visit makes it known.
    #[inline]
    pub fn rank(&self, order: Order, lag: Option<u64>) -> (u64, u64) {
        let among_equals = match order {
            Order::Lag => lag.map_or(0, |lag| !lag),
            Order::RoundRobin => self.served_at,
        };
        (self.waiting_since, among_equals)
    }

    #[inline]
    pub fn left_unserved(&mut self, tick: u64) {
        self.waiting_since = self.waiting_since.min(tick);
    }

    #[inline]
    pub fn served(&mut self, tick: u64) {
        *self = Self { waiting_since: NOT_WAITING, served_at: tick };
    }

    #[inline]
    pub fn found_empty(&mut self) {
        self.waiting_since = NOT_WAITING;
    }

    #[inline]
    pub fn served_after(&self, tick: u64) -> bool {
        self.served_at > tick
    }
}
