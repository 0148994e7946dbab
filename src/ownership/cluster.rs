//! Rule O7: balance over a whole cluster, from nodes that never talk to each other.
//!
//! Every node lays all leaders out in one row, by topic name and then node id, and deals the row
//! round robin to the live consumers sorted by name. The nodes' stretches of one topic adjoin, so
//! together they are level. A node takes from the deal only how many each consumer gets here.
//!
//! A topic whose leaders the host never gave is this node's own affair. It stays out of the row,
//! since the other nodes cannot count it.

use rustc_hash::FxHashMap;

use super::Ownership;
use super::claims::Returns;
use crate::collections::Slot;

/// How many of a topic's Regions one node leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Leader {
    /// The node's id, the same on every node.
    pub node: u32,
    /// Regions of the topic that it leads.
    pub regions: u32,
}

/// A topic's leaders on the nodes with smaller and with greater ids than this one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Elsewhere {
    before: u64,
    after: u64,
}

impl Ownership {
    /// Returns whether anything changed.
    pub fn set_leaders(&mut self, topic: Slot, local_node: u32, leaders: &[Leader]) -> bool {
        let led_by = |wanted: fn(&u32, &u32) -> bool| -> u64 {
            let nodes = leaders.iter().filter(|leader| wanted(&leader.node, &local_node));
            nodes.map(|leader| u64::from(leader.regions)).sum()
        };
        let elsewhere = Elsewhere { before: led_by(u32::lt), after: led_by(u32::gt) };
        self.set_elsewhere(topic, Some(elsewhere))
    }

    pub(super) fn set_elsewhere(&mut self, topic: Slot, new: Option<Elsewhere>) -> bool {
        let old = std::mem::replace(&mut self.topics[topic].elsewhere, new);
        self.clustered_topics += usize::from(new.unwrap_or_default() != Elsewhere::default());
        self.clustered_topics -= usize::from(old.unwrap_or_default() != Elsewhere::default());
        if old.unwrap_or_default() != new.unwrap_or_default() && self.clustered_topics == 0 {
            self.doubt_everything();
        }
        old != new
    }

    /// Quotas were even over the cluster, which says little about this node's part alone.
    fn doubt_everything(&mut self) {
        self.pending.topics.extend(self.topics_by_name.values());
        let members = self.classes.slots().flat_map(|class| self.members_of(class));
        let members: Vec<Slot> = members.collect();
        self.pending.poorer.extend(members);
    }

    pub(super) fn deal_quotas(&mut self, returns: &Returns) {
        let mut rosters: FxHashMap<Vec<Slot>, Vec<Slot>> = FxHashMap::default();
        let mut dealt = 0;
        for topic in self.topics_by_name.values().copied().collect::<Vec<Slot>>() {
            let entry = &self.topics[topic];
            let Some(Elsewhere { before, after }) = entry.elsewhere else { continue };
            let local = u64::from(entry.regions);
            if local > 0 && !entry.classes.is_empty() {
                let roster = rosters.entry(entry.classes.clone());
                let roster = roster.or_insert_with_key(|classes| self.by_name(classes));
                self.meet_quotas(topic, roster, dealt + before, local, returns);
            }
            dealt += before + local + after;
        }
    }

    fn by_name(&self, classes: &[Slot]) -> Vec<Slot> {
        let mut roster: Vec<Slot> = classes.iter().flat_map(|&c| self.members_of(c)).collect();
        roster.sort_unstable_by_key(|&member| &self.members[member].name);
        roster
    }

    /// This node's stretch of the row begins at `start` and is `local` long.
    fn meet_quotas(
        &mut self,
        topic: Slot,
        roster: &[Slot],
        start: u64,
        local: u64,
        returns: &Returns,
    ) {
        let size = roster.len() as u64;
        let quota = |turn: u64| (local / size) as u32 + u32::from(turn < local % size);
        let excess = |this: &Self, member: Slot| {
            let name = |&member: &Slot| &this.members[member].name;
            let position = roster.partition_point(|other| name(other) < name(&member)) as u64;
            this.held(member, topic).cmp(&quota((position + size - start % size) % size))
        };
        self.give_back(returns.get(&topic).map_or(&[], Vec::as_slice), |this, taker, giver| {
            excess(this, taker).is_lt() && giver.is_none_or(|giver| excess(this, giver).is_gt())
        });
        let quotas = (0..size).map(|turn| (roster[((start + turn) % size) as usize], quota(turn)));
        for (member, quota) in quotas.clone() {
            let held = self.held(member, topic);
            if held > quota {
                self.release(member, topic, held - quota);
            }
        }
        for (member, quota) in quotas {
            let held = self.held(member, topic);
            if held < quota {
                self.grant(member, topic, quota - held);
            }
        }
    }
}
