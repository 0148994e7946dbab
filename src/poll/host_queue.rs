//! What Weir knows of a queue that its host keeps.

use crate::{ConsumerId, PollId, Reason, Report};

#[derive(Debug, Default)]
pub(crate) struct HostQueue {
    /// As last reported.
    pub lag: Option<u64>,
    pub in_flight: u64,
    pub lingering: u32,
    /// Events that a poll could take, as far as is known. It saturates.
    pub ready: u16,
    /// Whether a report outside a poll has told of some since the last visit began.
    pub announced: bool,
    /// How many events were admitted in all, and of those how many the report knew of. Both wrap.
    pub admitted: u32,
    pub admitted_at_report: u32,
    pub last_taker: u64,
    pub admitted_ms: u64,
    /// The poll that may have the head in its hands, so that no other overtakes it.
    pub visitor: u64,
}

impl HostQueue {
    /// One that is not `current` may have missed what was admitted since it was made.
    pub fn take_report(&mut self, report: &Report, current: bool) {
        (self.lag, self.in_flight) = (report.lag(), report.backlog.in_flight);
        self.lingering = report.backlog.lingering.try_into().unwrap_or(u32::MAX);
        if current {
            self.admitted_at_report = self.admitted;
        }
    }

    /// The report that was just taken came outside a poll.
    pub fn announce(&mut self, report: &Report) {
        self.ready = report.ready();
        self.announced = self.ready > 0;
    }

    /// The report that was just taken is for this consumer's poll. Returns whether another holds events.
    pub fn plan_for(&mut self, consumer: ConsumerId, report: &Report) -> bool {
        let holder = report.holder.map_or(self.last_taker, ConsumerId::raw);
        let held_by_other = self.in_flight > 0 && holder != consumer.raw();
        // Weir will not see the end of a hold that only this report knows of.
        let unforeseen = held_by_other && !self.is_held_by_other(consumer);
        let announced = if self.announced { self.ready } else { 0 };
        self.ready = if unforeseen { 0 } else { report.ready().max(announced) };
        held_by_other
    }

    pub fn begin_visit(&mut self, poll: PollId) {
        (self.visitor, self.announced) = (poll.raw(), false);
    }

    pub fn handed_back(&mut self) {
        self.ready = self.ready.saturating_add(1);
    }

    pub fn forget_report(&mut self) {
        (self.lag, self.in_flight, self.ready) = (None, 0, 0);
        self.admitted_at_report = self.admitted;
    }

    pub fn admit(&mut self, consumer: ConsumerId, now_ms: u64) {
        self.admitted_ms = now_ms;
        // A report that came during the visit has left this event out already.
        self.ready = self.ready.saturating_sub(u16::from(!self.announced));
        (self.last_taker, self.admitted) = (consumer.raw(), self.admitted.wrapping_add(1));
    }

    /// At most this many, since some may have been settled after the report.
    pub fn in_flight_now(&self) -> u64 {
        self.in_flight.saturating_add(self.admitted.wrapping_sub(self.admitted_at_report).into())
    }

    /// Who is taken to hold the events that were reported in flight.
    pub fn holder(&self) -> Option<ConsumerId> {
        (self.in_flight > 0).then_some(self.last_taker())
    }

    pub fn is_held_by_other(&self, consumer: ConsumerId) -> bool {
        self.in_flight_now() > 0 && self.last_taker != 0 && self.last_taker != consumer.raw()
    }

    /// A poll could take nothing. What was announced meanwhile it may have missed.
    pub fn gave_nothing(&mut self) {
        if !self.announced {
            self.ready = 0;
        }
    }

    pub fn last_taker(&self) -> ConsumerId {
        ConsumerId::from_raw(self.last_taker)
    }

    /// What a faster consumer could have had by now, and a count of deliveries that may wrap.
    pub fn waiting_and_delivered(&self) -> (u64, u32) {
        let out_of_reach = self.in_flight_now().saturating_add(self.lingering.into());
        (self.lag.unwrap_or(0).saturating_sub(out_of_reach), self.admitted)
    }

    /// Why the queue had no event for a poll.
    pub fn why_empty(&self) -> Reason {
        match self.lag {
            Some(0) => Reason::CaughtUp,
            Some(lag) if lag <= self.in_flight => Reason::InFlight,
            _ => Reason::NotReady,
        }
    }
}
