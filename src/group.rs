//! [`Group`] ties ownership, lag, polls and the built-in queue together. Their rules are
//! in their own modules; these files pass each call on to those that it concerns.

mod consumers;
mod deliveries;
mod events;
mod facts;
mod handovers;
mod host_polls;
mod host_queues;
mod host_steps;
mod keys;
mod lag;
mod load;
mod notices;
mod owners;
mod polls;
mod ready;
mod rounds;
mod settings;
mod topics;
mod wakes;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem::take;

use crate::collections::{Slab, Slot, Stamps, Tracked};
use crate::deadlines::{Deadlines, Due};
use crate::lag::{History, Ledger};
use crate::memory;
use crate::name::Name;
use crate::notice::Notices;
use crate::ownership::{Load, Membership, Ownership, Waits};
use crate::poll::{Access, Graces, HostQueue, Poll, ReadyQueues, Wakes};
use crate::queue::Queues;
use crate::registry::{Consumer, Queue, Topic};
use crate::settings::Settings;
use crate::{
    Config, ConsumerId, ConsumerName, Counters, PollId, QueueId, QueueName, Result, TopicId,
};

/// One consumer group on one node.
///
/// Register topics, queues and consumers once, and use their ids from then on. Then serve polls:
///
/// - If all of a poll's topics use [`Storage::BuiltIn`](crate::Storage::BuiltIn), [`offer`](Self::offer) events, call
///   [`poll`](Self::poll), and [`ack`](Self::ack) each delivery.
/// - Otherwise drive the poll yourself, from [`begin_poll`](Self::begin_poll) on.
///
/// A group has no clock, thread or I/O. Calls that depend on time take `now_ms`, on any clock that
/// the host keeps to; a time earlier than one already seen counts as that one. Those calls first do
/// whatever has fallen due, so [`tick`](Self::tick) is needed only while nothing else is called.
/// Read what happened with [`next_notice`](Self::next_notice).
///
/// A call that returns an error has changed nothing. Any call that makes the group grow may be
/// refused with [`Error::OutOfMemory`](crate::Error::OutOfMemory).
#[derive(Debug)]
pub struct Group {
    settings: Settings,
    time: Deadlines,
    /// Orders what happens within one millisecond.
    ticks: u64,
    /// Counts rebalances and changes of settings: nothing else changes who may take from a queue.
    rights_version: u64,
    topics: Slab<TopicId, Topic>,
    topics_by_name: BTreeMap<Name, Slot>,
    queues: Slab<QueueId, Queue>,
    consumers: Slab<ConsumerId, Consumer>,
    consumers_by_name: HashMap<Name, Slot>,
    /// Consumers that were live, no longer are, and hold nothing.
    idle_consumers: BTreeSet<Slot>,
    membership: Membership,
    ownership: Ownership,
    waits: Waits,
    graces: Graces,
    ready: ReadyQueues,
    wakes: Wakes,
    history: History,
    load: Load,
    built_in: Queues,
    host_queues: Tracked<HostQueue>,
    /// Polls are boxed and reused, so that their buffers are too.
    open_polls: Slab<PollId, Box<Poll>>,
    #[expect(clippy::vec_box, reason = "the boxes themselves are what is reused")]
    spare_polls: Vec<Box<Poll>>,
    notices: Notices,
    losses: Ledger,
    counters: Counters,
}

impl Group {
    /// An empty group.
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn new(config: Config) -> Result<Self> {
        // A group's first poll must not find that the backlog has taken all memory.
        let mut open_polls = Slab::default();
        open_polls.reserve(1)?;
        Ok(Self {
            settings: Settings::new(config)?,
            time: Deadlines::default(),
            built_in: Queues::default(),
            ticks: 0,
            rights_version: 0,
            topics: Slab::default(),
            topics_by_name: BTreeMap::new(),
            queues: Slab::default(),
            consumers: Slab::default(),
            consumers_by_name: HashMap::new(),
            idle_consumers: BTreeSet::new(),
            membership: Membership::default(),
            ownership: Ownership::default(),
            waits: Waits::default(),
            graces: Graces::default(),
            ready: ReadyQueues::default(),
            wakes: Wakes::default(),
            history: History::default(),
            load: Load::default(),
            host_queues: Tracked::default(),
            open_polls,
            spare_polls: vec![Box::default()],
            notices: Notices::default(),
            losses: Ledger::default(),
            counters: Counters::default(),
        })
    }

    /// As [`new`](Self::new), for tests: the same seed and the same calls give the same [`Token`](crate::Token)s.
    /// Two such groups therefore take each other's tokens for their own.
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn with_seed(config: Config, seed: u64) -> Result<Self> {
        let mut group = Self::new(config)?;
        group.built_in.stamps = Stamps::seeded(seed);
        Ok(group)
    }

    /// Does what has fallen due: ends leases, backoffs and waits, and evicts silent consumers.
    pub fn tick(&mut self, now_ms: u64) {
        if now_ms > self.time.now_ms() {
            self.advance_time(now_ms);
        }
    }

    /// When [`tick`](Self::tick) next has something to do, if no call comes before.
    pub fn next_deadline_ms(&self) -> Option<u64> {
        self.time.next_ms()
    }

    #[cold]
    fn advance_time(&mut self, now_ms: u64) {
        if self.history.is_due(now_ms) {
            self.sample_lags(now_ms);
        }
        if self.time.advance(now_ms) {
            self.do_what_is_due();
        }
    }

    fn do_what_is_due(&mut self) {
        let (mut silent, mut ended, mut review) = (Vec::new(), Vec::new(), false);
        while let Some((timer, due)) = self.time.first_due() {
            match due {
                Due::Hold => self.expire_hold(timer),
                Due::Named(consumer) => self.wakes.end_waiting(consumer, &mut self.time),
                Due::Grace(queue) => {
                    self.graces.timer_ended(queue, &self.consumers, &mut self.time)
                }
                Due::Wait(wait) => {
                    self.waits.end(wait, &mut self.time);
                    ended.push(wait);
                }
                Due::Keys(queue) => {
                    self.time.stop(timer);
                    self.built_in.keys_are_due(queue);
                    self.place_changed_built_in();
                }
                Due::Review => {
                    self.time.stop(timer);
                    review = true;
                }
                Due::Subscription(slot) => {
                    silent.push(self.membership.expire(slot, &mut self.time));
                    if memory::is_full_batch(silent.len()) {
                        self.after_timeouts(take(&mut silent), take(&mut ended));
                    }
                }
            }
        }
        // Together, so that no Region moves to one who is about to go too.
        self.after_timeouts(silent, ended);
        if review {
            self.review_load();
        }
    }

    fn access(&self) -> Access<'_> {
        let Self { queues, consumers, membership, ownership, built_in, .. } = self;
        let Self { host_queues, open_polls, settings, waits, graces, topics, ready, .. } = self;
        let now_ms = self.time.now_ms();
        Access {
            topics,
            queues,
            consumers,
            membership,
            ownership,
            built_in,
            host_queues,
            ready,
            open_polls,
            settings,
            waits,
            graces,
            now_ms,
            rights_version: self.rights_version,
        }
    }

    /// The settings of the queue's topic.
    fn config_of(&self, queue: Slot) -> &Config {
        self.settings.of(self.queues[queue].topic)
    }

    fn next_tick(&mut self) -> u64 {
        self.ticks += 1;
        self.ticks
    }

    fn queue_name_at(&self, queue: Slot) -> QueueName {
        let Queue { region, topic, .. } = &self.queues[queue];
        let topic = self.topics[*topic].name.clone();
        QueueName { id: self.queues.id(queue), topic, region: region.clone() }
    }

    fn consumer_name_at(&self, consumer: Slot) -> ConsumerName {
        let name = self.consumers[consumer].name.clone();
        ConsumerName { id: self.consumers.id(consumer), name }
    }
}
