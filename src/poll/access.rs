//! Who may take from a queue now, and if not, why (rules O1, Q5, Q9, P4 and P9). It is the same for both
//! kinds of storage; they differ only in how it is known who holds a Region's events.

use super::{Graces, HostQueue, Poll, ReadyQueues, Seat};
use crate::collections::{Key, Slab, Slot, Tracked};
use crate::ownership::{Membership, Ownership, Waiting, Waits};
use crate::queue::{Place, Queues};
use crate::registry::{Consumer, Queue, Topic};
use crate::settings::Settings;
use crate::{
    Blocked, Candidate, Config, ConsumerId, Mode, Ordering, PollId, QueueId, Reason, Storage,
    TopicId,
};

/// The parts of a group that access depends on. What is seldom asked takes it by value, so that the
/// usual case need not build it in memory.
#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub topics: &'a Slab<TopicId, Topic>,
    pub queues: &'a Slab<QueueId, Queue>,
    pub consumers: &'a Slab<ConsumerId, Consumer>,
    pub membership: &'a Membership,
    pub ownership: &'a Ownership,
    pub waits: &'a Waits,
    pub graces: &'a Graces,
    pub built_in: &'a Queues,
    pub host_queues: &'a Tracked<HostQueue>,
    pub ready: &'a ReadyQueues,
    /// The poll that asks is lent out, so it does not find itself here.
    pub open_polls: &'a Slab<PollId, Box<Poll>>,
    pub settings: &'a Settings,
    pub now_ms: u64,
    pub rights_version: u64,
}

impl Access<'_> {
    /// Whether the poll may take from the seat's queue.
    #[inline(always)]
    pub fn before_taking(&self, seat: &Seat, poll: &Poll, consumer: Slot) -> Result<Slot, Reason> {
        let queue = self.open_to(seat, poll)?;
        let entry = &self.queues[queue];
        if !self.has_one_holder(queue) {
            Ok(queue)
        } else if self.must_wait(self.held_by_other(seat, poll, consumer, entry), queue, consumer)
            && !self.built_in.has_keys(queue)
        {
            Err(Reason::Handover)
        } else if entry.storage == Storage::Host && self.in_other_hands(queue) {
            Err(Reason::NotReady)
        } else {
            Ok(queue)
        }
    }

    /// Whether it still may, now that the host has taken an event: other calls came in between.
    pub fn after_taking(&self, id: PollId, poll: &Poll) -> Result<Slot, Reason> {
        let queue = self.open_to(poll.cursor.seat(), poll)?;
        // This poll stalled for so long that another went past it, and may hold the Region now.
        let passed = self.host_queues[queue].visitor != id.raw();
        if passed && self.has_one_holder(queue) { Err(Reason::NotReady) } else { Ok(queue) }
    }

    /// The head that was refused, while it is still the head and nobody who may take it can.
    pub fn blocked(&self, queue: Slot) -> Option<Blocked> {
        self.blocked_head(queue).or_else(|| self.blocked_keyed(queue))
    }

    fn blocked_head(&self, queue: Slot) -> Option<Blocked> {
        let Queue { storage, ref vitals, .. } = self.queues[queue];
        let refused = vitals.too_large()?;
        if storage == Storage::BuiltIn && self.head(queue, None)?.1.event_id != refused.event_id {
            return None;
        }
        (!self.can_anyone_take(queue, refused, false)).then_some(refused)
    }

    pub(super) fn can_anyone_take(&self, queue: Slot, head: Blocked, is_lent: bool) -> bool {
        let can_take = |taker: Slot| self.consumers[taker].hard_limit_bytes >= head.size_bytes;
        match is_lent || self.is_open_to_all(queue) {
            false => self.ownership.owner(queue).is_some_and(can_take),
            true => self.readers(self.queues[queue].topic).any(can_take),
        }
    }

    /// The built-in queue's next event. Where order does not matter, one that this consumer has
    /// failed on is left to another, if there is one that can receive it.
    #[inline(always)]
    pub fn head(&self, queue: Slot, consumer: Option<Slot>) -> Option<(Place, Candidate)> {
        let config = self.settings.of(self.queues[queue].topic);
        match config.ordering {
            Ordering::None => self.unordered_head(queue, consumer),
            Ordering::Owner | Ordering::Key if config.pass_after.is_some() => {
                self.built_in.passing_head(queue)
            }
            _ => self.built_in.head(queue),
        }
    }

    #[cold]
    fn unordered_head(self, queue: Slot, consumer: Option<Slot>) -> Option<(Place, Candidate)> {
        let topic = self.queues[queue].topic;
        self.built_in.unordered_head(queue, |failed_by, size_bytes| {
            let can_take = |other: Slot| self.consumers[other].hard_limit_bytes >= size_bytes;
            Some(failed_by) == consumer
                && self.readers(topic).any(|other| other != failed_by && can_take(other))
        })
    }

    /// Whether taking from the queue would be borrowing, for which the consumer must have
    /// nothing else to do. A failed event that is left to it does not wait for that.
    #[inline]
    pub fn would_borrow(&self, queue: Slot, consumer: Slot) -> bool {
        let head = || self.head(queue, Some(consumer));
        self.is_anothers(queue, consumer)
            && (self.queues[queue].storage == Storage::Host
                || self.built_in.has_keys(queue)
                || head().is_none_or(|(_, head)| head.failed_attempts == 0))
    }

    /// Whether the queue is exclusive, and the consumer is not its owner.
    pub(super) fn is_anothers(&self, queue: Slot, consumer: Slot) -> bool {
        self.queues[queue].mode == Mode::Exclusive && self.ownership.owner(queue) != Some(consumer)
    }

    /// Whether consumers other than an owner may take from the queue.
    pub fn is_open_to_all(&self, queue: Slot) -> bool {
        let Queue { mode, topic, .. } = self.queues[queue];
        mode == Mode::Shared || self.settings.of(topic).ordering == Ordering::None
    }

    /// Whether they may take at least some of its events.
    pub fn has_many_takers(&self, queue: Slot) -> bool {
        self.is_open_to_all(queue) || self.lends_keys(queue)
    }

    /// Whether only one consumer at a time may hold events of the queue, to keep them in order.
    pub(super) fn has_one_holder(&self, queue: Slot) -> bool {
        let Queue { mode, topic, .. } = self.queues[queue];
        match self.settings.of(topic).ordering {
            Ordering::None => false,
            Ordering::Owner | Ordering::Key => mode == Mode::Exclusive,
            Ordering::Strict => true,
        }
    }

    /// How many more of the queue's events may be delivered before one is settled.
    #[inline(always)]
    pub fn room_in_flight(&self, queue: Slot, config: &Config) -> u64 {
        // The host's queue keeps its own leases, so no event may be out behind one that can fail.
        let alone =
            config.ordering == Ordering::Strict && self.queues[queue].storage == Storage::Host;
        let Some(most) = alone.then_some(1).or(config.max_in_flight) else { return u64::MAX };
        match self.queues[queue].storage {
            Storage::BuiltIn => self.built_in.room_in_flight(queue, most),
            Storage::Host => {
                u64::from(most).saturating_sub(self.host_queues[queue].in_flight_now())
            }
        }
    }

    /// Whether a poll of their holder lets this consumer past the events that others hold. Whoever took
    /// the last of them was let past all before.
    #[cold]
    pub fn is_handed_over(self, queue: Slot, consumer: Slot) -> bool {
        let Queue { topic, storage, .. } = self.queues[queue];
        let is_done = |taker: Slot| {
            let came_back = |_| self.has_polled_since_served(taker, queue);
            taker == consumer || self.consumers.get(taker).is_none_or(came_back)
        };
        // A host may be yet to put back the events of a taker that has left.
        let taker = match storage {
            Storage::BuiltIn => self.built_in.holder(queue),
            Storage::Host => self.consumers.find(self.host_queues[queue].last_taker()),
        };
        taker.is_some_and(|taker| {
            let is_done_at_poll = self.consumers.get(taker).is_some_and(|one| one.is_done_at_poll);
            self.settings.of(topic).trusts_poll(is_done_at_poll) && is_done(taker)
        })
    }

    /// Whether the Region's handover to this consumer is still under way.
    pub(super) fn must_wait(&self, held_by_other: bool, queue: Slot, consumer: Slot) -> bool {
        held_by_other && !self.is_handed_over(queue, consumer) || self.graces.of(queue).is_some()
    }

    /// Such a poll keeps no other from a Region.
    pub fn is_abandoned(&self, poll: &Poll) -> bool {
        self.now_ms.saturating_sub(poll.began_ms) > self.settings.of_group.consumer_timeout_ms
    }

    /// What holds both before and after the host takes an event.
    #[inline(always)]
    fn open_to(&self, seat: &Seat, poll: &Poll) -> Result<Slot, Reason> {
        if poll.rights_version != self.rights_version && !self.is_still_entitled(seat, poll) {
            return Err(Reason::OwnsNothing);
        }
        let queue = seat.queue.slot();
        let config = self.settings.of(self.queues[queue].topic);
        if config.paused {
            Err(Reason::Paused)
        } else if seat.borrowed && !seat.served && !poll.cursor.is_dry() {
            Err(Reason::CaughtUp)
        } else if self.room_in_flight(queue, config) == 0 {
            Err(Reason::InFlightLimit)
        } else {
            Ok(queue)
        }
    }

    #[cold]
    fn is_still_entitled(self, seat: &Seat, poll: &Poll) -> bool {
        let both = self.consumers.find(poll.consumer).zip(self.queues.find(seat.queue));
        both.is_some_and(|(consumer, queue)| self.is_entitled(consumer, queue))
    }

    pub(super) fn is_entitled(&self, consumer: Slot, queue: Slot) -> bool {
        let Queue { active, topic, .. } = self.queues[queue];
        (self.ownership.owner(queue) == Some(consumer) || active && self.has_many_takers(queue))
            && self.membership.is_live_for(consumer, topic)
            && !self.waits.runs(Waiting::Suspension { consumer, topic })
    }

    /// Who is live for the topic, and not suspended.
    pub fn readers(&self, topic: Slot) -> impl Iterator<Item = Slot> {
        let live = self.membership.subscribers(topic);
        live.filter(move |&consumer| !self.waits.runs(Waiting::Suspension { consumer, topic }))
    }

    fn held_by_other(&self, seat: &Seat, poll: &Poll, consumer: Slot, entry: &Queue) -> bool {
        let queue = seat.queue.slot();
        match entry.storage {
            Storage::BuiltIn => self.has_other_holder(queue, consumer),
            // Another consumer may have been admitted an event since the host made its report.
            Storage::Host => {
                seat.held_by_other
                    || self.host_queues[queue].last_taker != poll.consumer.raw()
                        && entry.turn.served_after(poll.began_tick)
            }
        }
    }

    /// For a built-in queue.
    pub(super) fn has_other_holder(&self, queue: Slot, consumer: Slot) -> bool {
        self.built_in.holder(queue).is_some_and(|holder| holder != consumer)
    }

    #[inline(always)]
    pub(super) fn in_other_hands(&self, queue: Slot) -> bool {
        let visitor = self.open_polls.find(PollId::from_bits(self.host_queues[queue].visitor));
        visitor.and_then(|visitor| self.open_polls.get(visitor)).is_some_and(|visitor| {
            visitor.has_in_hand(self.queues.id(queue)) && !self.is_abandoned(visitor)
        })
    }
}
