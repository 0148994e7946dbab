//! One poll under way, and the order that its steps must keep.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Cursor, Pace};
use crate::collections::Slot;
use crate::{
    Budget, Config, ConsumerId, Delivery, Error, QueueId, Request, Result, Summary, TopicSetId,
    Verdict,
};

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
    /// The group's, when the queues were seated.
    pub(super) rights_version: u64,
    pub names_many_topics: bool,
    pub phase: Phase,
    pub cursor: Cursor,
    pub host_queues: Vec<QueueId>,
    pub deliveries: Vec<Delivery>,
    /// How many of those are from queues that buffer a host's own.
    pub from_buffers: usize,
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
            rights_version: 0,
            names_many_topics: false,
            phase: Phase::Begun,
            cursor: Cursor::with_room(FIRST_ROOM),
            host_queues: Vec::with_capacity(FIRST_ROOM),
            from_buffers: 0,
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
        self.from_buffers = 0;
    }

    pub fn check_plan(&self, reports: usize) -> Result<()> {
        let queues = self.host_queues.len();
        match self.phase {
            Phase::Begun if reports == queues => Ok(()),
            Phase::Begun => Err(Error::invalid(format!("{reports} reports for {queues} queues"))),
            _ => Err(Error::WrongState("the poll is already planned")),
        }
    }

    pub fn check_next_queue(&self) -> Result<()> {
        match self.phase {
            Phase::Begun => Err(Error::WrongState("the poll must be planned first")),
            _ => Ok(()),
        }
    }

    pub fn check_admit(&self) -> Result<()> {
        match self.phase {
            Phase::Visiting => Ok(()),
            _ => Err(Error::WrongState("no queue is being visited: ask for the next first")),
        }
    }

    /// The host acts on the verdict. It has a refused event in its hands until the next step.
    pub fn end_visit(&mut self, queue: QueueId, size_bytes: u64, verdict: Verdict) {
        self.phase = match verdict {
            Verdict::Admit | Verdict::Discard => Phase::Planned,
            Verdict::Defer | Verdict::Blocked => Phase::Refused(queue, size_bytes),
        };
    }

    /// Rule P3: ends the response with the event that was just refused, if the consumer can receive
    /// it. Returns its queue then.
    pub fn take_refused(&mut self) -> Result<Option<QueueId>> {
        let Phase::Refused(queue, size_bytes) = self.phase else {
            return Err(Error::WrongState("the poll's last step refused no event"));
        };
        Ok(self.budget.can_carry(size_bytes).then(|| {
            self.cursor.force(size_bytes);
            self.phase = Phase::Planned;
            queue
        }))
    }

    /// How many more events may come from built-in queues.
    pub fn room_for_deliveries(&self) -> usize {
        self.budget.max_deliveries as usize - self.deliveries.len()
    }

    /// How many more may come from those that are no buffers.
    pub fn room_for_built_in(&self) -> usize {
        self.budget.max_built_in_events as usize - (self.deliveries.len() - self.from_buffers)
    }

    /// The most events and bytes that built-in queues can give in the first round.
    pub(super) fn room_in_first_round(&self) -> (usize, u64) {
        let (events, bytes) = self.cursor.room_in_first_round();
        (events.min(self.room_for_deliveries()), bytes)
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

    /// The host has taken until now to make the response so far.
    pub fn mind_timeout(&mut self, now_ms: u64) {
        if now_ms - self.began_ms >= self.budget.most_fill_ms() {
            self.cursor.pace = Pace::ONE_ROUND;
        }
    }

    pub fn summary(&self, config: &Config) -> Summary {
        self.cursor.summary(config.max_wait_ms.min(self.budget.most_wait_ms()))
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
