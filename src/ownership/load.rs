//! Rule O9: how owners cope, and which Regions an idle one and one that is behind should trade.
//!
//! A trade is one Region for another of the same topic, so it changes no count. It rests on two
//! reviews in a row, so that a burst moves nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Reason;
use crate::collections::{Slot, Table};
use crate::poll::LastPoll;

/// For how many reviews a traded Region stays put, and for how many it does not go back.
const STAYS: u64 = 60;
const STAYS_AWAY: u64 = 600;

/// A consumer has been given events, and has answered for none since.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Debt {
    pub since_ms: u64,
    /// Whether the lease of one of them, in a built-in queue, has ended.
    pub lapsed: bool,
}

/// How an owner is coping.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coping {
    Idle,
    Behind,
}

impl Coping {
    /// `None` if something other than its own speed holds the consumer up.
    pub fn after(poll: &LastPoll, interval_ms: u64, now_ms: u64) -> Option<Self> {
        use Reason::{Alone, BudgetFull, CountLimit, InFlightLimit, Paced};
        match poll.summary.reason {
            _ if now_ms - poll.at_ms > interval_ms => Some(Self::Behind),
            InFlightLimit | Paced | BudgetFull | CountLimit | Alone => Some(Self::Behind),
            reason => (reason <= Reason::NotReady).then_some(Self::Idle),
        }
    }
}

/// One owned Region at a review.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reading {
    pub region: Slot,
    pub topic: Slot,
    pub owner: Slot,
    pub coping: Option<Coping>,
    /// What is yet to be delivered.
    pub waiting: u64,
    /// A count of deliveries, which may wrap.
    pub delivered: u32,
}

#[derive(Debug, Default)]
struct History {
    /// Its `coping` is `Behind` only if this Region was backlogged.
    last: Option<Reading>,
    /// When it was last traded, and who gave it up.
    traded: Option<(u64, Slot)>,
}

/// A Region over the last interval.
#[derive(Debug, Clone, Copy)]
struct Trend {
    now: Reading,
    delivered: u64,
    growth: u64,
    /// How its owner coped with it at both ends of the interval.
    lasting: Option<Coping>,
}

impl Trend {
    fn work(&self) -> u64 {
        self.delivered.saturating_add(self.growth)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Load {
    histories: Table<History>,
}

impl Load {
    pub fn forget(&mut self, region: Slot) {
        if self.histories.get(region).is_some() {
            self.histories[region] = History::default();
        }
    }

    /// Returns the pairs of Regions to trade. Each consumer is in at most one.
    pub fn review(
        &mut self,
        readings: &[Reading],
        interval_ms: u64,
        now_ms: u64,
    ) -> Vec<[Slot; 2]> {
        let mut by_owner: BTreeMap<Slot, Vec<Trend>> = BTreeMap::new();
        for &reading in readings {
            by_owner.entry(reading.owner).or_default().push(self.follow(reading));
        }
        let is_idle =
            |regions: &&Vec<Trend>| regions.iter().all(|r| r.lasting == Some(Coping::Idle));
        let mut idle: Vec<&Vec<Trend>> = by_owner.values().filter(is_idle).collect();
        idle.sort_by_cached_key(|regions| delivered(regions));
        let may_move = |trend: &Trend, to: Slot| {
            self.histories[trend.now.region].traded.is_none_or(|(at_ms, from)| {
                (now_ms - at_ms) / interval_ms >= if from == to { STAYS_AWAY } else { STAYS }
            })
        };

        let mut trades = Vec::new();
        for (giver_delivered, surplus) in surpluses(&by_owner) {
            let trade = surplus.iter().find_map(|wanted| {
                idle.iter().enumerate().find_map(|(index, taker)| {
                    // A backlog that shrinks is moved only to one who then has no more to do.
                    let helps =
                        wanted.growth > 0 || delivered(taker) + wanted.delivered <= giver_delivered;
                    let gifts = taker.iter().filter(|gift| {
                        gift.now.topic == wanted.now.topic
                            && gift.work() < wanted.work().max(1)
                            && may_move(gift, wanted.now.owner)
                            && may_move(wanted, gift.now.owner)
                    });
                    Some((
                        index,
                        [wanted.now, gifts.min_by_key(|gift| gift.work()).filter(|_| helps)?.now],
                    ))
                })
            });
            if let Some((taker, pair)) = trade {
                idle.remove(taker);
                trades.push(pair);
            }
        }
        for traded in trades.as_flattened() {
            self.histories[traded.region].traded = Some((now_ms, traded.owner));
        }
        trades.iter().map(|pair| pair.map(|traded| traded.region)).collect()
    }

    fn follow(&mut self, mut now: Reading) -> Trend {
        if self.histories.get(now.region).is_none() {
            self.histories.put(now.region, History::default());
        }
        let last = self.histories[now.region].last.filter(|last| last.owner == now.owner);
        let before = last.unwrap_or(now);
        // The count falls when events come back.
        let delivered = (now.delivered.wrapping_sub(before.delivered) as i32).max(0) as u64;
        // A backlog is more than an interval's deliveries.
        now.coping.take_if(|coping| *coping == Coping::Behind && now.waiting <= delivered);
        self.histories[now.region].last = Some(now);
        let lasting = last.and_then(|last| last.coping).filter(|&then| Some(then) == now.coping);
        Trend { now, delivered, growth: now.waiting.saturating_sub(before.waiting), lasting }
    }
}

fn delivered(regions: &[Trend]) -> u64 {
    regions.iter().map(|region| region.delivered).sum()
}

/// For each owner of several backlogged Regions, the most burdened first: its deliveries, and those
/// Regions. It keeps the worst one, which would only put another consumer behind instead.
fn surpluses(by_owner: &BTreeMap<Slot, Vec<Trend>>) -> Vec<(u64, Vec<&Trend>)> {
    let mut all = Vec::new();
    for regions in by_owner.values() {
        let mut behind: Vec<_> =
            regions.iter().filter(|r| r.lasting == Some(Coping::Behind)).collect();
        if behind.len() > 1 {
            behind.sort_by_key(|region| Reverse(region.now.waiting));
            all.push((delivered(regions), behind.split_off(1)));
        }
    }
    all.sort_by_key(|(_, surplus)| Reverse(surplus[0].now.waiting));
    all
}
