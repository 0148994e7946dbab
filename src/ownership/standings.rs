//! Each class's members in the order of their totals, so that the richest or the poorest are
//! found without walking the group.

use std::iter::successors;

use itertools::{Either, Itertools};

use super::Ownership;
use crate::collections::{List, Slot};

const FEW_CLASSES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum First {
    Poorest,
    Richest,
}

impl First {
    /// Smaller for the member that comes first.
    pub fn key(self, total: u32) -> u32 {
        match self {
            Self::Poorest => total,
            Self::Richest => !total,
        }
    }
}

impl Ownership {
    pub(super) fn change_class(&mut self, member: Slot, class: Option<Slot>) {
        self.unlist(member);
        self.members[member].class = class;
        self.list(member);
    }

    pub(super) fn members_of(&self, class: Slot) -> impl Iterator<Item = Slot> {
        self.class_standings(class, First::Poorest)
    }

    /// The members of these classes by total. Ties go to whoever has had that total longest, which
    /// depends on the history alone.
    pub(super) fn standings(
        &self,
        classes: impl Iterator<Item = Slot>,
        first: First,
    ) -> impl Iterator<Item = Slot> {
        let keyed = classes.enumerate().map(move |(position, class)| {
            let key = move |member| (first.key(self.members[member].total), position, member);
            self.class_standings(class, first).map(key)
        });
        keyed.kmerge().map(|(_, _, member)| member)
    }

    /// The topic's subscribers by total.
    pub(super) fn standings_in(&self, topic: Slot, first: First) -> impl Iterator<Item = Slot> {
        match self.are_few(self.topics[topic].classes.len) {
            true => Either::Left(self.standings(self.classes_of(topic), first)),
            false => Either::Right(self.standings_where(first, move |class| {
                self.classes[class].topics.binary_search(&topic).is_ok()
            })),
        }
    }

    /// Whether it is quicker to merge that many classes than to pick them out of all as they come.
    pub(super) fn are_few(&self, classes: usize) -> bool {
        classes.saturating_mul(classes)
            <= self.totals_and_classes.len().max(FEW_CLASSES * FEW_CLASSES)
    }

    /// As [`standings`](Self::standings), at no cost for the classes that are not reached.
    pub(super) fn standings_where(
        &self,
        first: First,
        wanted: impl Fn(Slot) -> bool,
    ) -> impl Iterator<Item = Slot> {
        let all = match first {
            First::Poorest => Either::Left(self.totals_and_classes.iter()),
            First::Richest => Either::Right(self.totals_and_classes.iter().rev()),
        };
        all.filter(move |&&(_, class)| wanted(class)).flat_map(|&(total, class)| {
            self.classes[class].by_total[&total].iter(&self.members, |member| member.links)
        })
    }

    fn class_standings(&self, class: Slot, first: First) -> impl Iterator<Item = Slot> {
        let mut totals = self.classes[class].by_total.values();
        let mut next_total = move || match first {
            First::Poorest => totals.next()?.first(),
            First::Richest => totals.next_back()?.first(),
        };
        successors(next_total(), move |&member| {
            self.members[member].links.next().or_else(&mut next_total)
        })
    }

    pub(super) fn list(&mut self, member: Slot) {
        let Some(slot) = self.members[member].class else { return };
        self.listings += 1;
        self.members[member].listed_at = self.listings;
        self.set_ranked(member, slot, true);
        let (class, total) = (&mut self.classes[slot], self.members[member].total);
        class.size += 1;
        let peers = class.by_total.entry(total).or_insert_with(|| {
            self.totals_and_classes.insert((total, slot));
            List::default()
        });
        peers.push_back(&mut self.members, member, |member| &mut member.links);
    }

    /// While a member is not listed, its class, holdings and total may change.
    pub(super) fn unlist(&mut self, member: Slot) {
        let Some(slot) = self.members[member].class else { return };
        self.set_ranked(member, slot, false);
        let class = &mut self.classes[slot];
        class.size -= 1;
        let total = self.members[member].total;
        let peers = class.by_total.get_mut(&total).expect("a member is listed under its total");
        peers.remove(&mut self.members, member, |member| &mut member.links);
        if peers.len() == 0 {
            class.by_total.remove(&total);
            self.totals_and_classes.remove(&(total, slot));
        }
    }
}
