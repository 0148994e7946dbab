//! What Weir knows of a queue that its host keeps.

use crate::Reason;

#[derive(Debug, Default)]
pub(crate) struct HostQueue {
    /// As last reported.
    pub lag: Option<u64>,
    pub in_flight: u64,
    pub last_taker: u64,
    /// The poll that may have the head in its hands, so that no other overtakes it.
    pub visitor: u64,
}

impl HostQueue {
    pub fn forget_report(&mut self) {
        (self.lag, self.in_flight) = (None, 0);
    }

    /// Why the queue had no event for a poll.
    #[inline]
    pub fn why_empty(&self) -> Reason {
        match self.lag {
            Some(0) => Reason::CaughtUp,
            Some(lag) if lag <= self.in_flight => Reason::InFlight,
            _ => Reason::NotReady,
        }
    }
}
