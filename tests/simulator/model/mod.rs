//! What one node's group must do, with plain lists and no index.
//!
//! The rules leave a choice of owners, so the model checks the group's and then adopts them.
//! Everything else it predicts. For a topic that the host keeps, its queues are the host's too.

mod events;
mod handovers;
mod load;
mod ordering;
mod owners;
mod passing;
mod poll;
mod queue;
mod ready;
mod shares;
mod trend;
mod waits;
mod wakes;

use std::collections::{HashMap, HashSet};

use weir::{
    Config, ConsumerId, Counters, LossCause, Mode, Ordering, QueueId, Reason, Storage, TopicId,
};

pub use events::Receipt;
pub use handovers::Grace;
pub use poll::Poll;
pub use queue::{Entry, Queue, State};
pub use wakes::Sleeper;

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
    /// When its start delay ends, and its wait for each consumer that has gone.
    pub starts_ms: Option<u64>,
    pub awaits_until_ms: [Option<u64>; CONSUMERS],
    pub suspended: [bool; CONSUMERS],
}

type Subscription = (u64, u64, Option<u64>);

#[derive(Debug, Clone, Copy)]
pub struct Consumer {
    pub id: ConsumerId,
    /// For each set that it is live for, with one bit for each topic: the moment of its last poll,
    /// when it was last heard of, and when the last that was no join began.
    pub sets: [Option<Subscription>; 1 << TOPICS],
    pub hard_limit_bytes: u64,
    pub last_poll: Option<(u64, Reason)>,
    /// The events and bytes of its last response, and those that it can work through in time.
    pub last_got: [u64; 2],
    pub pace: [u64; 2],
    /// When it last acked or nacked, and whether it had answered the whole response before its last.
    pub answered: (Option<u64>, bool),
    /// When it was first given events since it was last heard to settle one.
    pub owes_since_ms: Option<u64>,
    /// The moment at which its latest poll began.
    pub polled: u64,
    /// When it last took an event, or had a lease renewed.
    pub leased_ms: u64,
    pub is_done_at_poll: bool,
}

impl Consumer {
    /// The sets that it is live for, and that have this topic.
    fn sets_with(&self, topic: usize) -> impl Iterator<Item = usize> {
        (0..self.sets.len()).filter(move |set| set >> topic & 1 == 1 && self.sets[*set].is_some())
    }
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
    /// Rule Q2: the deliveries of built-in queues whose tokens are good for nothing any more.
    given_back: HashSet<u64>,
    /// Those whose last poll was empty.
    pub sleepers: HashMap<ConsumerId, Sleeper>,
    topic_turns: HashMap<ConsumerId, Vec<shares::Turn>>,
    moments: u64,
    /// When the lags were sampled, and when they next are.
    sampled_ms: Vec<u64>,
    next_sample_ms: u64,
}

fn slot_of(id: u64) -> u64 {
    id % (1 << 26)
}

impl Model {
    pub fn new(node: usize, config: Config) -> Self {
        Self { node, config, ..Self::default() }
    }

    /// The settings that hold for a queue.
    pub fn config_at(&self, queue: usize) -> Config {
        self.config_of(self.queues[queue].topic)
    }

    pub fn config_of(&self, topic: usize) -> Config {
        let mut config = self.config.clone();
        for ((_, _, set), own) in SETTINGS.iter().zip(self.topics[topic].unwrap().own) {
            own.into_iter().for_each(|value| set(&mut config, value));
        }
        config
    }

    /// Rules O4 and Q3: time never runs back, leases end, and the silent are evicted.
    pub fn advance(&mut self, clock_ms: u64) {
        if clock_ms <= self.now_ms {
            return;
        }
        self.sample_lags(clock_ms);
        self.now_ms = clock_ms;
        self.end_leases();
        let timeout_ms = self.config.consumer_timeout_ms;
        for consumer in 0..CONSUMERS {
            let silent =
                |&mut (_, heard_ms, _): &mut Subscription| clock_ms - heard_ms > timeout_ms;
            if self
                .change_sets(consumer, |sets| sets.iter_mut().for_each(|s| _ = s.take_if(silent)))
            {
                self.evicted(consumer);
            }
        }
        self.end_waits();
    }

    pub fn heard_from(&mut self, consumer: usize, topics: Topics) {
        let (set, moment, now_ms) = (self.set_of(topics), self.moment(), self.now_ms);
        self.change_sets(consumer, |sets| {
            sets[set] = Some((moment, now_ms, sets[set].and_then(|old| old.2)));
        });
    }

    fn set_of(&self, topics: Topics) -> usize {
        let named = (0..TOPICS).filter(|&topic| topics[topic] && self.topics[topic].is_some());
        named.map(|topic| 1 << topic).sum()
    }

    /// Rule O8.
    pub fn keep_alive(&mut self, consumer: ConsumerId, topic: usize, answers: bool) {
        let Some(consumer) = self.find_consumer(consumer) else { return };
        let known = self.consumers[consumer].as_mut().unwrap();
        if answers {
            (known.owes_since_ms, known.answered.0) = (None, Some(self.now_ms));
        }
        if let Some(set) = known.sets_with(topic).max_by_key(|&set| known.sets[set]) {
            known.sets[set].as_mut().unwrap().1 = self.now_ms;
        }
    }

    /// Rule O11.
    pub fn heartbeat(&mut self, consumer: usize) {
        let known = self.consumers[consumer].as_mut().unwrap();
        let is_working = known.last_got[0] > 0
            && self.now_ms - known.last_poll.unwrap().0 < self.config.lease_ms;
        if let Some(set) = known.sets[1..].iter_mut().flatten().max().filter(|_| is_working) {
            set.1 = self.now_ms;
        }
    }

    /// Returns whether the consumer lost any.
    pub fn drop_topics(&mut self, consumer: usize, which: impl Fn(usize) -> bool) -> bool {
        let dropped: usize = (0..TOPICS).filter(|&topic| which(topic)).map(|t| 1 << t).sum();
        self.change_sets(consumer, |sets| {
            for set in 0..sets.len() {
                let both = [sets[set].take(), sets[set & !dropped]].into_iter().flatten();
                sets[set & !dropped] =
                    both.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1), a.2.max(b.2)));
            }
        })
    }

    /// Returns whether the consumer's topics changed.
    fn change_sets(
        &mut self,
        consumer: usize,
        change: impl FnOnce(&mut [Option<Subscription>]),
    ) -> bool {
        let live = |model: &Self| -> Topics { std::array::from_fn(|t| model.is_live(consumer, t)) };
        let before = live(self);
        let members = self.members();
        if let Some(known) = &mut self.consumers[consumer] {
            change(&mut known.sets);
        }
        let changed = before != live(self);
        self.begin_waits(consumer, before, &members);
        self.upheavals += u32::from(changed);
        changed
    }

    pub fn evicted(&mut self, consumer: usize) {
        self.counters.evictions += 1;
        self.owed.push(Owed::Evicted(self.consumers[consumer].unwrap().id));
    }

    pub fn is_live(&self, consumer: usize, topic: usize) -> bool {
        self.consumers[consumer]
            .as_ref()
            .is_some_and(|known| known.sets_with(topic).next().is_some())
    }

    pub fn may_take(&self, consumer: usize, queue: &Queue) -> bool {
        let open = queue.active && self.is_open_to_all(queue.topic);
        (open || queue.owner == Some(consumer))
            && self.is_live(consumer, queue.topic)
            && !self.is_suspended(consumer, queue.topic)
    }

    pub fn is_unordered(&self, topic: usize) -> bool {
        self.config_of(topic).ordering == Ordering::None
    }

    pub fn is_open_to_all(&self, topic: usize) -> bool {
        self.topics[topic].is_some_and(|of| of.mode == Mode::Shared || self.is_unordered(topic))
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
