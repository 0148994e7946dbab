//! The members of a topic by how much of it they hold, and then by their totals.
//!
//! Where subscriptions differ, the richest member may have nothing of this topic to give, and a
//! search by totals alone would walk the group at each join. A ranking costs a step for each change
//! of a member's total, so topics whose members read very many others have none.

use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::RangeBounds;

use itertools::{Either, Itertools};

use super::standings::First;
use super::{Class, Ownership};
use crate::collections::Slot;
use crate::memory;

/// The most topics of a class for which rankings pay.
const MOST_TOPICS: usize = 16;
/// How many of a topic's classes that is judged by.
const SAMPLED_CLASSES: usize = 8;

/// By the topic's Regions that a member holds, its total, and when it came to that total.
pub(super) type Ranking = BTreeMap<(u32, u32, u64), Slot>;

impl Class {
    pub(super) fn is_narrow(&self) -> bool {
        self.topics.len() <= MOST_TOPICS
    }
}

impl Ownership {
    /// A topic keeps its ranking while it has members, so one that comes and goes builds it once.
    pub(super) fn review_ranking(&mut self, topic: Slot) {
        let entry = &self.topics[topic];
        let is_narrow = |class: Slot| self.classes[class].is_narrow();
        if entry.ranking.is_some() && entry.classes.len == 0 {
            self.topics[topic].ranking = None;
            self.ranked_topics -= 1;
        } else if entry.ranking.is_none()
            && entry.classes.len > 1
            && self.classes_of(topic).take(SAMPLED_CLASSES).all(is_narrow)
            && memory::check_for_consumers(entry.subscribers as usize * memory::ITEM_BYTES).is_ok()
        {
            let members = self.classes_of(topic).flat_map(|class| self.members_of(class));
            let ranking = members.map(|member| (self.rank(member, topic), member)).collect();
            self.topics[topic].ranking = Some(ranking);
            self.ranked_topics += 1;
        }
    }

    /// Adds the member to the rankings of its class's topics, or takes it out of them.
    pub(super) fn set_ranked(&mut self, member: Slot, class: Slot, is_ranked: bool) {
        if self.ranked_topics == 0 {
            return;
        }
        for &topic in self.classes[class].topics.iter() {
            let Some(mut ranking) = self.topics[topic].ranking.take() else { continue };
            let rank = self.rank(member, topic);
            _ = if is_ranked { ranking.insert(rank, member) } else { ranking.remove(&rank) };
            self.topics[topic].ranking = Some(ranking);
        }
    }

    /// Those of the topics that have a ranking. Where members read very many, usually none has.
    pub(super) fn ranked_among(&self, topics: &[Slot]) -> impl Iterator<Item = Slot> {
        let topics = if self.ranked_topics == 0 { &[] } else { topics };
        topics.iter().copied().filter(|&topic| self.topics[topic].ranking.is_some())
    }

    /// The members that hold so many of the topic's Regions, by total; `None` if it has no ranking.
    pub(super) fn ranked(
        &self,
        topic: Slot,
        first: First,
        counts: &impl RangeBounds<u32>,
    ) -> Option<impl Iterator<Item = Slot>> {
        let ranking = self.topics[topic].ranking.as_ref()?;
        let count_from = |least: u32| Some(ranking.range((least, 0, 0)..).next()?.0.0);
        let held = successors(count_from(0), |held| count_from(held + 1));
        let parts = held.filter(|held| counts.contains(held)).map(|held| {
            let part = ranking.range((held, 0, 0)..(held + 1, 0, 0)).map(|(_, &member)| member);
            if first == First::Poorest { Either::Left(part) } else { Either::Right(part.rev()) }
        });
        Some(parts.kmerge_by(move |&a, &b| first.key(self.total(a)) < first.key(self.total(b))))
    }

    fn rank(&self, member: Slot, topic: Slot) -> (u32, u32, u64) {
        (self.held(member, topic), self.total(member), self.members[member].listed_at)
    }
}
