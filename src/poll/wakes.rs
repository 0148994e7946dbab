//! Rule P10: which of the consumers whose last poll was empty would now get something.
//!
//! A queue is *watched* from when it may have an event for one of them, until it has none or they
//! have been named. Whatever holds its events up meanwhile needs no hook: each question looks again.

use rustc_hash::FxHashMap;

use super::Access;
use crate::collections::{Links, List, Slot, Table};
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

enum Look {
    Wake(Slot),
    Later,
    Nothing,
}

#[derive(Debug, Default)]
pub(crate) struct Wakes {
    /// Nothing is kept until the host first asks.
    pub is_on: bool,
    /// Whether any queue may have opened to those who wait.
    pub doubts_all: bool,
    sleepers: Table<Sleeper>,
    /// The latest first: it is the likeliest to be still waiting in the host.
    line: List,
    watched: Vec<Slot>,
    is_watched: Table<bool>,
    named_by_queue: FxHashMap<QueueId, u64>,
}

impl Wakes {
    pub fn reserve_consumers(&mut self, slots: usize) -> Result<()> {
        self.sleepers.reserve(slots)
    }

    pub fn reserve_queues(&mut self, slots: usize) -> Result<()> {
        self.watched.try_reserve(slots.saturating_sub(self.watched.len()))?;
        self.is_watched.reserve(slots)
    }

    /// The queue may have an event for somebody who waits.
    pub fn stir(&mut self, queue: Slot) {
        if self.line.len() > 0 && self.is_watched.get(queue) != Some(&true) {
            self.is_watched.put(queue, true);
            self.watched.push(queue);
        }
    }

    pub fn begin_waiting(&mut self, consumer: Slot, time: &mut Deadlines) -> Option<QueueId> {
        let left = self.end_waiting(consumer, time);
        self.sleepers.put(consumer, Sleeper { state: State::Waiting, links: Links::default() });
        self.line.push_front(&mut self.sleepers, consumer, |sleeper| &mut sleeper.links);
        left
    }

    /// Returns the queue that it was named for, whose event is free for others again.
    pub fn end_waiting(&mut self, consumer: Slot, time: &mut Deadlines) -> Option<QueueId> {
        self.sleepers.get(consumer)?;
        match std::mem::take(&mut self.sleepers[consumer].state) {
            State::Busy => None,
            State::Waiting => {
                self.line.remove(&mut self.sleepers, consumer, |sleeper| &mut sleeper.links);
                None
            }
            State::Named { queue, timer } => {
                time.stop(timer);
                match self.named_by_queue.get_mut(&queue) {
                    Some(named @ 2..) => *named -= 1,
                    _ => _ = self.named_by_queue.remove(&queue),
                }
                Some(queue)
            }
        }
    }

    pub fn is_waiting(&self, consumer: Slot) -> bool {
        self.sleepers.get(consumer).is_some_and(|one| matches!(one.state, State::Waiting))
    }

    pub fn is_anyone_waiting(&self) -> bool {
        self.line.len() > 0
    }

    /// A consumer that would get an event, and that event's queue.
    pub fn find(&mut self, access: &Access) -> Option<(Slot, QueueId)> {
        for index in (0..self.watched.len()).rev() {
            let queue = self.watched[index];
            match self.look_at(queue, access) {
                Look::Wake(consumer) => return Some((consumer, access.queues.id(queue))),
                Look::Later => {}
                Look::Nothing => self.is_watched[self.watched.swap_remove(index)] = false,
            }
        }
        None
    }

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
        let timer = time.start(Due::Named(consumer), for_ms);
        self.sleepers[consumer].state = State::Named { queue, timer };
        Ok(())
    }

    fn look_at(&self, queue: Slot, access: &Access) -> Look {
        let Some((ready, room)) = access.on_offer(queue).filter(|_| self.is_anyone_waiting())
        else {
            return Look::Nothing;
        };
        let owner = access.ownership.owner(queue).filter(|&owner| self.is_waiting(owner));
        let is_open = access.is_open_to_all(queue);
        let named = self
            .named_by_queue
            .get(&access.queues.id(queue))
            .filter(|_| is_open)
            .map_or(0, |&named| named);
        if ready <= named || owner.is_none() && !is_open {
            return Look::Nothing;
        } else if room <= named {
            return Look::Later;
        }
        let others =
            self.line.iter(&self.sleepers, |sleeper| sleeper.links).take_while(|_| is_open);
        let mut look = Look::Nothing;
        for consumer in
            owner.into_iter().chain(others).filter(|&one| access.last_polled(one, queue))
        {
            if access.would_get(consumer, queue) {
                return Look::Wake(consumer);
            }
            look = Look::Later;
        }
        look
    }
}
