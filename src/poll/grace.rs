//! Rule Q5 for a client that commits by the clock: it may commit a response that it is still
//! working through, so a Region that has just left it waits a little for its next poll.

use rustc_hash::FxHashMap;

use crate::collections::Slot;
use crate::deadlines::{Deadlines, Due};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Grace {
    pub old_owner: Slot,
    pub timer: Slot,
}

/// By queue.
#[derive(Debug, Default)]
pub(crate) struct Graces(FxHashMap<Slot, Grace>);

impl Graces {
    pub fn of(&self, queue: Slot) -> Option<Grace> {
        if self.0.is_empty() { None } else { self.0.get(&queue).copied() }
    }

    pub fn begin(&mut self, queue: Slot, old_owner: Slot, length_ms: u64, time: &mut Deadlines) {
        let start = || Grace { old_owner, timer: time.start(Due::Grace(queue), length_ms) };
        self.0.entry(queue).or_insert_with(start);
    }

    pub fn end(&mut self, queue: Slot, time: &mut Deadlines) {
        if let Some(grace) = self.0.remove(&queue) {
            time.stop(grace.timer);
        }
    }

    /// The consumer is done with its last response.
    pub fn end_all_of(&mut self, consumer: Slot, time: &mut Deadlines) {
        if !self.0.is_empty() {
            let ended = self.0.extract_if(|_, grace| grace.old_owner == consumer);
            ended.for_each(|(_, grace)| time.stop(grace.timer));
        }
    }
}
