//! The steps of a run, and how they are drawn.

use std::ops::Range;

use fastrand::Rng;
use weir::{Budget, Config, Exhausted, Handover, LossCause, Order, Ordering};

use crate::{CONSUMERS, REGIONS, TOPICS};

/// Which topics a call names.
pub type Topics = [bool; TOPICS];

/// One of whatever there is when the step is taken; with nothing, the step does nothing.
#[derive(Debug, Clone, Copy)]
pub struct Pick(usize);

impl Pick {
    pub const FIRST: Self = Self(0);

    pub fn among(self, len: usize) -> Option<usize> {
        self.0.checked_rem(len)
    }
}

/// What happens to the cluster. Each node learns of a change of layout in its own time.
#[derive(Debug, Clone, Copy)]
pub enum Change {
    Forward {
        ms: u64,
    },
    Backward {
        ms: u64,
    },
    /// The consumer dies without a word, or comes back.
    Silence {
        consumer: usize,
    },
    /// The Region is added, removed or led by another node.
    Lead {
        topic: usize,
        region: usize,
        leader: Option<usize>,
    },
    /// The topic is dropped, or made anew.
    Topic {
        topic: usize,
    },
    Learn {
        node: usize,
    },
    Call {
        node: usize,
        call: Call,
    },
}

/// What a host does on one node.
#[derive(Debug, Clone, Copy)]
pub enum Call {
    Tick,
    /// One of `SETTINGS`, for the group or a topic. With no value, it goes back.
    Configure {
        topic: Option<usize>,
        setting: usize,
        value: Option<u64>,
    },
    Join {
        consumers: [bool; CONSUMERS],
        topics: Topics,
    },
    KeepAlive {
        consumer: usize,
        topic: usize,
    },
    Heartbeat {
        consumer: usize,
    },
    DoneAtPoll {
        consumer: usize,
        done: bool,
    },
    Leave {
        consumer: usize,
    },
    Evict {
        consumer: usize,
    },
    Release {
        consumer: usize,
        failed: bool,
    },
    Unsubscribe {
        consumer: usize,
        topic: usize,
    },
    SetLastOwner {
        queue: Pick,
        consumer: usize,
    },
    ForgetIdle,
    Offer {
        queue: Pick,
        events: u64,
        size_bytes: u64,
        entries: u64,
        age_ms: Option<u64>,
    },
    OfferAhead {
        queue: Pick,
        spot: Spot,
        size_bytes: u64,
    },
    SetUnoffered {
        queue: Pick,
        entries: Option<u64>,
    },
    Report {
        queue: Pick,
    },
    Seek {
        queue: Pick,
    },
    Lose {
        queue: Pick,
        cause: LossCause,
        entries: Option<u64>,
    },
    Unpark {
        queue: Pick,
        event: Pick,
        discard: bool,
    },
    /// A whole poll, with no other call in between.
    Poll {
        consumer: usize,
        topics: Topics,
        budget: Budget,
    },
    BeginPoll {
        consumer: usize,
        topics: Topics,
        budget: Budget,
    },
    StepPoll {
        poll: Pick,
        tries_to_send: bool,
    },
    EndPoll {
        poll: Pick,
        cancel: bool,
    },
    /// Polls again for each consumer that the group names.
    Wake,
    /// One call for this many receipts in a row, which come round again if there are fewer.
    AckAll {
        first: Pick,
        count: usize,
    },
    /// With `keep`, the receipt may be used again, late.
    Settle {
        receipt: Pick,
        how: Settle,
        keep: bool,
    },
}

/// Where in its queue an event is offered.
#[derive(Debug, Clone, Copy)]
pub enum Spot {
    First,
    Next,
    Last,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Settle {
    Ack,
    /// An ack, unless the event is poison.
    Process,
    Nack,
    NackPartlyRead {
        position: u64,
    },
    HandBack,
    Resize {
        size_bytes: u64,
    },
    Renew,
}

const ORDERINGS: [Ordering; 4] = [Ordering::None, Ordering::Owner, Ordering::Strict, Ordering::Key];

/// A setting's name, the values to try, and how the model takes one.
type Knob = (&'static str, Range<u64>, fn(&mut Config, u64));

pub const SETTINGS: [Knob; 16] = [
    ("lease-ms", 10..400, |config, ms| config.lease_ms = ms),
    ("stall-timeout-ms", 10..400, |config, ms| config.stall_timeout_ms = ms),
    ("backoff-ms", 0..30, |config, ms| config.backoff_ms = ms),
    ("max-attempts", 1..5, |config, most| config.max_attempts = Some(most as u32)),
    ("weight", 1..5, |config, weight| config.weight = weight),
    ("pass-after", 1..4, |config, most| config.pass_after = Some(most as u32)),
    ("queue-capacity", 3..30, |config, events| config.queue_capacity = events),
    ("exhausted", 0..2, |config, n| {
        config.exhausted = [Exhausted::Park, Exhausted::Discard][n as usize]
    }),
    ("ordering", 0..3, |config, n| config.ordering = ORDERINGS[n as usize]),
    ("handover", 0..2, |config, n| {
        config.handover = [Handover::Commit, Handover::Poll][n as usize]
    }),
    ("start-delay-ms", 0..60, |config, ms| config.start_delay_ms = ms),
    ("rejoin-wait-ms", 0..200, |config, ms| config.rejoin_wait_ms = ms),
    ("follow-load", 0..2, |config, n| config.follow_load = n == 1),
    ("paused", 0..2, |config, n| config.paused = n == 1),
    ("max-in-flight", 1..9, |config, most| config.max_in_flight = Some(most as u32)),
    ("response-target-ms", 0..120, |config, ms| {
        config.response_target_ms =
            (ms > 0).then_some(if ms < 60 { ms } else { Config::AUTO_TARGET })
    }),
];

type Draw = fn(&mut Rng, usize) -> Change;

/// Each kind of step, with its usual weight.
const KINDS: [(u32, Draw); 37] = [
    (60, |r, _| Change::Forward { ms: r.u64(1..20) }),
    (2, |r, _| Change::Forward { ms: r.u64(100..2_000) }),
    (1, |r, _| Change::Forward { ms: r.u64(5_000..90_000) }),
    (3, |r, _| Change::Backward { ms: r.u64(1..200) }),
    (4, |r, _| Change::Silence { consumer: consumer(r) }),
    (8, |r, nodes| {
        let leader = (r.u8(..4) > 0).then(|| r.usize(..nodes));
        Change::Lead { topic: r.usize(..TOPICS), region: r.usize(..REGIONS), leader }
    }),
    (1, |r, _| Change::Topic { topic: r.usize(..TOPICS) }),
    (20, |r, nodes| Change::Learn { node: r.usize(..nodes) }),
    (10, |r, n| on(r, n, |_| Call::Tick)),
    (8, |r, n| on(r, n, configure)),
    (4, |r, n| on(r, n, |r| Call::Join { consumers: flags(r), topics: flags(r) })),
    (6, |r, n| on(r, n, |r| Call::Leave { consumer: consumer(r) })),
    (4, |r, n| on(r, n, |r| Call::Evict { consumer: consumer(r) })),
    (4, |r, n| on(r, n, |r| Call::Unsubscribe { consumer: consumer(r), topic: r.usize(..TOPICS) })),
    (6, |r, n| on(r, n, |r| Call::Release { consumer: consumer(r), failed: r.bool() })),
    (20, |r, n| on(r, n, |r| Call::KeepAlive { consumer: consumer(r), topic: r.usize(..TOPICS) })),
    (4, |r, n| on(r, n, |r| Call::SetLastOwner { queue: pick(r), consumer: consumer(r) })),
    (6, |r, n| on(r, n, |_| Call::ForgetIdle)),
    (20, |r, n| on(r, n, |r| Call::Heartbeat { consumer: consumer(r) })),
    (10, |r, n| on(r, n, |r| Call::DoneAtPoll { consumer: consumer(r), done: r.u8(..4) > 0 })),
    (100, |r, n| on(r, n, offer)),
    (12, |r, n| {
        let spot = if r.bool() { Spot::First } else { Spot::Next };
        on(r, n, |r| Call::OfferAhead { queue: pick(r), spot, size_bytes: size(r) })
    }),
    (10, |r, n| {
        let entries = [None, Some(0), Some(0), Some(0), Some(7)][r.usize(..5)];
        on(r, n, |r| Call::SetUnoffered { queue: pick(r), entries })
    }),
    (15, |r, n| on(r, n, |r| Call::Report { queue: pick(r) })),
    (3, |r, n| on(r, n, |r| Call::Seek { queue: pick(r) })),
    (5, |r, n| {
        let cause = LossCause::ALL[r.usize(..LossCause::ALL.len())];
        on(r, n, |r| Call::Lose { queue: pick(r), cause, entries: r.u64(..9).checked_sub(1) })
    }),
    (15, |r, n| on(r, n, |r| Call::Unpark { queue: pick(r), event: pick(r), discard: r.bool() })),
    (130, |r, n| {
        on(r, n, |r| Call::Poll { consumer: consumer(r), topics: topics(r), budget: budget(r) })
    }),
    (30, |r, n| {
        on(r, n, |r| Call::BeginPoll {
            consumer: consumer(r),
            topics: topics(r),
            budget: budget(r),
        })
    }),
    (220, |r, n| on(r, n, |r| Call::StepPoll { poll: pick(r), tries_to_send: r.u8(..6) == 0 })),
    (4, |r, n| on(r, n, |r| Call::EndPoll { poll: pick(r), cancel: r.bool() })),
    (60, |r, n| on(r, n, |_| Call::Wake)),
    (220, |r, n| settle(r, n, Settle::Process)),
    (25, |r, n| on(r, n, |r| Call::AckAll { first: pick(r), count: few_or_many(r) as usize })),
    (30, |r, n| settle(r, n, Settle::Nack)),
    (30, |r, n| {
        let position = r.u64(..4);
        settle(r, n, Settle::NackPartlyRead { position })
    }),
    (40, |r, n| {
        let resize = Settle::Resize { size_bytes: size(r) };
        let how = [Settle::HandBack, Settle::Renew, resize][r.usize(..3)];
        settle(r, n, how)
    }),
];

/// The weights of one run. Leaving some kinds out and stressing others reaches states that an even
/// mix does not.
pub struct Mix([u32; KINDS.len()]);

impl Mix {
    pub fn new(rng: &mut Rng) -> Self {
        let mut sum = 0;
        Self(KINDS.map(|(weight, _)| {
            let least = usize::from(weight >= 60);
            sum += weight * [0, 1, 1, 1, 2, 8][rng.usize(least..6)];
            sum
        }))
    }

    pub fn draw(&self, rng: &mut Rng, nodes: usize) -> Change {
        let roll = rng.u32(..self.0[KINDS.len() - 1]);
        KINDS[self.0.partition_point(|&sum| sum <= roll)].1(rng, nodes)
    }
}

pub fn config(rng: &mut Rng) -> Config {
    let mut config = Config::default();
    if rng.u8(..8) == 0 {
        return config;
    }
    config.lease_ms = rng.u64(10..400);
    config.consumer_timeout_ms = rng.u64(10..400);
    config.stall_timeout_ms = rng.u64(10..400);
    config.backoff_ms = [0, 0, rng.u64(1..40), Config::GROWING_BACKOFF][rng.usize(..4)];
    config.response_target_ms =
        [None, None, Some(rng.u64(1..60)), Some(Config::AUTO_TARGET)][rng.usize(..4)];
    config.max_attempts = Some(rng.u32(..5)).filter(|&attempts| attempts > 0);
    config.pass_after = Some(rng.u32(..3)).filter(|&failures| failures > 0);
    config.exhausted = if rng.bool() { Exhausted::Park } else { Exhausted::Discard };
    config.queue_capacity = if rng.u8(..8) == 0 { 150 } else { rng.u64(3..12) };
    config.order = if rng.bool() { Order::Lag } else { Order::RoundRobin };
    config.ordering = if rng.bool() { Ordering::Key } else { ORDERINGS[rng.usize(..3)] };
    if rng.u8(..4) == 0 {
        (config.start_delay_ms, config.rejoin_wait_ms) = (rng.u64(..60), rng.u64(..200));
    }
    (config.follow_load, config.load_interval_ms) = (rng.u8(..4) == 0, rng.u64(5..60));
    config.handover = if rng.u8(..4) == 0 { Handover::Poll } else { Handover::Commit };
    config.weight = rng.u64(1..4);
    config.report_moves = rng.bool();
    // The model learns from the notices when a grace begins.
    let graces_ms = [0, rng.u64(1..100), Config::GRACE_OF_THE_LEASE];
    config.handover_grace_ms = if config.report_moves { graces_ms[rng.usize(..3)] } else { 0 };
    config
}

fn on(rng: &mut Rng, nodes: usize, call: impl FnOnce(&mut Rng) -> Call) -> Change {
    Change::Call { node: rng.usize(..nodes), call: call(rng) }
}

fn settle(rng: &mut Rng, nodes: usize, how: Settle) -> Change {
    on(rng, nodes, |rng| Call::Settle { receipt: pick(rng), how, keep: rng.u8(..4) == 0 })
}

fn configure(rng: &mut Rng) -> Call {
    let (topic, setting) = (rng.usize(..=TOPICS).checked_sub(1), rng.usize(..SETTINGS.len()));
    // The library's defaults are too long for a run, so only a topic's setting goes back.
    let value = (topic.is_none() || rng.u8(..4) > 0).then(|| rng.u64(SETTINGS[setting].1.clone()));
    Call::Configure { topic, setting, value }
}

pub fn offer(rng: &mut Rng) -> Call {
    let age_ms = (rng.u8(..8) == 0).then(|| rng.u64(..500));
    let (events, entries) = (few_or_many(rng), rng.u64(..4));
    Call::Offer { queue: pick(rng), events, size_bytes: size(rng), entries, age_ms }
}

fn few_or_many(rng: &mut Rng) -> u64 {
    let most = if rng.u8(..6) == 0 { 80 } else { 3 };
    rng.u64(..=most)
}

fn pick(rng: &mut Rng) -> Pick {
    Pick(rng.usize(..1_000))
}

fn consumer(rng: &mut Rng) -> usize {
    rng.usize(..CONSUMERS)
}

fn flags<const N: usize>(rng: &mut Rng) -> [bool; N] {
    std::array::from_fn(|_| rng.bool())
}

fn topics(rng: &mut Rng) -> Topics {
    if rng.bool() { [true; TOPICS] } else { flags(rng) }
}

/// In tens, as budgets are, so that exact fits are common.
fn size(rng: &mut Rng) -> u64 {
    let tens = if rng.u8(..10) == 0 { 20 } else { 6 };
    10 * rng.u64(..tens)
}

fn budget(rng: &mut Rng) -> Budget {
    let mut sometimes = |limits| if rng.u8(..4) == 0 { rng.u32(limits) } else { u32::MAX };
    let (events, built_in_events, tens) = (sometimes(1..4), sometimes(1..4), sometimes(4..16));
    let scale = if rng.u8(..10) == 0 { 300 } else { 10 };
    Budget::new(scale * rng.u64(..14))
        .with_hard_limit(10 * u64::from(tens))
        .with_max_events(events)
        .with_max_built_in_events(built_in_events)
        .with_one_per_region(rng.u8(..8) == 0)
        .with_timeout_ms(if rng.u8(..4) == 0 { rng.u64(..250) } else { u64::MAX })
}
