//! Rule O9: which Regions an idle owner and one that is behind should trade.
//!
//! A trade is one Region for another of the same topic, so it changes no count. It rests on two
//! reviews in a row, so that a burst moves nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::coping::{Coping, Reading};
use crate::collections::Slot;
use crate::deadlines::{Deadlines, Due};

/// For how many reviews a traded Region stays put, and for how many it does not go back.
const STAYS: u64 = 60;
const STAYS_AWAY: u64 = 600;

/// A Region over the last interval.
#[derive(Debug, Clone, Copy)]
struct Interval {
    now: Reading,
    delivered: u64,
    growth: u64,
    /// How its owner coped with it at both ends of the interval.
    lasting: Option<Coping>,
}

impl Interval {
    fn work(&self) -> u64 {
        self.delivered.saturating_add(self.growth)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Load {
    /// By Region, from the last review. There `coping` is `Behind` only if it was backlogged.
    last: FxHashMap<Slot, Reading>,
    /// When each Region was last traded, and who gave it up.
    traded: FxHashMap<Slot, (u64, Slot)>,
    pub review_is_planned: bool,
}

impl Load {
    pub fn forget(&mut self, region: Slot) {
        self.last.remove(&region);
        self.traded.remove(&region);
    }

    /// Polls keep the reviews going, so a group that nobody polls has nothing to wake up for.
    pub fn plan_review(&mut self, interval_ms: u64, time: &mut Deadlines) {
        if time.reserve(1).is_ok() {
            self.review_is_planned = true;
            time.start(Due::Review, interval_ms);
        }
    }

    /// Returns the pairs of Regions to trade. Each consumer is in at most one.
    pub fn review(
        &mut self,
        readings: &[Reading],
        interval_ms: u64,
        now_ms: u64,
    ) -> Vec<[Slot; 2]> {
        self.review_is_planned = false;
        let mut last = std::mem::take(&mut self.last);
        let mut by_owner: BTreeMap<Slot, Vec<Interval>> = BTreeMap::new();
        for &reading in readings {
            let interval = self.follow(reading, last.remove(&reading.region));
            by_owner.entry(reading.owner).or_default().push(interval);
        }
        let is_idle =
            |regions: &&Vec<Interval>| regions.iter().all(|r| r.lasting == Some(Coping::Idle));
        let mut idle: Vec<&Vec<Interval>> = by_owner.values().filter(is_idle).collect();
        idle.sort_by_cached_key(|regions| delivered(regions));
        let may_move = |region: &Interval, to: Slot| {
            self.traded.get(&region.now.region).is_none_or(|&(at_ms, from)| {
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
            self.traded.insert(traded.region, (now_ms, traded.owner));
        }
        trades.iter().map(|pair| pair.map(|traded| traded.region)).collect()
    }

    fn follow(&mut self, mut now: Reading, last: Option<Reading>) -> Interval {
        let last = last.filter(|last| last.owner == now.owner);
        let before = last.unwrap_or(now);
        // The count falls when events come back.
        let delivered = (now.delivered.wrapping_sub(before.delivered) as i32).max(0) as u64;
        // A backlog is more than an interval's deliveries.
        now.coping.take_if(|coping| *coping == Coping::Behind && now.waiting <= delivered);
        self.last.insert(now.region, now);
        let lasting = last.and_then(|last| last.coping).filter(|&then| Some(then) == now.coping);
        Interval { now, delivered, growth: now.waiting.saturating_sub(before.waiting), lasting }
    }
}

fn delivered(regions: &[Interval]) -> u64 {
    regions.iter().map(|region| region.delivered).sum()
}

/// For each owner of several backlogged Regions, the most burdened first: its deliveries, and those
/// Regions. It keeps the worst one, which would only put another consumer behind instead.
fn surpluses(by_owner: &BTreeMap<Slot, Vec<Interval>>) -> Vec<(u64, Vec<&Interval>)> {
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
