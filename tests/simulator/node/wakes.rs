//! A host that holds empty polls back, and polls again for each consumer that is named.

use itertools::Itertools;

use super::Node;
use crate::CONSUMERS;

/// A poll may end empty again, if the host's own queue has a surprise for it.
const MOST_WAKES: usize = 2 * CONSUMERS;

impl Node {
    pub(super) fn wake(&mut self) {
        if !self.holds_polls {
            return;
        }
        // First the time passes, so that the reports know of the leases that it ends.
        self.timed(|group, now_ms| group.tick(now_ms));
        self.check_owners();
        for _ in 0..MOST_WAKES {
            (0..self.model.queues.len()).for_each(|at| self.report_at(at));
            let named = self.timed(|group, now_ms| group.next_woken(now_ms)).unwrap();
            self.check_owners();
            let in_hand = self.queues_in_hand();
            let due =
                (0..CONSUMERS).filter(|&c| self.model.is_to_be_woken(c, &in_hand)).collect_vec();
            let Some(named) = named else { return assert_eq!(due, [], "P10: missed") };
            let consumer = self.model.find_consumer(named).unwrap();
            assert!(due.contains(&consumer), "P10: {consumer} would get nothing");
            self.seen.wakes += 1;
            let (topics, budget) = self.model.held_poll(named).unwrap();
            self.poll(consumer, topics, budget);
        }
    }
}
