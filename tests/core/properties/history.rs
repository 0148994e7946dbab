//! Random histories of a small group, and the best that any assignor could do on them.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::subsequence;
use weir::Storage;

use crate::balance;
use crate::node::{Node, Owners};

pub const TOPICS: [&str; 4] = ["a", "b", "c", "d"];
pub const CONSUMERS: [&str; 5] = ["u", "v", "w", "x", "y"];
pub type Loads = balance::Loads<4, 5>;

#[derive(Debug, Clone)]
pub enum Change {
    Join { consumers: Vec<&'static str>, topics: Vec<&'static str> },
    Leave { consumer: &'static str },
    Bind { topic: &'static str, regions: usize },
    Unbind { topic: &'static str, nth: usize },
}

/// With `equal`, whoever joins subscribes to all of the first `topics` topics.
pub fn histories(topics: usize, equal: bool) -> impl Strategy<Value = Vec<Change>> {
    let topic = || proptest::sample::select(&TOPICS[..topics]);
    let subscription = subsequence(&TOPICS[..topics], if equal { topics } else { 1 }..=topics);
    let change = prop_oneof![
        (subsequence(&CONSUMERS[..], 1..=2), subscription)
            .prop_map(|(consumers, topics)| Change::Join { consumers, topics }),
        proptest::sample::select(&CONSUMERS[..]).prop_map(|consumer| Change::Leave { consumer }),
        (topic(), 1..4_usize).prop_map(|(topic, regions)| Change::Bind { topic, regions }),
        (topic(), 0..8_usize).prop_map(|(topic, nth)| Change::Unbind { topic, nth }),
    ];
    proptest::collection::vec(change, 1..40)
}

pub struct Replay {
    pub node: Node,
    /// Whether every list is given to the group backwards.
    backwards: bool,
    regions_made: usize,
}

impl Replay {
    pub fn new(backwards: bool) -> Self {
        let mut node = Node::new(Storage::Host);
        TOPICS.iter().for_each(|topic| node.bind(topic, []));
        Self { node, backwards, regions_made: 0 }
    }

    pub fn apply(&mut self, change: &Change) {
        match *change {
            Change::Join { ref consumers, ref topics } => {
                let (consumers, topics) = (self.listed(consumers), self.listed(topics));
                self.node.join_together(&consumers, &topics);
            }
            Change::Leave { consumer } => {
                self.node.group.add_consumer(consumer).unwrap();
                self.node.leave(consumer);
            }
            Change::Bind { topic, regions } => {
                let numbers = (self.regions_made..).take(regions).collect_vec();
                self.regions_made += regions;
                self.node.bind(topic, self.listed(&numbers));
            }
            Change::Unbind { topic, nth } => {
                let group = &mut self.node.group;
                let in_topic = |&queue: &_| &*group.queue_name(queue).unwrap().topic == topic;
                let queue = group.queues().filter(in_topic).nth(nth);
                queue.into_iter().for_each(|queue| group.remove_queue(queue).unwrap());
            }
        }
    }

    /// What each present subscriber holds among these owners, of the Regions that are owned now.
    pub fn loads(&self, owners: &Owners) -> Loads {
        let (group, now) = (&self.node.group, self.node.owners());
        TOPICS.map(|topic| {
            CONSUMERS.map(|name| {
                let mut subscribed = group.subscribed(group.find_consumer(name).ok()?).unwrap();
                let held = owners.iter().filter(|&(region, owner)| {
                    region.0 == topic && owner == name && now.contains_key(region)
                });
                subscribed.contains(&self.node.topic(topic)).then(|| held.count() as u32)
            })
        })
    }

    fn listed<T: Copy>(&self, items: &[T]) -> Vec<T> {
        if self.backwards { items.iter().rev().copied().collect() } else { items.to_vec() }
    }
}

/// The fewest surviving assignments that must be given up to get from `kept` to any balanced
/// assignment of the same Regions as `now`, found by trying them all.
pub fn fewest_moves(kept: &Loads, now: &Loads) -> u32 {
    let level_rows = |row: &[Option<u32>; 5]| {
        let subscribers = row.iter().positions(Option::is_some).collect_vec();
        let (regions, count) = (row.iter().flatten().sum::<u32>(), subscribers.len().max(1) as u32);
        let with_spares = |lucky: Vec<usize>| -> [Option<u32>; 5] {
            std::array::from_fn(|c| {
                row[c].and(Some(regions / count + u32::from(lucky.contains(&c))))
            })
        };
        subscribers
            .into_iter()
            .combinations((regions % count) as usize)
            .map(with_spares)
            .collect_vec()
    };
    let candidates = now.iter().map(level_rows).multi_cartesian_product();
    let balanced =
        candidates.map(|rows| Loads::try_from(rows).unwrap()).filter(balance::is_balanced);
    let given_up = |loads: Loads| {
        let pairs = kept.iter().flatten().zip(loads.into_iter().flatten());
        pairs.map(|(kept, load)| kept.unwrap_or(0).saturating_sub(load.unwrap_or(0))).sum()
    };
    balanced.map(given_up).min().unwrap()
}
