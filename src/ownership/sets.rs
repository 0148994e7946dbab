//! Interned sets of topics, so that a poll names all its topics with one integer.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::Arc;

use crate::collections::{Key, Slab, Slot};
use crate::{Mode, Result, Storage, TopicSetId, limits, memory};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SetTopic {
    pub slot: Slot,
    pub mode: Mode,
    pub storage: Storage,
}

/// The slot says all, and a set may have thousands.
impl Hash for SetTopic {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.slot.hash(state);
    }
}

#[derive(Debug)]
pub(crate) struct TopicSet {
    /// Sorted, as are the two parts below.
    topics: Arc<[SetTopic]>,
    pub exclusive: Vec<Slot>,
    pub shared: Vec<Slot>,
    pub has_host_queues: bool,
    /// Counted apart, so that a host that releases too often cannot free a set that is in use.
    host_references: u64,
    subscriptions: u32,
}

impl TopicSet {
    fn new(topics: Arc<[SetTopic]>) -> Self {
        let of = |mode| topics.iter().filter(|t| t.mode == mode).map(|t| t.slot).collect();
        Self {
            exclusive: of(Mode::Exclusive),
            shared: of(Mode::Shared),
            has_host_queues: topics.iter().any(|topic| topic.storage == Storage::Host),
            topics,
            host_references: 0,
            subscriptions: 0,
        }
    }

    pub fn contains(&self, topic: Slot) -> bool {
        self.topics.binary_search_by_key(&topic, |topic| topic.slot).is_ok()
    }

    pub fn topics(&self) -> impl Iterator<Item = Slot> {
        self.topics.iter().map(|topic| topic.slot)
    }

    fn without(&self, topic: Slot) -> Vec<SetTopic> {
        self.topics.iter().copied().filter(|kept| kept.slot != topic).collect()
    }
}

#[derive(Debug, Default)]
pub(crate) struct TopicSets {
    sets: Slab<TopicSetId, TopicSet>,
    by_topics: HashMap<Arc<[SetTopic]>, Slot>,
}

impl TopicSets {
    pub fn acquire(&mut self, mut topics: Vec<SetTopic>) -> Result<TopicSetId> {
        topics.sort_unstable();
        topics.dedup();
        if !self.by_topics.contains_key(topics.as_slice()) {
            limits::check("topic sets", self.sets.len() + 1, limits::MAX_TOPIC_SETS)?;
            self.sets.reserve(1)?;
            self.by_topics.try_reserve(1)?;
            memory::check_for_consumers(4 * size_of_val(topics.as_slice()))?;
        }
        let set = self.intern(&topics);
        self.sets[set].host_references += 1;
        Ok(self.sets.id(set))
    }

    pub fn release(&mut self, id: TopicSetId) -> Result<()> {
        let set = self.resolve(id)?;
        self.sets[set].host_references -= 1;
        self.drop_if_unused(set);
        Ok(())
    }

    /// A set that the host has released is stale to it, even while consumers are live for it.
    pub fn resolve(&self, id: TopicSetId) -> Result<Slot> {
        match self.sets.find(id) {
            Some(set) if self.sets[set].host_references > 0 => Ok(set),
            _ => Err(crate::Error::UnknownId { what: TopicSetId::WHAT, id: id.raw() }),
        }
    }

    pub fn remove_topic(&mut self, topic: Slot) {
        let affected = self.sets.slots().filter(|&set| self.sets[set].contains(topic));
        for set in affected.collect::<Vec<Slot>>() {
            self.unintern(set);
            let old = &self.sets[set];
            let (host_references, subscriptions) = (old.host_references, old.subscriptions);
            let rest: Arc<[SetTopic]> = old.without(topic).into();
            self.by_topics.entry(rest.clone()).or_insert(set);
            self.sets[set] = TopicSet { host_references, subscriptions, ..TopicSet::new(rest) };
        }
    }

    pub(super) fn without(&mut self, set: Slot, topic: Slot) -> Slot {
        self.intern(&self.sets[set].without(topic))
    }

    pub(super) fn subscribe(&mut self, set: Slot) {
        self.sets[set].subscriptions += 1;
    }

    pub(super) fn unsubscribe(&mut self, set: Slot) {
        self.sets[set].subscriptions -= 1;
        self.drop_if_unused(set);
    }

    fn intern(&mut self, topics: &[SetTopic]) -> Slot {
        if let Some(&set) = self.by_topics.get(topics) {
            return set;
        }
        let topics: Arc<[SetTopic]> = topics.into();
        let set = self.sets.insert(TopicSet::new(topics.clone())).slot();
        self.by_topics.insert(topics, set);
        set
    }

    fn drop_if_unused(&mut self, set: Slot) {
        if self.sets[set].host_references == 0 && self.sets[set].subscriptions == 0 {
            self.unintern(set);
            self.sets.remove(set);
        }
    }

    /// Removing a topic can make two sets equal; only one of them is then in the index.
    fn unintern(&mut self, set: Slot) {
        let topics = &self.sets[set].topics;
        if self.by_topics.get(topics) == Some(&set) {
            self.by_topics.remove(topics);
        }
    }
}

impl Index<Slot> for TopicSets {
    type Output = TopicSet;

    fn index(&self, set: Slot) -> &TopicSet {
        &self.sets[set]
    }
}
