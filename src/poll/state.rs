//! One poll under way.

use super::Cursor;
use crate::{Budget, ConsumerId, Delivery, QueueId, TopicSetId};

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
            cursor: Cursor::default(),
            host_queues: Vec::new(),
            deliveries: Vec::new(),
        }
    }
}

impl Poll {
    /// Returns false if there is no memory for one more queue.
    pub fn make_room_for_seat(&mut self) -> bool {
        self.cursor.seats.len() < self.cursor.seats.capacity() || self.grow()
    }

    /// There is always room for as many host queues as seats.
    #[cold]
    fn grow(&mut self) -> bool {
        let seats = &mut self.cursor.seats;
        let more = seats.len().max(4);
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
