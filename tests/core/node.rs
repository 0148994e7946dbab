//! A group with exclusive topics and no events, addressed by names.

use std::collections::BTreeMap;
use std::ops::Range;

use weir::{Config, ConsumerId, Group, Leader, Mode, Storage, TopicId, TopicSetId};

/// The owner of each Region that has one, by topic and Region.
pub type Owners = BTreeMap<(String, String), String>;

pub struct Node {
    pub group: Group,
    pub now_ms: u64,
    storage: Storage,
}

pub fn region(number: usize) -> String {
    format!("DataRegion[{number}]")
}

/// The Regions that have an owner in both, and not the same one.
pub fn moved<'a>(before: &'a Owners, after: &Owners) -> Vec<&'a str> {
    let changed = |(region, old): &(_, &String)| after.get(*region).is_some_and(|new| new != *old);
    before.iter().filter(changed).map(|(_, old)| old.as_str()).collect()
}

impl Node {
    pub fn new(storage: Storage) -> Self {
        Self { group: Group::new(Config::default()).unwrap(), now_ms: 0, storage }
    }

    /// Adds these Regions in one call, and the topic if it is new.
    pub fn bind(&mut self, topic: &str, numbers: impl IntoIterator<Item = usize>) {
        let known = self.group.find_topic(topic);
        let topic = known.or_else(|_| self.group.add_topic(topic, Mode::Exclusive, self.storage));
        let names: Vec<String> = numbers.into_iter().map(region).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        self.group.add_queues(topic.unwrap(), &names).unwrap();
    }

    pub fn unbind(&mut self, topic: &str, numbers: Range<usize>) {
        for number in numbers {
            let queue = self.group.find_queue(self.topic(topic), &region(number)).unwrap();
            self.group.remove_queue(queue).unwrap();
        }
    }

    /// Node `n` leads `regions[n]` of the topic's Regions.
    pub fn set_leaders(&mut self, topic: &str, local_node: usize, regions: &[usize]) {
        let leaders = (0..).zip(regions).map(|(node, &n)| Leader { node, regions: n as u32 });
        let leaders: Vec<Leader> = leaders.collect();
        self.group.set_leaders(self.topic(topic), local_node as u32, &leaders).unwrap();
    }

    pub fn topic(&self, name: &str) -> TopicId {
        self.group.find_topic(name).unwrap()
    }

    pub fn set(&mut self, topics: &[&str]) -> TopicSetId {
        let topics: Vec<TopicId> = topics.iter().map(|topic| self.topic(topic)).collect();
        self.group.topic_set(&topics).unwrap()
    }

    pub fn join(&mut self, name: &str, topics: &[&str]) {
        self.join_together(&[name], topics);
    }

    pub fn join_together(&mut self, names: &[&str], topics: &[&str]) {
        let consumers = names.iter().map(|name| self.group.add_consumer(name).unwrap());
        let consumers: Vec<ConsumerId> = consumers.collect();
        let set = self.set(topics);
        self.group.join(&consumers, set, self.now_ms).unwrap();
        self.group.release_topic_set(set).unwrap();
    }

    pub fn leave(&mut self, name: &str) {
        self.group.leave(self.group.find_consumer(name).unwrap(), self.now_ms).unwrap();
    }

    pub fn owners(&self) -> Owners {
        let owned = self.group.queues().filter_map(|queue| {
            let owner = self.group.consumer_name(self.group.owner(queue).unwrap()?).unwrap();
            let name = self.group.queue_name(queue).unwrap();
            Some(((name.topic.to_string(), name.region.to_string()), owner.name.to_string()))
        });
        owned.collect()
    }

    /// The old owner of each surviving Region that the change moves.
    pub fn moves(&mut self, change: impl FnOnce(&mut Self)) -> Vec<String> {
        let before = self.owners();
        change(self);
        moved(&before, &self.owners()).into_iter().map(String::from).collect()
    }

    pub fn load(&self, name: &str, topic: &str) -> usize {
        self.owners().iter().filter(|((of, _), owner)| of == topic && *owner == name).count()
    }

    pub fn total(&self, name: &str) -> usize {
        self.group.owned(self.group.find_consumer(name).unwrap()).unwrap().count()
    }

    /// Every consumer's total, smallest first.
    pub fn totals(&self) -> Vec<usize> {
        let totals = self.group.consumers().map(|id| self.group.owned(id).unwrap().count());
        let mut totals: Vec<usize> = totals.collect();
        totals.sort_unstable();
        totals
    }
}
