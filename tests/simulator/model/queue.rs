//! One queue as a list of events, from which every figure is counted when it is read.

use weir::{
    Backlog, Blocked, Candidate, ConsumerId, Counts, Event, Failing, Mode, QueueId, Reason, Report,
    Storage,
};

use super::passing::Passing;
use super::{Grace, Topic};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready {
        from_ms: u64,
    },
    /// The host has taken it from its own queue, and is asking about it or putting it back.
    InHand {
        holder: ConsumerId,
    },
    Leased {
        holder: ConsumerId,
        until_ms: u64,
    },
    Parked,
    /// Acked or discarded, and waiting for the frontier to pass.
    Settled,
}

impl State {
    pub const READY: Self = Self::Ready { from_ms: 0 };
}

#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub event: Event,
    pub state: State,
    pub failures: u32,
    /// The moment of its newest delivery.
    pub delivery: u64,
    /// The moment of that delivery, or of its latest renewal.
    pub lease_began: u64,
    /// Those of the deliveries before it whose tokens are still good for an ack.
    pub earlier: [u64; 8],
    pub failed_by: Option<ConsumerId>,
    /// Rule Q11.
    pub furthest_read: u64,
}

#[derive(Debug)]
pub struct Queue {
    pub id: QueueId,
    pub topic: usize,
    pub region: usize,
    pub mode: Mode,
    pub storage: Storage,
    pub active: bool,
    pub owner: Option<usize>,
    /// Its owner according to the notices.
    pub announced_owner: Option<ConsumerId>,
    pub entries: Vec<Entry>,
    pub passing: Passing,
    pub frontier: Option<u64>,
    pub grace: Option<Grace>,
    /// The moment at which its present owner last took an event.
    pub read_by_owner: Option<u64>,
    /// The frontier that is shown until the host has heard of a discard.
    pub held_frontier: Option<Option<u64>>,
    /// The unsettled events that Weir knows to have failed, each with the time since when.
    pub failing: Vec<(Failing, u64)>,
    /// The number of each sample that knows its lag, with that lag.
    pub samples: Vec<(usize, u64)>,
    /// Only `offered`, `acked` and `discarded` are kept here.
    pub totals: Counts,
    pub unoffered: Option<u64>,
    /// Rule L4: the entries that its events were last reported to stand for, if it is a buffer.
    pub lingering: Option<u64>,
    /// The lag and the events in flight that the host last reported.
    pub reported: (Option<u64>, u64),
    /// Admissions that the last report may have missed.
    pub unreported: u64,
    pub work_since_ms: Option<u64>,
    pub refused: Option<Blocked>,
    pub waiting_since: Option<u64>,
    pub served: Option<(u64, ConsumerId)>,
    pub served_ms: u64,
    /// When the last poll that was sent to it began.
    pub visited_by: u64,
    /// Whether it has ever delivered with no order, so that several may hold its events.
    pub was_unordered: bool,
    /// Whether the host has ever stated its last owner, which may cost moves.
    pub stated: bool,
}

impl Queue {
    pub fn new(id: QueueId, topic: usize, of: &Topic, region: usize) -> Self {
        Self {
            id,
            topic,
            region,
            mode: of.mode,
            storage: of.storage,
            active: true,
            owner: None,
            announced_owner: None,
            entries: Vec::new(),
            passing: Passing::default(),
            frontier: None,
            grace: None,
            read_by_owner: None,
            held_frontier: None,
            failing: Vec::new(),
            samples: Vec::new(),
            totals: Counts::default(),
            unoffered: Some(0),
            lingering: None,
            reported: (None, 0),
            unreported: 0,
            work_since_ms: None,
            refused: None,
            waiting_since: None,
            served: None,
            served_ms: 0,
            visited_by: 0,
            was_unordered: false,
            stated: false,
        }
    }

    pub fn is_built_in(&self) -> bool {
        self.storage == Storage::BuiltIn
    }

    pub fn insert(&mut self, index: usize, event: Event) {
        self.totals.offered += 1;
        self.entries.insert(
            index,
            Entry {
                event: Event { entries: event.entries.max(1), ..event },
                state: State::READY,
                failures: 0,
                delivery: 0,
                lease_began: 0,
                earlier: [0; 8],
                failed_by: None,
                furthest_read: 0,
            },
        );
    }

    /// Rule Q7.
    pub fn empty(&mut self) {
        self.totals.discarded += self.unsettled().count() as u64;
        self.entries.clear();
        self.passing = Passing::default();
        self.samples.clear();
        (self.frontier, self.unoffered, self.reported) = (None, Some(0), (None, 0));
        if self.lingering.is_some() {
            (self.lingering, self.unoffered) = (Some(0), None);
        }
        self.unreported = 0;
        self.see_work(false, 0);
    }

    /// Rules Q6 and L3: the frontier passes what it can, and the stall timer starts again.
    pub fn settle(&mut self, index: usize, now_ms: u64) {
        self.entries[index].state = State::Settled;
        self.progress(self.entries[index].event.id);
        while self.entries.first().is_some_and(|entry| entry.state == State::Settled) {
            self.frontier = Some(self.entries.remove(0).event.id);
        }
        self.look_for_work(now_ms);
    }

    pub fn progress(&mut self, event_id: u64) {
        self.work_since_ms = None;
        self.refused.take_if(|refused| refused.event_id == event_id);
        self.forgive(event_id);
    }

    pub fn note_failure(&mut self, event: Failing, now_ms: u64) {
        match self.failing.iter_mut().find(|(known, _)| known.event_id == event.event_id) {
            Some((known, _)) => *known = event,
            None => self.failing.push((event, now_ms)),
        }
    }

    pub fn forgive(&mut self, event_id: u64) {
        self.failing.retain(|(known, _)| known.event_id != event_id);
    }

    /// Weir sees a built-in queue at all times, and a host's only in reports.
    pub fn look_for_work(&mut self, now_ms: u64) {
        if self.is_built_in() {
            self.see_work(!self.entries.is_empty() || self.lag() > Some(0), now_ms);
        }
    }

    pub fn take_report(&mut self, report: &Report, made_after: u64, now_ms: u64) {
        if self.served.is_none_or(|(moment, _)| moment < made_after) {
            self.unreported = 0;
        }
        let Backlog { ready, in_flight, pending, .. } = report.backlog;
        let lag = (!report.lag_unknown).then_some(ready + in_flight + pending);
        self.reported = (lag, in_flight);
        if let Some(lag) = lag {
            self.see_work(self.active && lag > 0, now_ms);
        }
    }

    /// What the host says of its own queue. Not every host knows who holds its events.
    pub fn report(&self) -> Report {
        let in_flight = self.holders().count() as u64;
        let ready = self.unsettled().count() as u64 - in_flight;
        let pending = self.unoffered.unwrap_or(0);
        Report {
            backlog: Backlog { ready, in_flight, pending, ..Backlog::default() },
            lag_unknown: self.unoffered.is_none(),
            holder: self.leaseholders().chain(self.holders()).next().filter(|_| self.region < 2),
        }
    }

    /// As far as Weir can know.
    pub fn in_flight(&self) -> u64 {
        if self.is_built_in() { self.counts().leased } else { self.reported.1 + self.unreported }
    }

    pub fn unsettled(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.state != State::Settled)
    }

    /// Events that went out with no order are owed no handover. A newcomer is spared it if it gets
    /// the slot of their last taker, which is an id's lowest 26 bits.
    pub fn let_pass_for_last_taker(&mut self, newcomer: ConsumerId) {
        let applies = self.is_built_in() && self.was_unordered;
        if let Some((_, taker)) = &mut self.served
            && applies
            && (taker.raw() ^ newcomer.raw()).trailing_zeros() >= 26
        {
            *taker = newcomer;
        }
    }

    pub fn leaseholders(&self) -> impl Iterator<Item = ConsumerId> {
        self.entries.iter().filter_map(|entry| match entry.state {
            State::Leased { holder, .. } => Some(holder),
            _ => None,
        })
    }

    pub fn find(&self, event_id: u64) -> Option<usize> {
        self.entries.iter().position(|entry| entry.event.id == event_id)
    }

    /// The first ready event that is not passed over, or why there is none.
    pub fn head(&self, now_ms: u64, passes: impl Fn(&Entry) -> bool) -> Result<Candidate, Reason> {
        for &Entry { event, state, failures, .. } in self.entries.iter().filter(|e| !passes(e)) {
            if let State::Ready { from_ms } = state {
                let (event_id, size_bytes) = (event.id, event.size_bytes);
                let head = Candidate { event_id, size_bytes, failed_attempts: failures };
                return if from_ms <= now_ms { Ok(head) } else { Err(Reason::BackingOff) };
            }
        }
        Err(match self.counts() {
            counts if counts.ready > 0 => Reason::BackingOff,
            counts if counts.parked > 0 => Reason::Parked,
            counts if counts.leased > 0 => Reason::InFlight,
            _ => Reason::CaughtUp,
        })
    }

    /// Rule L4, or the host's last word.
    pub fn lag(&self) -> Option<u64> {
        match self.storage {
            Storage::Host => self.reported.0,
            Storage::BuiltIn => {
                let offered = self.lingering.unwrap_or(self.offered_entries());
                Some((self.unoffered? + offered).max((!self.entries.is_empty()).into()))
            }
        }
    }

    pub fn offered_entries(&self) -> u64 {
        self.unsettled().map(|entry| entry.event.entries).sum()
    }

    pub fn counts(&self) -> Counts {
        let mut counts = self.totals;
        for entry in &self.entries {
            match entry.state {
                State::Ready { .. } => counts.ready += 1,
                State::InHand { .. } | State::Leased { .. } => counts.leased += 1,
                State::Parked => counts.parked += 1,
                State::Settled => {}
            }
        }
        counts
    }

    fn holders(&self) -> impl Iterator<Item = ConsumerId> {
        self.entries.iter().filter_map(|entry| match entry.state {
            State::InHand { holder } | State::Leased { holder, .. } => Some(holder),
            _ => None,
        })
    }

    fn see_work(&mut self, has_work: bool, now_ms: u64) {
        if has_work {
            self.work_since_ms.get_or_insert(now_ms);
        } else {
            (self.work_since_ms, self.refused) = (None, None);
            self.failing.clear();
        }
    }
}
