//! Moving Regions between members and their topic's orphans, with every count kept in step.

use std::collections::btree_map::Entry;

use super::{Holding, Ownership};
use crate::collections::{List, Slot};

impl Ownership {
    /// How many of the topic's Regions the member owns.
    pub(super) fn held(&self, member: Slot, topic: Slot) -> u32 {
        let index = self.find_holding(member, topic);
        index.map_or(0, |index| self.members[member].holdings[index].regions.len())
    }

    /// Gives the member that many orphans.
    pub(super) fn grant(&mut self, member: Slot, topic: Slot, count: u32) {
        self.edit_holding(member, topic, |this, holding| {
            for _ in 0..count {
                let orphans = &mut this.topics[topic].orphans;
                let region = orphans.first().expect("a member is given only what is there");
                orphans.remove(&mut this.regions, region, |region| &mut region.links);
                holding.push_back(&mut this.regions, region, |region| &mut region.links);
                this.moves.set_owner(&mut this.regions, region, Some(member));
            }
        });
        self.members[member].newest_topic = topic;
        self.pending.richer.push(member);
    }

    /// Orphans the member's newest Regions: one that has only just moved moves again for free.
    pub(super) fn release(&mut self, member: Slot, topic: Slot, count: u32) {
        self.edit_holding(member, topic, |this, holding| {
            for _ in 0..count {
                let region = holding.last().expect("a member gives up only what it holds");
                holding.remove(&mut this.regions, region, |region| &mut region.links);
                let orphans = &mut this.topics[topic].orphans;
                orphans.push_back(&mut this.regions, region, |region| &mut region.links);
                this.moves.set_owner(&mut this.regions, region, None);
            }
        });
        self.pending.poorer.push(member);
    }

    /// Two owned Regions of one topic change owners.
    pub fn trade(&mut self, regions: [Slot; 2]) {
        if let [Some(first), Some(second)] = regions.map(|region| self.owner(region)) {
            self.hand_to(regions[0], second);
            self.hand_to(regions[1], first);
        }
    }

    /// Makes this Region the member's oldest, which it gives up last.
    pub(super) fn hand_to(&mut self, region: Slot, member: Slot) {
        let before = self.regions[region].owner;
        self.detach(region);
        self.regions[region].owner = before;
        self.moves.set_owner(&mut self.regions, region, Some(member));
        self.edit_holding(member, self.regions[region].topic, |this, holding| {
            holding.push_front(&mut this.regions, region, |region| &mut region.links);
        });
        self.pending.richer.push(member);
    }

    /// Takes the Region out of whichever list holds it.
    pub(super) fn detach(&mut self, region: Slot) {
        let topic = self.regions[region].topic;
        let Some(member) = std::mem::take(&mut self.regions[region].owner).get() else {
            let orphans = &mut self.topics[topic].orphans;
            return orphans.remove(&mut self.regions, region, |region| &mut region.links);
        };
        self.edit_holding(member, topic, |this, holding| {
            holding.remove(&mut this.regions, region, |region| &mut region.links);
        });
        self.pending.poorer.push(member);
    }

    fn find_holding(&self, member: Slot, topic: Slot) -> Result<usize, usize> {
        self.members[member].holdings.binary_search_by_key(&topic, |holding| holding.topic)
    }

    fn edit_holding(&mut self, member: Slot, topic: Slot, edit: impl FnOnce(&mut Self, &mut List)) {
        let index = self.find_holding(member, topic);
        let holdings = &self.members[member].holdings;
        let mut regions = index.map_or(List::default(), |index| holdings[index].regions);
        let before = regions.len();
        edit(self, &mut regions);
        let after = regions.len();

        self.unlist(member);
        let holdings = &mut self.members[member].holdings;
        match index {
            Ok(index) if after == 0 => drop(holdings.remove(index)),
            Ok(index) => holdings[index].regions = regions,
            Err(index) => holdings.insert(index, Holding { topic, regions }),
        }

        let holders = &mut self.topics[topic].holders_by_count;
        if let Entry::Occupied(mut entry) = holders.entry(before) {
            *entry.get_mut() -= 1;
            if *entry.get() == 0 {
                entry.remove();
            }
        }
        if after > 0 {
            *holders.entry(after).or_default() += 1;
        }
        self.members[member].total = self.members[member].total + after - before;
        self.list(member);
    }
}
