//! Rules O1, O2, O6 and O7: which assignments a node may choose.

use itertools::Itertools;
use weir::{Config, Group, Leader, Mode, Storage};

use super::{Model, Queue, Topic};
use crate::balance::{self, Loads};
use crate::{CONSUMERS, NAMES, TOPICS};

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

    /// This node's share of the deal, if other nodes lead too. It depends on no history, so a new
    /// group gives it. That the shares of all nodes are balanced together is checked for the cluster.
    fn quotas(&self) -> Option<Table> {
        let is_dealt = |topic: &Topic| topic.mode == Mode::Exclusive && topic.led_by.is_some();
        let others =
            self.topics.iter().flatten().filter(|topic| is_dealt(topic)).flat_map(|topic| {
                topic
                    .led_by
                    .into_iter()
                    .flatten()
                    .enumerate()
                    .filter(|&(node, _)| node != self.node)
            });
        if others.map(|(_, regions)| regions).sum::<u32>() == 0 {
            return None;
        }

        let (mut fresh, mut quotas) = (Group::new(Config::default()).unwrap(), self.loads());
        let consumers = (0..CONSUMERS)
            .map(|consumer| fresh.add_consumer(NAMES[consumer]).unwrap())
            .collect_vec();
        let mut dealt = Vec::new();
        for (number, topic) in self.topics.iter().enumerate() {
            let Some(led_by) = topic.filter(is_dealt).and_then(|topic| topic.led_by) else {
                assert!(balance::is_level(&[quotas[number]]), "O1: topic {number}");
                continue;
            };
            let id =
                fresh.add_topic(&format!("t{number}"), Mode::Exclusive, Storage::Host).unwrap();
            let active = self.queues.iter().filter(|queue| queue.topic == number && queue.active);
            let queues = (0..active.count())
                .map(|region| fresh.add_queue(id, &region.to_string()).unwrap())
                .collect_vec();
            let leaders =
                (0..).zip(led_by).map(|(node, regions)| Leader { node, regions }).collect_vec();
            fresh.set_leaders(id, self.node as u32, &leaders).unwrap();
            let members = (0..CONSUMERS).filter(|&consumer| self.is_member(consumer, number));
            let set = fresh.topic_set(&[id]).unwrap();
            fresh.join(&members.map(|member| consumers[member]).collect_vec(), set, 0).unwrap();
            dealt.push((number, queues));
        }
        for (number, queues) in dealt {
            for (quota, &consumer) in quotas[number].iter_mut().zip(&consumers) {
                let owned =
                    queues.iter().filter(|&&queue| fresh.owner(queue).unwrap() == Some(consumer));
                *quota = quota.and(Some(owned.count() as u32));
            }
        }
        Some(quotas)
    }
}
