//! Rule O7: balance over a whole cluster, from nodes that never talk to each other.
//!
//! Every node works out the same [`Deal`] from the same leaders and consumers, and takes from it
//! only how many Regions each consumer gets here. Topics with the same consumers are dealt together.
//!
//! A topic whose leaders the host never gave is this node's own affair. It stays out of the deal,
//! since the other nodes cannot count it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Ownership;
use super::claims::Returns;
use super::deal::{self, Deal, Stretch};
use crate::collections::Slot;

/// How many of a topic's Regions one node leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Leader {
    /// The node's id, the same on every node.
    pub node: u32,
    /// Regions of the topic that it leads.
    pub regions: u32,
}

/// A topic's leaders on the other nodes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Elsewhere {
    local_node: u32,
    /// By node, and without those that lead none.
    leaders: Vec<Leader>,
}

/// How many of each topic's Regions here each of its members is to own.
#[derive(Default)]
struct Quotas {
    each: FxHashMap<Slot, u32>,
    /// Pairs of a topic and a member that gets one more.
    spares: FxHashSet<(Slot, Slot)>,
}

impl Quotas {
    fn of(&self, topic: Slot, member: Slot) -> Option<u32> {
        Some(self.each.get(&topic)? + u32::from(self.spares.contains(&(topic, member))))
    }
}

impl Ownership {
    /// Returns whether anything changed.
    pub fn set_leaders(&mut self, topic: Slot, local_node: u32, leaders: &[Leader]) -> bool {
        let others =
            leaders.iter().filter(|leader| leader.node != local_node && leader.regions > 0);
        let leaders = others.copied().sorted_unstable_by_key(|leader| leader.node).collect();
        self.set_elsewhere(topic, Some(Elsewhere { local_node, leaders }))
    }

    pub(super) fn set_elsewhere(&mut self, topic: Slot, new: Option<Elsewhere>) -> bool {
        let is_spread =
            |known: Option<&Elsewhere>| known.is_some_and(|known| !known.leaders.is_empty());
        let old = std::mem::replace(&mut self.topics[topic].elsewhere, new.map(Box::new));
        let (old, new) = (old.as_deref(), self.topics[topic].elsewhere.as_deref());
        let changed = old != new;
        self.clustered_topics += usize::from(is_spread(new));
        self.clustered_topics -= usize::from(is_spread(old));
        if is_spread(old) && self.clustered_topics == 0 {
            self.doubt_everything();
        }
        changed
    }

    /// Quotas were even over the cluster, which says little about this node's part alone.
    fn doubt_everything(&mut self) {
        self.pending.topics.extend(self.topics_by_name.values());
        let members = self.classes.slots().flat_map(|class| self.members_of(class));
        let members: Vec<Slot> = members.collect();
        self.pending.poorer.extend(members);
    }

    pub(super) fn deal_quotas(&mut self, returns: &Returns) {
        let topics = self.topics_by_name.iter().filter(|&(_, &topic)| {
            self.topics[topic].elsewhere.is_some() && self.topics[topic].classes.len > 0
        });
        let mut by_classes: FxHashMap<Vec<Slot>, Vec<(&str, Slot)>> = FxHashMap::default();
        for (name, &topic) in topics {
            by_classes.entry(self.classes_of(topic).collect()).or_default().push((name, topic));
        }
        let (mut quotas, mut due) = (Quotas::default(), Vec::new());
        for (classes, topics) in by_classes {
            self.deal(&classes, &topics, &mut quotas, &mut due);
        }
        // The order of a hash map must not show in who gets which Region.
        due.sort_by_key(|&(topic, _)| topic);
        self.meet_quotas(&quotas, &due, returns);
    }

    /// Adds to `due` each pair of a topic and a member whose quota is not 0.
    fn deal(
        &self,
        classes: &[Slot],
        topics: &[(&str, Slot)],
        quotas: &mut Quotas,
        due: &mut Vec<(Slot, Slot)>,
    ) {
        let members = classes.iter().flat_map(|&class| self.members_of(class));
        let named = members.map(|member| (&self.members[member].name, member));
        let placed =
            named.map(|(name, member)| (deal::hash(name, 0), name, member)).sorted_unstable();
        let (names, roster): (Vec<u64>, Vec<Slot>) =
            placed.map(|(point, _, member)| (point, member)).unzip();

        let (mut stretches, mut local_stretches) = (Vec::new(), Vec::new());
        for (index, &(name, topic)) in topics.iter().enumerate() {
            let Some(Elsewhere { local_node, leaders }) = self.topics[topic].elsewhere.as_deref()
            else {
                continue;
            };
            let local = Leader { node: *local_node, regions: self.topics[topic].regions };
            let (before, after) =
                leaders.split_at(leaders.partition_point(|leader| leader.node < local.node));
            local_stretches.push(stretches.len() + before.len());
            stretches.extend(before.iter().chain([&local]).chain(after).map(|leader| Stretch {
                topic: index,
                seed: deal::hash(name, u64::from(leader.node) + 1),
                spares: leader.regions as usize % names.len(),
            }));
        }
        let takers = Deal::new(&names, &stretches).takers;

        for (&(_, topic), stretch) in topics.iter().zip(local_stretches) {
            let each = self.topics[topic].regions / names.len() as u32;
            let spares = takers[stretch].iter().map(|&place| (topic, roster[place]));
            quotas.each.insert(topic, each);
            quotas.spares.extend(spares.clone());
            match each {
                0 => due.extend(spares),
                _ => due.extend(roster.iter().map(|&member| (topic, member))),
            }
        }
    }

    fn meet_quotas(&mut self, quotas: &Quotas, due: &[(Slot, Slot)], returns: &Returns) {
        let excess = |this: &Self, topic: Slot, member: Slot| {
            quotas
                .of(topic, member)
                .map_or(0, |quota| i64::from(this.held(member, topic)) - i64::from(quota))
        };
        for (&topic, returns) in returns {
            self.give_back(returns, |this, taker, giver| {
                excess(this, topic, taker) < 0
                    && giver.is_none_or(|giver| excess(this, topic, giver) > 0)
            });
        }
        let members = self.classes.slots().flat_map(|class| self.members_of(class));
        let held =
            members.flat_map(|member| self.owned(member).map(move |(topic, _)| (topic, member)));
        for (topic, member) in
            held.filter(|&(topic, member)| excess(self, topic, member) > 0).collect_vec()
        {
            self.release(member, topic, excess(self, topic, member) as u32);
        }
        for &(topic, member) in due {
            if self.topics[topic].orphans.len() > 0 && excess(self, topic, member) < 0 {
                self.grant(member, topic, -excess(self, topic, member) as u32);
            }
        }
    }
}
