//! Rule P5: whose turn it is.

use crate::Order;

const BORROWED: u64 = u64::MAX;
const NOT_WAITING: u64 = BORROWED - 1;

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
    /// known one, because only a visit makes it known. Borrowed queues come last, by lag.
    pub fn rank(&self, order: Order, lag: Option<u64>, borrowed: bool) -> (u64, u64) {
        let by_lag = lag.map_or(0, |lag| !lag);
        match order {
            _ if borrowed => (BORROWED, by_lag),
            Order::Lag => (self.waiting_since, by_lag),
            Order::RoundRobin => (self.waiting_since, self.served_at),
        }
    }

    pub fn left_unserved(&mut self, tick: u64) {
        self.waiting_since = self.waiting_since.min(tick);
    }

    pub fn served(&mut self, tick: u64) {
        *self = Self { waiting_since: NOT_WAITING, served_at: tick };
    }

    pub fn found_empty(&mut self) {
        self.waiting_since = NOT_WAITING;
    }

    pub fn served_after(&self, tick: u64) -> bool {
        self.served_at > tick
    }
}
