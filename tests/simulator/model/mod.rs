//! What one node's group must do, with plain lists and no index.
//!
//! The rules leave a choice of owners, so the model checks the group's and then adopts them.
//! Everything else it predicts. For a topic that the host keeps, its queues are the host's too.

mod events;
mod owners;
mod poll;
mod queue;

use weir::{Config, ConsumerId, Counters, LossCause, Mode, QueueId, Reason, Storage, TopicId};

pub use events::Receipt;
pub use poll::Poll;
pub use queue::{Queue, State};

use crate::action::{SETTINGS, Topics};
use crate::{CONSUMERS, NODES, TOPICS};

#[derive(Debug, Clone, Copy)]
pub struct Topic {
    pub id: TopicId,
    pub mode: Mode,
    pub storage: Storage,
    /// How many Regions each node leads, as this node was last told.
    /// Until the node is told, the topic is its own affair.
    pub led_by: Option<[u32; NODES]>,
    /// Its own values of `SETTINGS`.
    pub own: [Option<u64>; SETTINGS.len()],
}

#[derive(Debug, Clone, Copy)]
pub struct Consumer {
    pub id: ConsumerId,
    /// For each topic that it is live for, when it last polled it.
    pub polled_ms: [Option<u64>; TOPICS],
    pub hard_limit_bytes: u64,
    pub last_poll: Option<(u64, Reason)>,
}

/// A notice that the group owes its host.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owed {
    Evicted(ConsumerId),
    Parked { queue: QueueId, event_id: u64, attempts: u32 },
    Discarded { queue: QueueId, event_id: u64, attempts: u32 },
    Lost { queue: QueueId, cause: LossCause, entries: Option<u64> },
}

#[derive(Debug, Clone, Copy)]
pub struct Loss {
    pub topic: TopicId,
    pub queue: QueueId,
    pub cause: LossCause,
    pub entries: Option<u64>,
}

#[derive(Debug, Default)]
pub struct Model {
    pub node: usize,
    pub config: Config,
    pub now_ms: u64,
    pub topics: [Option<Topic>; TOPICS],
    pub consumers: [Option<Consumer>; CONSUMERS],
    pub queues: Vec<Queue>,
    pub counters: Counters,
    pub owed: Vec<Owed>,
    pub losses: Vec<Loss>,
    /// Changes of members, Regions or leaders since owners were last adopted.
    pub upheavals: u32,
    moments: u64,
}

impl Model {
    pub fn new(node: usize, config: Config) -> Self {
        Self { node, config, ..Self::default() }
    }

    /// The settings that hold for a queue.
    pub fn config_at(&self, queue: usize) -> Config {
        let mut config = self.config.clone();
        for ((_, _, set), own) in
            SETTINGS.iter().zip(self.topics[self.queues[queue].topic].unwrap().own)
        {
            own.into_iter().for_each(|value| set(&mut config, value));
        }
        config
    }

    /// Rules O4 and Q3: time never runs back, leases end, and the silent are evicted.
    pub fn advance(&mut self, clock_ms: u64) {
        if clock_ms <= self.now_ms {
            return;
        }
        self.now_ms = clock_ms;
        self.end_leases();
        let timeout_ms = self.config.consumer_timeout_ms;
        for consumer in 0..CONSUMERS {
            if self.drop_topics(consumer, |_, polled_ms| clock_ms - polled_ms > timeout_ms) {
                self.evicted(consumer);
            }
        }
    }

    pub fn heard_from(&mut self, consumer: usize, topics: Topics) {
        let polled = &mut self.consumers[consumer].as_mut().unwrap().polled_ms;
        let before = polled.map(|polled_ms| polled_ms.is_some());
        for topic in (0..TOPICS).filter(|&topic| topics[topic] && self.topics[topic].is_some()) {
            polled[topic] = Some(self.now_ms);
        }
        self.upheavals += u32::from(before != polled.map(|polled_ms| polled_ms.is_some()));
    }

    /// Returns whether the consumer lost any.
    pub fn drop_topics(&mut self, consumer: usize, which: impl Fn(usize, u64) -> bool) -> bool {
        let Some(consumer) = &mut self.consumers[consumer] else { return false };
        let mut lost = false;
        for (topic, polled_ms) in consumer.polled_ms.iter_mut().enumerate() {
            lost |= polled_ms.take_if(|polled_ms| which(topic, *polled_ms)).is_some();
        }
        self.upheavals += u32::from(lost);
        lost
    }

    pub fn evicted(&mut self, consumer: usize) {
        self.counters.evictions += 1;
        self.owed.push(Owed::Evicted(self.consumers[consumer].unwrap().id));
    }

    pub fn is_live(&self, consumer: usize, topic: usize) -> bool {
        self.consumers[consumer].as_ref().is_some_and(|known| known.polled_ms[topic].is_some())
    }

    pub fn may_take(&self, consumer: usize, queue: &Queue) -> bool {
        match queue.mode {
            Mode::Exclusive => queue.owner == Some(consumer),
            Mode::Shared => queue.active && self.is_live(consumer, queue.topic),
        }
    }

    pub fn find_consumer(&self, id: ConsumerId) -> Option<usize> {
        self.consumers.iter().position(|known| known.as_ref().is_some_and(|known| known.id == id))
    }

    pub fn find_queue(&self, id: QueueId) -> Option<usize> {
        self.queues.iter().position(|queue| queue.id == id)
    }

    /// A number greater than all before it, for the order of what happens in one millisecond.
    fn moment(&mut self) -> u64 {
        self.moments += 1;
        self.moments
    }
}
