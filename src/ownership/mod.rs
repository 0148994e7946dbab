//! Who is live for which topics, and who owns each Region of the exclusive ones.
//!
//! Changes are recorded as they come, and [`Ownership::rebalance`] then repairs only what they
//! touched. Consumers with the same exclusive topics form a *class*, and a topic knows its classes,
//! so no table of consumers times topics exists.

mod claims;
mod classes;
mod cluster;
mod coping;
mod deal;
mod enrolment;
mod handover;
mod holdings;
mod load;
mod membership;
mod move_cause;
mod moves;
mod per_topic;
mod rankings;
mod sets;
mod standings;
mod totals;
mod waits;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::sync::Arc;

use classes::{Class, ClassList};
pub use cluster::Leader;
pub(crate) use coping::{SUSPENSION_LEASES, Unanswered};
pub(crate) use enrolment::Enrolment;
pub(crate) use load::Load;
pub(crate) use membership::Membership;
pub use move_cause::MoveCause;
pub(crate) use moves::Move;
pub(crate) use sets::{SetTopic, TopicSets};
pub(crate) use waits::{Waiting, Waits};

use crate::Result;
use crate::collections::{Links, List, Pool, Slot, Table};
use crate::name::Name;

#[derive(Debug, Default)]
pub(crate) struct Ownership {
    topics: Table<Topic>,
    topics_by_name: BTreeMap<Name, Slot>,
    regions: Table<Region>,
    members: Table<Member>,
    classes: Pool<Class>,
    class_by_topics: HashMap<Arc<[Slot]>, Slot>,
    /// Each total that a class has members of, with that class.
    totals_and_classes: BTreeSet<(u32, Slot)>,
    /// How many topics have leaders on other nodes.
    clustered_topics: usize,
    ranked_topics: usize,
    /// Counts the changes of members' classes and totals.
    listings: u64,
    pending: Pending,
    moves: moves::Log,
    claims: claims::Claims,
}

#[derive(Debug, Default)]
struct Topic {
    /// Regions led by this node; no others are known here.
    regions: u32,
    orphans: List,
    classes: ClassList,
    ranking: Option<rankings::Ranking>,
    /// As of the last rebalance.
    subscribers: u32,
    /// For each count above zero, how many members hold that many of the topic's Regions.
    holders_by_count: BTreeMap<u32, u32>,
    elsewhere: Option<Box<cluster::Elsewhere>>,
}

#[derive(Debug, Default)]
struct Region {
    topic: Slot,
    owner: MaybeSlot,
    /// In its owner's holding, or among its topic's orphans.
    links: Links,
    moves: moves::Entry,
}

/// An optional slot in the room of a slot, since there may be millions of Regions.
#[derive(Debug, Default, Clone, Copy)]
struct MaybeSlot(Option<NonZeroU32>);

impl MaybeSlot {
    fn of(slot: Option<Slot>) -> Self {
        Self(slot.and_then(|slot| NonZeroU32::new(slot + 1)))
    }

    fn get(self) -> Option<Slot> {
        self.0.map(|number| number.get() - 1)
    }
}

#[derive(Debug, Default)]
struct Member {
    name: Name,
    class: Option<Slot>,
    total: u32,
    /// Sorted by topic; none is empty.
    holdings: Vec<Holding>,
    newest_topic: Slot,
    listed_at: u64,
    /// Among its class's members of the same total.
    links: Links,
}

#[derive(Debug)]
struct Holding {
    topic: Slot,
    regions: List,
}

/// What has changed since the last rebalance.
#[derive(Debug, Default)]
struct Pending {
    topics: Vec<Slot>,
    classes: Vec<Slot>,
    poorer: Vec<Slot>,
    richer: Vec<Slot>,
    /// Members whose names may have claims.
    returned: Vec<Slot>,
}

impl Ownership {
    pub fn reserve_topics(&mut self, slots: usize) -> Result<()> {
        self.topics.reserve(slots)
    }

    pub fn reserve_regions(&mut self, slots: usize) -> Result<()> {
        self.regions.reserve(slots)
    }

    /// Each member may have a class of its own.
    pub fn reserve_members(&mut self, slots: usize) -> Result<()> {
        self.classes.reserve(1)?;
        self.class_by_topics.try_reserve(1)?;
        self.members.reserve(slots)
    }

    pub fn add_topic(&mut self, topic: Slot, name: Name) {
        self.topics.put(topic, Topic::default());
        self.topics_by_name.insert(name, topic);
    }

    /// The topic's Regions must be removed first, and a rebalance must follow before its slot is
    /// used again.
    pub fn remove_topic(&mut self, topic: Slot, name: &str) {
        self.set_elsewhere(topic, None);
        self.topics_by_name.remove(name);
        for class in self.classes_of(topic).collect::<Vec<Slot>>() {
            let rest = self.classes[class].topics.iter().copied().filter(|&kept| kept != topic);
            let rest: Vec<Slot> = rest.collect();
            let members: Vec<Slot> = self.members_of(class).collect();
            self.subscribe(&members, &rest);
        }
    }

    pub fn add_region(&mut self, region: Slot, topic: Slot) {
        self.regions.put(region, Region { topic, ..Region::default() });
        let entry = &mut self.topics[topic];
        entry.regions += 1;
        entry.orphans.push_back(&mut self.regions, region, |region| &mut region.links);
        push_changed(&mut self.pending.topics, topic);
    }

    pub fn remove_region(&mut self, region: Slot) {
        let topic = self.regions[region].topic;
        self.detach(region);
        self.claims.remove(region);
        self.regions[region].moves.forget_cause();
        self.topics[topic].regions -= 1;
        push_changed(&mut self.pending.topics, topic);
    }

    pub fn add_member(&mut self, member: Slot, name: Name) {
        self.members.put(member, Member { name, ..Member::default() });
    }

    /// Makes these sorted topics the only ones of each of the members.
    pub fn subscribe(&mut self, members: &[Slot], topics: &[Slot]) {
        let class = (!topics.is_empty() && !members.is_empty()).then(|| self.class_for(topics));
        for &member in members {
            let old = self.members[member].class;
            if old == class {
                continue;
            }
            // From the back, so that removing a holding shifts none that is still to be seen.
            for index in (0..self.members[member].holdings.len()).rev() {
                let Holding { topic, regions } = self.members[member].holdings[index];
                if topics.binary_search(&topic).is_err() {
                    let lost = regions.iter(&self.regions, |region| region.links);
                    self.claims.add(&self.members[member].name, lost, false);
                    self.release(member, topic, regions.len());
                }
            }
            self.change_class(member, class);
            if class.is_some() && !self.claims.is_empty() {
                self.pending.returned.push(member);
            }
            self.pending.poorer.push(member);
            for changed in [old, class].into_iter().flatten() {
                push_changed(&mut self.pending.classes, changed);
            }
        }
    }

    /// Restores the balance. [`next_move`](Self::next_move) then tells what that took.
    pub fn rebalance(&mut self) {
        let mut topics = self.take_changed_topics();
        let mut returns = self.take_returns();
        let clustered = self.clustered_topics > 0;
        if clustered {
            self.deal_quotas(&returns);
            topics.retain(|&topic| self.topics[topic].elsewhere.is_none());
            returns.retain(|&topic, _| self.topics[topic].elsewhere.is_none());
        }
        for (&topic, returns) in &returns {
            self.give_back(returns, |this, taker, giver| this.levels(topic, taker, giver));
        }
        self.level_topics(&topics);
        if !clustered {
            for (&topic, returns) in &returns {
                self.give_back(returns, |this, taker, giver| {
                    giver.is_some_and(|giver| this.evens(topic, taker, giver))
                });
            }
            self.even_out_totals();
        }
        self.pending.poorer.clear();
        self.pending.richer.clear();
    }

    /// A Region that was removed, or never added, has none.
    pub fn owner(&self, region: Slot) -> Option<Slot> {
        self.regions.get(region)?.owner.get()
    }

    pub fn total(&self, member: Slot) -> u32 {
        self.members[member].total
    }

    /// The member's topics, each with its Regions there.
    pub fn owned(&self, member: Slot) -> impl Iterator<Item = (Slot, impl Iterator<Item = Slot>)> {
        self.members[member].holdings.iter().map(|holding| {
            (holding.topic, holding.regions.iter(&self.regions, |region| region.links))
        })
    }

    /// The topics that it is a member of, sorted.
    pub fn topics_of(&self, member: Slot) -> &[Slot] {
        self.members[member].class.map_or(&[], |class| &self.classes[class].topics)
    }

    fn has_members(&self, topic: Slot) -> bool {
        self.classes_of(topic).any(|class| self.classes[class].size > 0)
    }

    /// The topics whose Regions or subscribers changed. Drops the classes that have emptied.
    fn take_changed_topics(&mut self) -> Vec<Slot> {
        let mut topics = std::mem::take(&mut self.pending.topics);
        self.pending.classes.sort_unstable();
        self.pending.classes.dedup();
        // A wide class that comes can begin no ranking, and it has many topics to look at.
        let mut affects_rankings = !topics.is_empty();
        while let Some(slot) = self.pending.classes.pop() {
            let class = &mut self.classes[slot];
            let before = std::mem::replace(&mut class.counted, class.size);
            affects_rankings |= class.size == 0 || class.is_narrow();
            topics.extend_from_slice(&class.topics);
            for &topic in class.topics.iter() {
                self.topics[topic].subscribers =
                    self.topics[topic].subscribers + class.size - before;
            }
            if class.size == 0 {
                self.drop_class(slot);
            }
        }
        topics.sort_unstable();
        topics.dedup();
        if affects_rankings {
            topics.iter().for_each(|&topic| self.review_ranking(topic));
        }
        topics
    }
}

fn push_changed(changed: &mut Vec<Slot>, slot: Slot) {
    if changed.last() != Some(&slot) {
        changed.push(slot);
    }
}
