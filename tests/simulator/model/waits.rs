//! Rule O10: who counts for a topic's balance, besides or instead of its live consumers.

use weir::{Mode, WaitCause};

use super::{Model, Queue, State};
use crate::action::Topics;
use crate::{CONSUMERS, TOPICS};

type Members = [[bool; CONSUMERS]; TOPICS];

impl Model {
    pub fn is_member(&self, consumer: usize, number: usize) -> bool {
        self.topics[number].is_some_and(|topic| {
            topic.awaits_until_ms[consumer].is_some()
                || self.is_live(consumer, number)
                    && topic.starts_ms.is_none()
                    && !topic.suspended[consumer]
        })
    }

    pub fn is_awaited(&self, consumer: usize) -> bool {
        self.topics.iter().flatten().any(|topic| topic.awaits_until_ms[consumer].is_some())
    }

    pub fn await_consumer(&mut self, consumer: usize, topic: usize) {
        let until_ms = self.in_ms(self.config_of(topic).rejoin_wait_ms);
        let awaited = &mut self.topics[topic].as_mut().unwrap().awaits_until_ms[consumer];
        *awaited = awaited.or(until_ms);
    }

    /// The cause of the queue's wait, and when it ends.
    pub fn wait(&self, queue: &Queue) -> Option<(WaitCause, Option<u64>)> {
        let topic = self.topics[queue.topic].unwrap();
        let Some(owner) = queue.owner else {
            return topic.starts_ms.filter(|_| queue.active).map(|ms| (WaitCause::Start, Some(ms)));
        };
        if topic.awaits_until_ms[owner].is_some() {
            return Some((WaitCause::Rejoin, topic.awaits_until_ms[owner]));
        }
        let ends = queue.entries.iter().filter_map(|entry| match entry.state {
            State::Leased { until_ms, .. } if queue.is_built_in() => Some(until_ms),
            _ => None,
        });
        let in_flight = if queue.is_built_in() { queue.in_flight() } else { queue.reported.1 };
        let is_hers = queue.served.map(|(_, taker)| taker) == self.consumers[owner].map(|c| c.id);
        let is_over = self.is_handed_over(queue, self.consumers[owner].unwrap().id);
        let host_ends = Some(queue.served_ms + self.config_of(queue.topic).lease_ms)
            .filter(|&ms| !queue.is_built_in() && queue.served.is_some() && ms >= self.now_ms);
        (in_flight > 0 && !is_hers && !is_over && !self.is_unordered(queue.topic))
            .then(|| (WaitCause::Handover, ends.max().or(host_ends)))
            .or_else(|| {
                let grace = queue.grace.filter(|_| !self.is_unordered(queue.topic))?;
                let is_another = self.find_consumer(grace.old_owner) != Some(owner);
                is_another.then(|| (WaitCause::Handover, Some(self.end_ms(grace))))
            })
    }

    pub(super) fn members(&self) -> Members {
        std::array::from_fn(|topic| std::array::from_fn(|consumer| self.is_member(consumer, topic)))
    }

    /// The consumer's topics have changed, from those before.
    pub(super) fn begin_waits(&mut self, consumer: usize, before: Topics, members: &Members) {
        for number in 0..TOPICS {
            if self.topics[number].is_none_or(|topic| topic.mode == Mode::Shared) {
                continue;
            }
            let is_live = self.is_live(consumer, number);
            if is_live && !before[number] {
                let starts_ms = self.in_ms(self.config_of(number).start_delay_ms);
                let topic = self.topics[number].as_mut().unwrap();
                topic.awaits_until_ms[consumer] = None;
                if !members[number].contains(&true) {
                    topic.starts_ms = topic.starts_ms.or(starts_ms);
                }
            } else if !is_live && members[number][consumer] {
                self.await_consumer(consumer, number);
            }
        }
    }

    pub(super) fn end_waits(&mut self) {
        self.end_graces(|model, _, grace| model.end_ms(grace) <= model.now_ms);
        for topic in self.topics.iter_mut().flatten() {
            for end_ms in topic.awaits_until_ms.iter_mut().chain([&mut topic.starts_ms]) {
                self.upheavals += u32::from(end_ms.take_if(|ms| *ms <= self.now_ms).is_some());
            }
        }
    }

    fn in_ms(&self, length_ms: u64) -> Option<u64> {
        (length_ms > 0).then_some(self.now_ms + length_ms)
    }
}
