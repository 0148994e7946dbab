//! Rule Q5 for a client that commits by the clock: it may commit a response that it is still
//! working through, so a Region that has just left it waits for its next poll.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::collections::{Slab, Slot};
use crate::deadlines::{Deadlines, Due};
use crate::registry::Consumer;
use crate::{Config, ConsumerId, memory};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Grace {
    pub old_owner: Slot,
    lease_ms: u64,
    /// When `handover-grace-ms` has passed.
    latest_end_ms: u64,
}

impl Grace {
    pub fn new(old_owner: Slot, config: &Config, now_ms: u64) -> Self {
        let latest_end_ms = now_ms.saturating_add(config.handover_grace_ms);
        Self { old_owner, lease_ms: config.lease_ms, latest_end_ms }
    }

    /// It grows when the old owner renews a lease.
    pub fn left_ms(&self, consumers: &Slab<ConsumerId, Consumer>, now_ms: u64) -> u64 {
        let lease_end_ms = consumers[self.old_owner].leased_ms.saturating_add(self.lease_ms);
        lease_end_ms.min(self.latest_end_ms).saturating_sub(now_ms)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Graces {
    /// Each with its timer.
    by_queue: FxHashMap<Slot, (Grace, Slot)>,
    /// Pairs of an old owner and a queue.
    by_owner: BTreeSet<(Slot, Slot)>,
}

impl Graces {
    pub fn of(&self, queue: Slot) -> Option<Grace> {
        if self.by_queue.is_empty() { None } else { self.by_queue.get(&queue).map(|both| both.0) }
    }

    /// It replaces the queue's earlier one. Short of memory there is none.
    pub fn begin(&mut self, queue: Slot, grace: Grace, left_ms: u64, time: &mut Deadlines) {
        if left_ms > 0
            && memory::check_for_consumers(0).is_ok()
            && self.by_queue.try_reserve(1).is_ok()
            && time.reserve(1).is_ok()
        {
            self.end(queue, time);
            let timer = time.start(Due::Grace(queue), stride_ms(left_ms));
            self.by_queue.insert(queue, (grace, timer));
            self.by_owner.insert((grace.old_owner, queue));
        }
    }

    pub fn timer_ended(
        &mut self,
        queue: Slot,
        consumers: &Slab<ConsumerId, Consumer>,
        time: &mut Deadlines,
    ) {
        let (grace, timer) = self.by_queue[&queue];
        match grace.left_ms(consumers, time.now_ms()) {
            0 => self.end(queue, time),
            left_ms => time.restart(timer, stride_ms(left_ms)),
        }
    }

    pub fn end(&mut self, queue: Slot, time: &mut Deadlines) {
        if let Some((grace, timer)) = self.by_queue.remove(&queue) {
            self.by_owner.remove(&(grace.old_owner, queue));
            time.stop(timer);
        }
    }

    /// The consumer is done with what it has of the queues that `concerns` names.
    pub fn end_of(
        &mut self,
        consumer: Slot,
        concerns: impl Fn(Slot) -> bool,
        time: &mut Deadlines,
    ) {
        let mut from = 0;
        while !self.by_queue.is_empty()
            && let Some(&(_, queue)) =
                self.by_owner.range((consumer, from)..=(consumer, Slot::MAX)).next()
        {
            from = queue + 1;
            if concerns(queue) {
                self.end(queue, time);
            }
        }
    }
}

/// Each length of timer has its cost, so a grace nears its end by powers of two.
fn stride_ms(left_ms: u64) -> u64 {
    1 << left_ms.ilog2()
}
