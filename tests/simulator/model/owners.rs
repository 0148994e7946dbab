//! Rules O1, O2, O6 and O7: which assignments a node may choose.

use weir::{Group, Mode};

use super::{Model, Queue};
use crate::balance::{self, Loads};
use crate::{CONSUMERS, TOPICS};

type Table = Loads<TOPICS, CONSUMERS>;

impl Model {
    /// Checks the group's owners, and takes them over.
    pub fn adopt_owners(&mut self, group: &Group) {
        let upheavals = std::mem::take(&mut self.upheavals);
        if upheavals == 0 {
            return;
        }
        let kept = self.loads();
        let mut taken_from = [[0; CONSUMERS]; TOPICS];
        for index in 0..self.queues.len() {
            let Queue { id, topic, mode, active, owner: old, .. } = self.queues[index];
            let new = group.owner(id).unwrap().map(|owner| self.find_consumer(owner).unwrap());
            let wanted = (0..CONSUMERS).any(|consumer| self.is_member(consumer, topic));
            assert_eq!(new.is_some(), mode == Mode::Exclusive && active && wanted, "O1: {id:?}");
            assert!(new.is_none_or(|new| self.is_member(new, topic)), "O1: {id:?}");
            if let Some(old) = old.filter(|&old| Some(old) != new && self.is_member(old, topic)) {
                taken_from[topic][old] += 1;
            }
            self.queues[index].owner = new;
        }

        let loads = self.loads();
        let Some(quotas) = self.quotas() else {
            return assert!(balance::is_balanced(&loads), "O6: {loads:?}");
        };
        assert_eq!(loads, quotas, "O7");
        if upheavals == 1 && !self.queues.iter().any(|queue| queue.stated) {
            let over = |t: usize, c: usize| Some(kept[t][c]?.saturating_sub(quotas[t][c]?));
            let least = std::array::from_fn(|t| std::array::from_fn(|c| over(t, c).unwrap_or(0)));
            assert_eq!(taken_from, least, "O7: a node keeps its assignments within its quotas");
        }
    }

    fn loads(&self) -> Table {
        let mut loads: Table =
            std::array::from_fn(|t| std::array::from_fn(|c| self.is_member(c, t).then_some(0)));
        for queue in &self.queues {
            if let Some(load) = queue.owner.and_then(|owner| loads[queue.topic][owner].as_mut()) {
                *load += 1;
            }
        }
        loads
    }

    /// This node's share of the deal, if other nodes lead too. Names sort as the numbers do.
    fn quotas(&self) -> Option<Table> {
        let mut quotas = self.loads().map(|topic| topic.map(|load| load.and(Some(0))));
        let (mut slot, mut others_lead) = (0, false);
        for (number, topic) in self.topics.iter().enumerate() {
            let Some(topic) = topic.filter(|topic| topic.mode == Mode::Exclusive) else { continue };
            let live = || (0..CONSUMERS).filter(|&consumer| self.is_member(consumer, number));
            let active = self.queues.iter().filter(|queue| queue.topic == number && queue.active);
            let Some(mut led_by) = topic.led_by else {
                assert!(balance::is_level(&[self.loads()[number]]), "O1: topic {number}");
                quotas[number] = self.loads()[number];
                continue;
            };
            led_by[self.node] = active.count() as u32;
            for (node, regions) in led_by.into_iter().enumerate() {
                for _ in 0..regions {
                    others_lead |= node != self.node;
                    if node == self.node && live().count() > 0 {
                        let consumer = live().nth(slot % live().count()).unwrap();
                        quotas[number][consumer] = quotas[number][consumer].map(|quota| quota + 1);
                    }
                    slot += 1;
                }
            }
        }
        others_lead.then_some(quotas)
    }
}
