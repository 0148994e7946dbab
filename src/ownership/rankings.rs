//! The members of a topic by how much of it they hold, and then by their totals.
//!
//! Where subscriptions differ, the richest member may have nothing of this topic to give, and a
//! search by totals alone would walk the group at each join. A ranking costs a step for each change
//! of a member's total, so topics whose members read very many others have none.

use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::RangeBounds;

use itertools::{Either, Itertools};

use super::Ownership;
use super::standings::First;
use crate::collections::Slot;
use crate::memory;

/// The most topics of a class for which rankings pay.
const MOST_TOPICS: usize = 16;
/// How many of a topic's classes that is judged by.
const SAMPLED_CLASSES: usize = 8;

/// By the topic's Regions that a member holds, its total, and when it came to that total.
pub(super) type Ranking = BTreeMap<(u32, u32, u64), Slot>;

impl Ownership {
    /// A topic keeps its ranking while it has members, so one that comes and goes builds it once.
    pub(super) fn review_ranking(&mut self, topic: Slot) {
        let (entry, classes) = (&self.topics[topic], &self.topics[topic].classes);
        let is_narrow = |&class: &Slot| self.classes[class].topics.len() <= MOST_TOPICS;
        if entry.ranking.is_some() && classes.is_empty() {
            self.topics[topic].ranking = None;
            self.ranked_topics -= 1;
        } else if entry.ranking.is_none()
            && classes.len() > 1
            && classes.iter().take(SAMPLED_CLASSES).all(is_narrow)
            && memory::check_for_consumers(entry.subscribers as usize * memory::ITEM_BYTES).is_ok()
        {
            let members = classes.iter().flat_map(|&class| self.members_of(class));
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
