//! Following the load: reviews, and the suspension of owners that are stuck.

use itertools::Itertools;

use super::Group;
use crate::MoveCause;
use crate::collections::Slot;
use crate::ownership::Waiting;

impl Group {
    pub(super) fn review_load(&mut self) {
        let access = self.access();
        let stuck = self.consumers.slots().filter(|&one| !access.stuck_topics(one).is_empty());
        for consumer in stuck.collect_vec() {
            self.suspend_if_stuck(consumer);
        }
        let (readings, interval_ms) = (self.access().readings(), self.config().load_interval_ms);
        let trades = self.load.review(&readings, interval_ms, self.time.now_ms());
        if !trades.is_empty() {
            trades.into_iter().for_each(|regions| self.ownership.trade(regions));
            self.rebalance(MoveCause::Load);
        }
    }

    /// It is asked at the consumer's polls too, before it can take the same events for another lease.
    pub(super) fn suspend_if_stuck(&mut self, consumer: Slot) {
        let stuck = self.access().stuck_topics(consumer);
        if !stuck.is_empty() {
            self.suspend(consumer, &stuck);
        }
    }

    #[cold]
    fn suspend(&mut self, consumer: Slot, topics: &[(Slot, u64)]) {
        for &(topic, length_ms) in topics {
            self.waits.begin(Waiting::Suspension { consumer, topic }, length_ms, &mut self.time);
        }
        self.resubscribe(&[consumer], MoveCause::Suspended);
    }

    /// The deliveries that this host's queue last admitted have ended in another way than by a lease.
    pub(super) fn last_taker_answered(&mut self, queue: Slot) {
        if let Some(taker) = self.consumers.find(self.host_queues[queue].last_taker()) {
            self.consumers[taker].unanswered = None;
        }
    }
}
