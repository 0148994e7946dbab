//! Following the load: reviews, and the suspension of owners that are stuck.

use itertools::Itertools;

use super::Group;
use crate::collections::Slot;
use crate::deadlines::Due;
use crate::ownership::{Coping, Debt, Reading, Waiting};
use crate::{Mode, MoveCause, Ordering, Storage};

/// Each new try of a stuck owner can hold its Regions up for a lease, so tries are this many apart.
const SUSPENSION_LEASES: u64 = 5;

impl Group {
    /// Polls keep the reviews going, so a group that nobody polls has nothing to wake up for.
    pub(super) fn plan_review(&mut self) {
        if !std::mem::replace(&mut self.review_is_planned, true) {
            self.time.start(Due::Review, self.config().load_interval_ms);
        }
    }

    pub(super) fn review_load(&mut self) {
        self.review_is_planned = false;
        for consumer in self.consumers.slots().collect_vec() {
            self.suspend_if_stuck(consumer);
        }
        // Where consumers borrow, the owner does not matter.
        let topics = self.topics.slots().filter(|&topic| {
            self.follows_load(topic) && self.settings.of(topic).ordering != Ordering::None
        });
        let queues = topics.flat_map(|topic| self.topics[topic].queues.values());
        let readings = queues.filter_map(|&queue| self.reading(queue)).collect_vec();
        let trades =
            self.load.review(&readings, self.config().load_interval_ms, self.time.now_ms());
        if !trades.is_empty() {
            trades.into_iter().for_each(|regions| self.ownership.trade(regions));
            self.rebalance(MoveCause::Load);
        }
    }

    /// It is asked at the consumer's polls too, before it can take the same events for another lease.
    pub(super) fn suspend_if_stuck(&mut self, consumer: Slot) {
        let Some(Debt { since_ms, lapsed }) = self.consumers[consumer].debt else { return };
        let mut stuck = Vec::new();
        for (topic, mut queues) in self.ownership.owned(consumer) {
            let lease_ms = self.settings.of(topic).lease_ms;
            if self.time.now_ms() - since_ms >= lease_ms
                && self.follows_load(topic)
                && self.membership.is_live_for(consumer, topic)
                && queues.any(|queue| self.is_held_up(queue, lapsed))
                && self.access().readers(topic).any(|peer| peer != consumer)
            {
                stuck.push((topic, lease_ms.saturating_mul(SUSPENSION_LEASES)));
            }
        }
        for &(topic, length_ms) in &stuck {
            self.waits.begin(Waiting::Suspension { consumer, topic }, length_ms, &mut self.time);
        }
        if !stuck.is_empty() {
            self.resubscribe(&[consumer], MoveCause::Suspended);
        }
    }

    /// The deliveries that this host's queue last admitted have ended in another way than by a lease.
    pub(super) fn acquit_last_taker(&mut self, queue: Slot) {
        if let Some(taker) = self.consumers.find(self.host_queues[queue].last_taker()) {
            self.consumers[taker].debt = None;
        }
    }

    pub(super) fn follows_load(&self, topic: Slot) -> bool {
        let config = self.settings.of(topic);
        config.follow_load && !config.paused && self.topics[topic].mode == Mode::Exclusive
    }

    /// Weir does not see a host's leases end, and takes them to last `lease-ms`.
    fn is_held_up(&self, queue: Slot, lapsed: bool) -> bool {
        match self.queues[queue].storage {
            Storage::BuiltIn => lapsed && self.built_in.has_work(queue),
            Storage::Host => self.host_queues[queue].lag != Some(0),
        }
    }

    fn reading(&self, region: Slot) -> Option<Reading> {
        let (owner, topic) = (self.ownership.owner(region)?, self.queues[region].topic);
        let last_poll = self.consumers[owner].last_poll;
        let coping =
            last_poll.filter(|_| self.membership.is_live_for(owner, topic)).and_then(|poll| {
                Coping::after(&poll, self.config().load_interval_ms, self.time.now_ms())
            });
        let (waiting, delivered) = match self.queues[region].storage {
            Storage::BuiltIn => self.built_in.waiting_and_delivered(region),
            Storage::Host => self.host_queues[region].waiting_and_delivered(),
        };
        Some(Reading { region, topic, owner, coping, waiting, delivered })
    }
}
