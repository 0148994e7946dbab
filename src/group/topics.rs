//! Registering topics and their queues.

use itertools::Itertools;

use super::{Group, HostQueue, Queue, Topic};
use crate::collections::{Key, Slot};
use crate::lag::Vitals;
use crate::name::{self, Name};
use crate::ownership::SetTopic;
use crate::poll::Turn;
use crate::{
    Error, Leader, Mode, MoveCause, QueueId, Result, Storage, TopicId, TopicSetId, limits, memory,
};

impl Group {
    /// Adds a topic with no Regions.
    ///
    /// # Errors
    /// The name is taken, empty or too long, or the group has too many topics.
    pub fn add_topic(&mut self, name: &str, mode: Mode, storage: Storage) -> Result<TopicId> {
        name::check("topic", name)?;
        if self.topics_by_name.contains_key(name) {
            return Err(Error::AlreadyExists { what: "topic", name: name.into() });
        }
        limits::check("topics", self.topics.len() + 1, limits::MAX_TOPICS)?;
        let slots = self.topics.reserve(1)?;
        self.ownership.reserve_topics(slots)?;
        self.ready.reserve_topics(slots)?;
        self.wakes.reserve_topics(slots)?;
        memory::check_for_backlog(0)?;
        let name = Name::from(name);
        let queues = Default::default();
        let id = self.topics.insert(Topic { name: name.clone(), mode, storage, queues });
        self.ready.add_topic(id.slot());
        self.wakes.add_topic(id.slot());
        self.topics_by_name.insert(name.clone(), id.slot());
        if mode == Mode::Exclusive {
            self.ownership.add_topic(id.slot(), name);
        }
        Ok(id)
    }

    /// Removes a topic, its queues and their events. Topic sets that named it go on without it.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn remove_topic(&mut self, topic: TopicId) -> Result<()> {
        let topic = self.topics.resolve(topic)?;
        for queue in std::mem::take(&mut self.topics[topic].queues).into_values() {
            self.drop_queue(queue);
        }
        self.membership.sets.remove_topic(topic);
        self.losses.remove_topic(topic);
        self.settings.remove_topic(topic);
        for wait in self.waits.of_topic(topic) {
            self.waits.end(wait, &mut self.time);
            wait.consumer().into_iter().for_each(|consumer| self.note_if_idle(consumer));
        }
        let Topic { name, mode, .. } = self.topics.remove(topic);
        self.topics_by_name.remove(&name);
        if mode == Mode::Exclusive {
            self.ownership.remove_topic(topic, &name);
        }
        self.rebalance(MoveCause::Layout);
        Ok(())
    }

    /// The topic of this name.
    ///
    /// # Errors
    /// There is none.
    pub fn find_topic(&self, name: &str) -> Result<TopicId> {
        let topic = self.topics_by_name.get(name).map(|&topic| self.topics.id(topic));
        topic.ok_or_else(|| Error::NotFound { what: "topic", name: name.into() })
    }

    /// Adds an active queue for a Region, and gives it an owner in the same step.
    ///
    /// # Errors
    /// As for [`add_queues`](Self::add_queues).
    pub fn add_queue(&mut self, topic: TopicId, region: &str) -> Result<QueueId> {
        Ok(self.add_queues(topic, &[region])?[0])
    }

    /// Adds several queues with one rebalance. Their order does not affect who owns them.
    ///
    /// # Errors
    /// The topic is unknown; a name is taken, repeated, empty or too long; or the group has too
    /// many Regions.
    pub fn add_queues(&mut self, topic: TopicId, regions: &[&str]) -> Result<Vec<QueueId>> {
        let topic = self.topics.resolve(topic)?;
        limits::check("Regions", self.queues.len() + regions.len(), limits::MAX_REGIONS)?;
        regions.iter().try_for_each(|region| name::check("Region", region))?;
        self.reserve_queues(topic, regions)?;
        let by_name = regions.iter().copied().zip(0..).sorted_unstable().collect_vec();
        let repeated = by_name.iter().tuple_windows().find(|(a, b)| a.0 == b.0).map(|(a, _)| &a.0);
        let taken = regions.iter().find(|region| self.topics[topic].queues.contains_key(**region));
        if let Some(&region) = taken.or(repeated) {
            return Err(Error::AlreadyExists { what: "Region", name: region.into() });
        }

        let mut ids = vec![QueueId::from_raw(0); regions.len()];
        for (region, index) in by_name {
            ids[index] = self.insert_queue(topic, region.into());
        }
        self.rebalance(MoveCause::Layout);
        Ok(ids)
    }

    /// Removes a queue and its events. Other Regions move only as balance requires.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn remove_queue(&mut self, queue: QueueId) -> Result<()> {
        let slot = self.queues.resolve(queue)?;
        let Queue { topic, region, .. } = self.drop_queue(slot);
        self.topics[topic].queues.remove(&region);
        self.rebalance(MoveCause::Layout);
        Ok(())
    }

    /// The queue of this Region.
    ///
    /// # Errors
    /// The topic is unknown, or has no such Region.
    pub fn find_queue(&self, topic: TopicId, region: &str) -> Result<QueueId> {
        let queue = self.topics[self.topics.resolve(topic)?].queues.get(region);
        let queue = queue.map(|&queue| self.queues.id(queue));
        queue.ok_or_else(|| Error::NotFound { what: "Region", name: region.into() })
    }

    /// Says whether this node leads the Region. An inactive queue has no owner, counts as no load
    /// and is not polled. Losing leadership empties a built-in queue, as [`seek`](Self::seek) does.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn set_active(&mut self, queue: QueueId, active: bool) -> Result<()> {
        let queue = self.queues.resolve(queue)?;
        if self.queues[queue].active != active {
            if active {
                self.activate(queue);
            } else {
                self.deactivate(queue);
            }
            self.rebalance(MoveCause::Layout);
        }
        Ok(())
    }

    /// Says how many of an exclusive topic's Regions each node of the cluster leads, so that all
    /// nodes together spread them evenly. Tell every node the same, also of a topic that has no
    /// queue there. This node's own entry is ignored: its active queues count. A topic that this is
    /// never called for is balanced on each node alone.
    ///
    /// # Errors
    /// The topic is unknown or shared, or a node is listed twice.
    pub fn set_leaders(
        &mut self,
        topic: TopicId,
        local_node: u32,
        leaders: &[Leader],
    ) -> Result<()> {
        let topic = self.topics.resolve(topic)?;
        if self.topics[topic].mode == Mode::Shared {
            return Err(Error::WrongState("a shared topic has no owners, so it needs no leaders"));
        }
        memory::check_for_consumers(leaders.len() * memory::ITEM_BYTES)?;
        if let Some(node) = leaders.iter().map(|leader| leader.node).duplicates().next() {
            return Err(Error::invalid(format!("node {node} is listed twice among the leaders")));
        }
        if self.ownership.set_leaders(topic, local_node, leaders) {
            self.rebalance(MoveCause::Layout);
        }
        Ok(())
    }

    /// The id of a set of topics, whatever their order. Each call is matched by one
    /// [`release_topic_set`](Self::release_topic_set), or the set lasts as long as the group.
    ///
    /// # Errors
    /// A topic is unknown, or the group has too many sets.
    pub fn topic_set(&mut self, topics: &[TopicId]) -> Result<TopicSetId> {
        let topics = topics.iter().map(|&topic| {
            let slot = self.topics.resolve(topic)?;
            Ok(SetTopic { slot, mode: self.topics[slot].mode, storage: self.topics[slot].storage })
        });
        let topics = memory::collect(topics)?;
        self.membership.sets.acquire(topics)
    }

    /// Undoes one [`topic_set`](Self::topic_set). Consumers stay live for the set.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn release_topic_set(&mut self, topics: TopicSetId) -> Result<()> {
        self.membership.sets.release(topics)
    }

    fn reserve_queues(&mut self, topic: Slot, regions: &[&str]) -> Result<()> {
        let slots = self.queues.reserve(regions.len())?;
        self.ready.reserve_queues(slots)?;
        let Topic { mode, storage, .. } = self.topics[topic];
        match storage {
            Storage::BuiltIn => self.built_in.reserve_queues(slots)?,
            Storage::Host => self.host_queues.reserve(slots)?,
        }
        if mode == Mode::Exclusive {
            self.ownership.reserve_regions(slots)?;
        }
        memory::check_for_backlog(regions.iter().map(|name| name.len() + memory::ITEM_BYTES).sum())
    }

    fn insert_queue(&mut self, topic: Slot, region: Name) -> QueueId {
        let Topic { mode, storage, .. } = self.topics[topic];
        let id = self.queues.insert(Queue {
            region: region.clone(),
            topic,
            mode,
            storage,
            active: false,
            owner_has_read: false,
            turn: Turn::default(),
            vitals: Vitals::default(),
        });
        self.topics[topic].queues.insert(region, id.slot());
        match storage {
            Storage::BuiltIn => self.built_in.add_queue(id.slot()),
            Storage::Host => self.host_queues.put(id.slot(), HostQueue::default()),
        }
        self.ready.add_queue(id.slot());
        self.activate(id.slot());
        id
    }

    fn drop_queue(&mut self, queue: Slot) -> Queue {
        if self.queues[queue].active {
            self.deactivate(queue);
        }
        self.losses.remove_queue(queue);
        self.queues.remove(queue)
    }

    fn activate(&mut self, queue: Slot) {
        self.queues[queue].active = true;
        let Queue { topic, mode, .. } = self.queues[queue];
        if mode == Mode::Exclusive {
            self.ownership.add_region(queue, topic);
        }
        self.note_changed(queue);
    }

    fn deactivate(&mut self, queue: Slot) {
        self.empty(queue);
        self.ready.remove(queue, self.queues[queue].topic, self.ownership.owner(queue));
        self.load.forget(queue);
        self.graces.end(queue, &mut self.time);
        self.queues[queue].active = false;
        self.queues[queue].owner_has_read = false;
        if self.queues[queue].mode == Mode::Exclusive {
            self.ownership.remove_region(queue);
        }
    }
}
