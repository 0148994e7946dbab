//! Rules O1 and O2: within a topic, loads differ by at most one, at the fewest moves.
//!
//! With R Regions and C subscribers, each ends with R / C and R % C of them with one more. Only
//! what a member holds beyond that is taken from it, so no balanced assignment moves less.

use std::ops::RangeBounds;

use itertools::Either;

use super::standings::First;
use super::{Ownership, Topic};
use crate::collections::Slot;

#[derive(Clone, Copy)]
struct Share {
    topic: Slot,
    subscribers: u32,
    base: u32,
    spare: u32,
}

impl Ownership {
    pub(super) fn level_topics(&mut self, topics: &[Slot]) {
        let uneven: Vec<Share> = topics.iter().filter_map(|&topic| self.uneven(topic)).collect();
        // Forced moves come first in all topics, so that the choices see the totals that result.
        for share in &uneven {
            self.shed_surplus(share);
        }
        for share in &uneven {
            self.shed_spares(share);
            self.fill_to_base(share);
        }
        for share in &uneven {
            self.deal_spares(share);
        }
    }

    /// Whether levelling the topic could pass a Region from the giver, or an orphan, to the taker.
    pub(super) fn levels(&self, topic: Slot, taker: Slot, giver: Option<Slot>) -> bool {
        let Some(Share { base, spare, .. }) = self.uneven(topic) else { return false };
        let with_spares = self.holders(topic, base + 1..);
        let may_take = base + u32::from(with_spares < spare);
        let may_keep = base + u32::from(with_spares <= spare);
        self.held(taker, topic) < may_take
            && giver.is_none_or(|giver| self.held(giver, topic) > may_keep)
    }

    fn uneven(&self, topic: Slot) -> Option<Share> {
        let Topic { subscribers, regions, .. } = self.topics[topic];
        let base = regions.checked_div(subscribers)?;
        let spare = regions % subscribers;
        let level = self.holders(topic, base + 1..=base + 1) == spare
            && (base == 0 || self.holders(topic, base..=base) == subscribers - spare);
        (!level).then_some(Share { topic, subscribers, base, spare })
    }

    fn shed_surplus(&mut self, &Share { topic, base, .. }: &Share) {
        let over = self.holders(topic, base + 2..);
        for (member, held) in self.pick(topic, First::Richest, over, base + 2..) {
            self.release(member, topic, held - base - 1);
        }
    }

    fn shed_spares(&mut self, &Share { topic, base, spare, .. }: &Share) {
        let too_many = self.holders(topic, base + 1..).saturating_sub(spare);
        for (member, _) in self.pick(topic, First::Richest, too_many, base + 1..) {
            self.release(member, topic, 1);
        }
    }

    fn fill_to_base(&mut self, &Share { topic, subscribers, base, .. }: &Share) {
        let short = if base == 0 { 0 } else { subscribers - self.holders(topic, base..) };
        for (member, held) in self.pick(topic, First::Poorest, short, ..base) {
            self.grant(member, topic, base - held);
        }
    }

    fn deal_spares(&mut self, &Share { topic, base, .. }: &Share) {
        let left = self.topics[topic].orphans.len();
        for (member, _) in self.pick(topic, First::Poorest, left, ..=base) {
            self.grant(member, topic, 1);
        }
    }

    /// How many members hold a count of the topic's Regions that is in the range and above zero.
    fn holders(&self, topic: Slot, counts: impl RangeBounds<u32>) -> u32 {
        self.topics[topic].holders_by_count.range(counts).map(|(_, holders)| holders).sum()
    }

    /// The first subscribers by total whose count is in the range, each with that count.
    fn pick(
        &self,
        topic: Slot,
        first: First,
        wanted: u32,
        counts: impl RangeBounds<u32>,
    ) -> Vec<(Slot, u32)> {
        if wanted == 0 {
            return Vec::new();
        }
        let members = match self.ranked(topic, first, &counts) {
            Some(ranked) => Either::Left(ranked),
            None => Either::Right(self.standings_in(topic, first)),
        };
        members
            .map(|member| (member, self.held(member, topic)))
            .filter(|(_, held)| counts.contains(held))
            .take(wanted as usize)
            .collect()
    }
}
