//! Rule P10: which of the consumers whose last poll was empty would now get something.
//!
//! A consumer is *watched* while it waits and has ready queues, and a topic while it has ready
//! queues for all and somebody waits for it. Each question looks at those queues again, so whatever
//! else keeps their events from a consumer needs no hook.

use std::ops::ControlFlow::{Break, Continue};

use rustc_hash::FxHashMap;

use super::Access;
use super::ready::Standing;
use crate::collections::{Links, List, Marks, Slot, Table};
use crate::deadlines::{Deadlines, Due};
use crate::{QueueId, Result};

#[derive(Debug, Default, Clone, Copy)]
enum State {
    #[default]
    Busy,
    Waiting,
    /// One of the queue's events is left to it until it polls, or the timer ends.
    Named {
        queue: QueueId,
        timer: Slot,
    },
}

#[derive(Debug, Default)]
struct Sleeper {
    state: State,
    links: Links,
}

#[derive(Debug, Default)]
pub(crate) struct Wakes {
    sleepers: Table<Sleeper>,
    /// The latest first: it is the likeliest to be still waiting in the host.
    waiting: List,
    watched_consumers: Marks,
    watched_topics: Marks,
    named_by_queue: FxHashMap<QueueId, u64>,
}

impl Wakes {
    pub fn reserve_consumers(&mut self, slots: usize) -> Result<()> {
        self.sleepers.reserve(slots)?;
        self.watched_consumers.reserve(slots)
    }

    pub fn reserve_topics(&mut self, slots: usize) -> Result<()> {
        self.watched_topics.reserve(slots)
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.sleepers.put(consumer, Sleeper::default());
        self.watched_consumers.add(consumer);
    }

    pub fn add_topic(&mut self, topic: Slot) {
        self.watched_topics.add(topic);
    }

    pub fn is_anyone_waiting(&self) -> bool {
        self.waiting.len() > 0
    }

    /// The consumers whose last poll was empty and that are not named, the latest first.
    pub fn waiting(&self) -> impl Iterator<Item = Slot> {
        self.waiting.iter(&self.sleepers, |sleeper| sleeper.links)
    }

    /// A queue of the topic has this standing now.
    pub fn observe(&mut self, topic: Slot, standing: Standing) {
        if self.is_anyone_waiting() && standing.held_up.is_none() {
            if let Some(reader) = standing.reader {
                self.watched_consumers.mark(reader);
            }
            if standing.reader.is_none() || standing.lent_at.is_some() {
                self.watched_topics.mark(topic);
            }
        }
    }

    /// The consumer's poll has ended empty.
    pub fn begin_waiting(&mut self, consumer: Slot, time: &mut Deadlines) {
        self.end_waiting(consumer, time);
        self.sleepers[consumer].state = State::Waiting;
        self.waiting.push_front(&mut self.sleepers, consumer, |sleeper| &mut sleeper.links);
        self.watched_consumers.mark(consumer);
    }

    /// If it was named, the event that was left to it is free for others again.
    pub fn end_waiting(&mut self, consumer: Slot, time: &mut Deadlines) {
        if !matches!(self.sleepers[consumer].state, State::Busy) {
            self.leave_state(consumer, time);
        }
    }

    #[inline(never)]
    fn leave_state(&mut self, consumer: Slot, time: &mut Deadlines) {
        match std::mem::take(&mut self.sleepers[consumer].state) {
            State::Busy => {}
            State::Waiting => {
                self.waiting.remove(&mut self.sleepers, consumer, |sleeper| &mut sleeper.links);
            }
            State::Named { queue, timer } => {
                time.stop(timer);
                match self.named_by_queue.get_mut(&queue) {
                    Some(named @ 2..) => *named -= 1,
                    _ => _ = self.named_by_queue.remove(&queue),
                }
            }
        }
    }

    /// A consumer that would get an event, and that event's queue. Owners come first.
    pub fn find(&mut self, access: &Access) -> Option<(Slot, Slot)> {
        let Self { sleepers, waiting, watched_consumers, watched_topics, named_by_queue } = self;
        let ready = access.ready;
        let has_spare = |queue: Slot| {
            let named = named_by_queue.get(&access.queues.id(queue));
            let named = named.filter(|_| access.has_many_takers(queue));
            named.is_none_or(|&named| named < access.events_to_give(queue))
        };
        let owner = watched_consumers.search(|consumer| {
            if !matches!(sleepers[consumer].state, State::Waiting) {
                return Continue(false);
            }
            access.last_topics(consumer).for_each(|topic| watched_topics.mark(topic));
            let lineups = ready.each_of_owner(consumer);
            let polled = lineups.filter(|&(topic, _)| access.last_polled(consumer, topic));
            let mut queues = polled.flat_map(|(_, lineup)| ready.ready_in(lineup)).peekable();
            let has_ready = queues.peek().is_some();
            let found = queues.find(|&queue| has_spare(queue) && access.would_get(consumer, queue));
            found.map_or(Continue(has_ready), |queue| Break((consumer, queue)))
        });
        owner.or_else(|| {
            watched_topics.search(|topic| {
                let all = || waiting.iter(sleepers, |sleeper| sleeper.links);
                let readers = || all().filter(|&consumer| access.last_polled(consumer, topic));
                let mut queues = ready.ready_in(ready.for_all(topic)).chain(ready.lent(topic));
                let first = queues.next().filter(|&queue| access.has_many_takers(queue));
                if first.is_none() || readers().next().is_none() {
                    return Continue(false);
                }
                let mut spare = first.into_iter().chain(queues).filter(|&queue| has_spare(queue));
                let found = spare.find_map(|queue| {
                    Some((readers().find(|&consumer| access.would_get(consumer, queue))?, queue))
                });
                found.map_or(Continue(true), Break)
            })
        })
    }

    /// Leaves one of the queue's events to the consumer for that long.
    pub fn name(
        &mut self,
        consumer: Slot,
        queue: QueueId,
        for_ms: u64,
        time: &mut Deadlines,
    ) -> Result<()> {
        self.named_by_queue.try_reserve(1)?;
        time.reserve(1)?;
        self.end_waiting(consumer, time);
        *self.named_by_queue.entry(queue).or_default() += 1;
        let timer = time.start(Due::Named(consumer), for_ms.max(1));
        self.sleepers[consumer].state = State::Named { queue, timer };
        Ok(())
    }
}
