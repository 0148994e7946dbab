//! One poll under way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cursor, Pace};
use crate::collections::Slot;
use crate::{Budget, ConsumerId, Delivery, QueueId, Request, TopicSetId};

/// A new poll has room for this many queues and events, so that it can serve with no more memory.
const FIRST_ROOM: usize = 16;

/// Where a poll is in the protocol.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Phase {
    Begun,
    /// Ready for `next_queue`.
    Planned,
    /// The host is taking an event from the cursor's current queue.
    Visiting,
    /// The host is putting an event of this size back into this queue.
    Refused(QueueId, u64),
}

#[derive(Debug)]
pub(crate) struct Poll {
    pub consumer: ConsumerId,
    pub topics: TopicSetId,
    pub budget: Budget,
    pub began_ms: u64,
    pub began_tick: u64,
    pub phase: Phase,
    pub cursor: Cursor,
    pub host_queues: Vec<QueueId>,
    pub deliveries: Vec<Delivery>,
    /// While queues are seated: the next that waits in each lineup, and since when.
    pub(super) next_waiting: BinaryHeap<Reverse<(u64, Slot)>>,
}

impl Default for Poll {
    fn default() -> Self {
        Self {
            consumer: ConsumerId::from_raw(0),
            topics: TopicSetId::from_raw(0),
            budget: Budget::new(0),
            began_ms: 0,
            began_tick: 0,
            phase: Phase::Begun,
            cursor: Cursor::with_room(FIRST_ROOM),
            host_queues: Vec::with_capacity(FIRST_ROOM),
            deliveries: Vec::with_capacity(FIRST_ROOM),
            next_waiting: BinaryHeap::with_capacity(FIRST_ROOM),
        }
    }
}

impl Poll {
    pub fn begin(&mut self, request: &Request, pace: Pace, now_ms: u64, tick: u64) {
        (self.consumer, self.topics, self.budget) =
            (request.consumer, request.topics, request.budget);
        (self.began_ms, self.began_tick, self.phase) = (now_ms, tick, Phase::Begun);
        self.cursor.reset(&request.budget, pace);
        self.host_queues.clear();
        self.deliveries.clear();
    }

    /// How many more events may come from built-in queues.
    pub fn room_for_built_in(&self) -> usize {
        self.budget.max_built_in_events as usize - self.deliveries.len()
    }

    /// The most events and bytes that built-in queues can give in the first round.
    pub(super) fn room_in_first_round(&self) -> (usize, u64) {
        let (events, bytes) = self.cursor.room_in_first_round();
        (events.min(self.room_for_built_in()), bytes)
    }

    /// Returns false if there is no memory for one more queue.
    pub fn make_room_for_seat(&mut self) -> bool {
        self.cursor.seats.len() < self.cursor.seats.capacity() || self.grow()
    }

    /// There is always room for as many host queues as seats.
    #[cold]
    fn grow(&mut self) -> bool {
        let seats = &mut self.cursor.seats;
        let more = seats.len();
        let more_of_host = seats.len() + more - self.host_queues.len();
        self.host_queues
            .try_reserve_exact(more_of_host)
            .and_then(|()| seats.try_reserve_exact(more))
            .is_ok()
    }

    /// Whether the host may have the queue's head in its hands for this poll.
    pub fn has_in_hand(&self, queue: QueueId) -> bool {
        match self.phase {
            Phase::Visiting => self.cursor.seat().queue == queue,
            Phase::Refused(refused, _) => refused == queue,
            Phase::Begun | Phase::Planned => false,
        }
    }
}
