//! Rule Q9 in a built-in queue.

use weir::{Candidate, ConsumerId, Ordering, Reason};

use super::{Entry, Model, Queue, State, slot_of};
use crate::CONSUMERS;

/// An event knows who failed on it by the slot in the id, which a later consumer may get.
fn slot(consumer: ConsumerId) -> u64 {
    slot_of(consumer.raw())
}

impl Model {
    /// The next event for this consumer, or for anyone.
    pub fn head(&self, queue: &Queue, consumer: Option<ConsumerId>) -> Result<Candidate, Reason> {
        let unordered = self.is_unordered(queue.topic);
        let config = self.config_of(queue.topic);
        if config.pass_after.is_some()
            && matches!(config.ordering, Ordering::Owner | Ordering::Key)
            && let Some(&Entry { event, failures, .. }) = queue.passing_head(self.now_ms)
        {
            let (event_id, size_bytes) = (event.id, event.size_bytes);
            return Ok(Candidate { event_id, size_bytes, failed_attempts: failures });
        }
        let for_another = |entry: &Entry| {
            let mut others = (0..CONSUMERS).filter(|&other| self.may_take(other, queue));
            entry.failures > 0
                && entry.failed_by.map(slot) == consumer.map(slot)
                && others.any(|other| {
                    let other = self.consumers[other].unwrap();
                    Some(other.id) != consumer && other.hard_limit_bytes >= entry.event.size_bytes
                })
        };
        queue.head(self.now_ms, |entry| {
            let backs_off =
                matches!(entry.state, State::Ready { from_ms } if from_ms > self.now_ms);
            unordered && (backs_off || for_another(entry))
        })
    }

    pub fn has_one_holder(&self, topic: usize) -> bool {
        !self.is_open_to_all(topic) || self.config_of(topic).ordering == Ordering::Strict
    }

    /// An event has come back.
    pub fn restore_order(&mut self, at: usize) {
        if self.config_at(at).ordering != Ordering::Strict || !self.queues[at].is_built_in() {
            return;
        }
        let entries = self.queues[at].entries.iter_mut();
        for entry in entries.skip_while(|entry| !matches!(entry.state, State::Ready { .. })) {
            if matches!(entry.state, State::Leased { .. }) {
                entry.state = State::READY;
                self.given_back.insert(entry.delivery);
                self.counters.deferrals += 1;
            }
        }
    }
}
