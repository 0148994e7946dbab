//! Rule Q5 for a client that commits by the clock: it may commit a response that it is still
//! working through, so a Region that has just left it waits a little for its next poll.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::collections::Slot;
use crate::deadlines::{Deadlines, Due};
use crate::memory;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Grace {
    pub old_owner: Slot,
    pub timer: Slot,
}

#[derive(Debug, Default)]
pub(crate) struct Graces {
    by_queue: FxHashMap<Slot, Grace>,
    /// Pairs of an old owner and a queue.
    by_owner: BTreeSet<(Slot, Slot)>,
}

impl Graces {
    pub fn of(&self, queue: Slot) -> Option<Grace> {
        if self.by_queue.is_empty() { None } else { self.by_queue.get(&queue).copied() }
    }

    /// One that is running keeps its end. Short of memory there is none.
    pub fn begin(&mut self, queue: Slot, old_owner: Slot, length_ms: u64, time: &mut Deadlines) {
        if self.of(queue).is_none()
            && memory::check_for_consumers(0).is_ok()
            && self.by_queue.try_reserve(1).is_ok()
            && time.reserve(1).is_ok()
        {
            let timer = time.start(Due::Grace(queue), length_ms);
            self.by_queue.insert(queue, Grace { old_owner, timer });
            self.by_owner.insert((old_owner, queue));
        }
    }

    pub fn end(&mut self, queue: Slot, time: &mut Deadlines) {
        if let Some(Grace { old_owner, timer }) = self.by_queue.remove(&queue) {
            self.by_owner.remove(&(old_owner, queue));
            time.stop(timer);
        }
    }

    /// The consumer is done with its last response.
    pub fn end_all_of(&mut self, consumer: Slot, time: &mut Deadlines) {
        while !self.by_queue.is_empty()
            && let Some(&(_, queue)) =
                self.by_owner.range((consumer, 0)..=(consumer, Slot::MAX)).next()
        {
            self.end(queue, time);
        }
    }
}
