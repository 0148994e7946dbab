//! Rule L7: several queues added up.

use super::Gauge;
use crate::{Health, Losses, Trend};

/// The active queues of a topic or a group, added up. Sums saturate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// How many queues are active.
    pub regions: u64,
    /// Entries not yet settled; `None` while the lag of any of the queues is unknown.
    pub lag: Option<u64>,
    /// Events that consumers hold.
    pub in_flight: u64,
    /// The worst verdict on any of the queues; [`Health::Inactive`] if there is none.
    pub health: Health,
    /// All that was reported lost, also of queues that are inactive or removed.
    pub losses: Losses,
    /// How the total lag has changed, since all of the queues' lags were known.
    pub trend: Option<Trend>,
}

impl Totals {
    pub(super) fn new(losses: Losses) -> Self {
        Self {
            regions: 0,
            lag: Some(0),
            in_flight: 0,
            health: Health::Inactive,
            losses,
            trend: None,
        }
    }

    pub(super) fn add(&mut self, queue: &Gauge) {
        self.regions += 1;
        self.lag = self.lag.zip(queue.lag).map(|(sum, lag)| sum.saturating_add(lag));
        self.in_flight = self.in_flight.saturating_add(queue.in_flight);
        self.health = self.health.max(queue.health);
    }
}
