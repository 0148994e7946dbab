//! Rule O6: no single move that keeps each topic level may narrow a gap of two in totals.
//!
//! Such a move can appear only where the giver has gained or the taker has lost, so only those
//! members are examined. Each move lowers the sum of squared totals, so the search ends.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::{Either, Itertools};
use rustc_hash::FxHashMap;

use super::Ownership;
use super::standings::First;
use crate::collections::Slot;

/// For each class, the classes that share a topic with it that has no ranking; `None` if they are many.
type Neighbours = FxHashMap<Slot, Option<Vec<Slot>>>;

/// Members to examine, the most extreme total first and then in the order that they came.
struct Suspects {
    first: First,
    heap: BinaryHeap<Reverse<(u32, u64, Slot)>>,
    arrivals: u64,
}

impl Suspects {
    fn new(first: First) -> Self {
        Self { first, heap: BinaryHeap::new(), arrivals: 0 }
    }

    fn add(&mut self, members: &[Slot], ownership: &Ownership) {
        for &member in members {
            self.arrivals += 1;
            let key = self.first.key(ownership.total(member));
            self.heap.push(Reverse((key, self.arrivals, member)));
        }
    }

    fn pop(&mut self) -> Option<Slot> {
        self.heap.pop().map(|Reverse((_, _, member))| member)
    }
}

struct Transfer {
    giver: Slot,
    taker: Slot,
    topic: Slot,
}

impl Ownership {
    pub(super) fn even_out_totals(&mut self) {
        let mut neighbours = Neighbours::default();
        // Usually, levelling the topics has evened the totals too.
        if !self.any_gap_near_changes(&mut neighbours) {
            return;
        }
        let mut takers = Suspects::new(First::Poorest);
        let mut givers = Suspects::new(First::Richest);
        loop {
            takers.add(&self.pending.poorer, self);
            givers.add(&self.pending.richer, self);
            self.pending.poorer.clear();
            self.pending.richer.clear();

            let (member, suspects) = match takers.pop() {
                Some(taker) => (taker, &mut takers),
                None => match givers.pop() {
                    Some(giver) => (giver, &mut givers),
                    None => return,
                },
            };
            let Some(class) = self.members[member].class else { continue };
            let near = neighbours.entry(class).or_insert_with(|| self.neighbours(class));
            let first = match suspects.first {
                First::Poorest => First::Richest,
                First::Richest => First::Poorest,
            };
            let others = match near {
                Some(near) => Either::Left(self.standings(near.iter().copied(), first)),
                None => Either::Right(
                    self.standings_where(first, |other| self.share_a_topic(class, other)),
                ),
            };
            let by_total =
                |&a: &Slot, &b: &Slot| first.key(self.total(a)) < first.key(self.total(b));
            let others = others.merge_by(self.best_ranked(member, first), by_total);
            let transfer = self.find(member, first, others);
            if let Some(Transfer { giver, taker, topic }) = transfer {
                self.release(giver, topic, 1);
                self.grant(taker, topic, 1);
                suspects.add(&[member], self);
            }
        }
    }

    /// Whether passing one of the topic's Regions keeps it level and narrows a gap in totals.
    pub(super) fn evens(&self, topic: Slot, taker: Slot, giver: Slot) -> bool {
        self.held(giver, topic) > self.held(taker, topic)
            && self.total(giver) >= self.total(taker) + 2
    }

    fn any_gap_near_changes(&self, neighbours: &mut Neighbours) -> bool {
        let (least, most) = (self.totals_and_classes.first(), self.totals_and_classes.last());
        if least.zip(most).is_none_or(|(least, most)| most.0 - least.0 < 2) {
            return false;
        }
        let changed = self.pending.poorer.iter().chain(&self.pending.richer);
        for class in changed.filter_map(|&member| self.members[member].class).dedup() {
            if self.ranked_among(&self.classes[class].topics).next().is_some() {
                return true;
            }
            neighbours.entry(class).or_insert_with(|| self.neighbours(class));
        }
        neighbours.values().any(|near| {
            near.as_ref().is_none_or(|near| {
                let totals = near.iter().flat_map(|&class| self.classes[class].by_total.keys());
                totals.minmax().into_option().is_some_and(|(least, most)| most - least >= 2)
            })
        })
    }

    fn neighbours(&self, class: Slot) -> Option<Vec<Slot>> {
        let topics = self.classes[class].topics.iter().copied();
        let topics = topics.filter(|&topic| self.topics[topic].ranking.is_none());
        let are_few = topics.clone().all(|topic| self.are_few(self.topics[topic].classes.len));
        are_few.then(|| topics.flat_map(|topic| self.classes_of(topic)).dedup().unique().collect())
    }

    /// The first by total with whom the member could pass a Region of a topic that has a ranking.
    fn best_ranked(&self, member: Slot, first: First) -> Option<Slot> {
        let partners = self.ranked_among(self.topics_of(member)).filter_map(|topic| {
            let held = self.held(member, topic);
            let counts = if first == First::Richest { held + 1..u32::MAX } else { 0..held };
            self.ranked(topic, first, &counts)?.next()
        });
        partners.min_by_key(|&partner| first.key(self.total(partner)))
    }

    fn share_a_topic(&self, one: Slot, other: Slot) -> bool {
        let [one, other] = [one, other].map(|class| self.classes[class].topics.iter());
        one.merge_join_by(other, Ord::cmp).any(|topic| topic.is_both())
    }

    /// The transfer across the widest gap between the member and the others, who come in that order.
    fn find(
        &self,
        member: Slot,
        first: First,
        others: impl Iterator<Item = Slot>,
    ) -> Option<Transfer> {
        others
            .map(|other| if first == First::Richest { (other, member) } else { (member, other) })
            .take_while(|&(giver, taker)| self.total(giver) >= self.total(taker) + 2)
            .find_map(|(giver, taker)| {
                Some(Transfer { giver, taker, topic: self.topic_to_give(giver, taker)? })
            })
    }

    /// A topic that stays level if the giver passes one Region to the taker. Its newest is tried
    /// first: that Region may have come in this very rebalance.
    fn topic_to_give(&self, giver: Slot, taker: Slot) -> Option<Slot> {
        let subscribed = &self.classes[self.members[taker].class?].topics;
        let entry = &self.members[giver];
        let newest = (entry.newest_topic, self.held(giver, entry.newest_topic));
        let held = entry.holdings.iter().rev().map(|one| (one.topic, one.regions.len()));
        let (topic, _) = std::iter::once(newest).chain(held).find(|(topic, held)| {
            *held > self.held(taker, *topic) && subscribed.binary_search(topic).is_ok()
        })?;
        Some(topic)
    }
}
