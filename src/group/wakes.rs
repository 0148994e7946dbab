//! Telling a host which waiting consumer to wake.

use super::Group;
use crate::collections::Slot;
use crate::{ConsumerId, QueueId, Result};

impl Group {
    /// A consumer whose last poll was empty, and who would now get something. A host that holds
    /// empty polls back asks this after any call, until it gives `None`, and polls again for each.
    ///
    /// Each is named once for each empty poll, and no more are named for a queue than it has events
    /// ready. One that has not polled `max-wait-ms` later gives way to another. One that is evicted
    /// is not named, so hold a poll for less than `consumer-timeout-ms`.
    ///
    /// Of a host's queue Weir knows what was last [`report`](Self::report)ed: report it when it has
    /// an event ready, and when one is settled or comes back.
    ///
    /// ```
    /// # use weir::*;
    /// # let mut group = Group::new(Config::default())?;
    /// # let topic = group.add_topic("t", Mode::Shared, Storage::BuiltIn)?;
    /// # let queue = group.add_queue(topic, "r")?;
    /// # let (consumer, topics) = (group.add_consumer("c")?, group.topic_set(&[topic])?);
    /// group.poll(&Request { consumer, topics, budget: Budget::new(100) }, 0)?;
    /// assert_eq!(group.next_woken(0)?, None);
    /// group.offer(queue, &[Event::new(1, 10)], 5)?;
    /// assert_eq!(group.next_woken(5)?, Some(consumer));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// There is not enough memory.
    pub fn next_woken(&mut self, now_ms: u64) -> Result<Option<ConsumerId>> {
        if !self.wakes.is_on {
            self.start_wakes()?;
        }
        self.tick(now_ms);
        if std::mem::take(&mut self.wakes.doubts_all) && self.wakes.is_anyone_waiting() {
            self.queues.slots().for_each(|queue| self.wakes.stir(queue));
        }
        let mut wakes = std::mem::take(&mut self.wakes);
        let found = wakes.find(&self.access());
        self.wakes = wakes;
        let Some((consumer, queue)) = found else { return Ok(None) };
        self.wakes.name(consumer, queue, self.config().max_wait_ms.max(1), &mut self.time)?;
        Ok(Some(self.consumers.id(consumer)))
    }

    /// The consumer's poll has ended empty. It has seen queues whose events are held up for now.
    #[cold]
    pub(super) fn begin_waiting(&mut self, consumer: Slot) {
        let left = self.wakes.begin_waiting(consumer, &mut self.time);
        self.stir_if_there(left);
        self.stir_for(consumer);
    }

    pub(super) fn stir_for(&mut self, consumer: Slot) {
        for queue in self.ownership.owned(consumer).flat_map(|(_, queues)| queues) {
            self.wakes.stir(queue);
        }
        for topic in self.membership.each_topic_of(consumer) {
            let busy = self.topics[topic].busy.iter().filter_map(|&queue| self.queues.find(queue));
            busy.for_each(|queue| self.wakes.stir(queue));
        }
    }

    pub(super) fn end_waiting(&mut self, consumer: Slot) {
        if self.wakes.is_on {
            let left = self.wakes.end_waiting(consumer, &mut self.time);
            self.stir_if_there(left);
        }
    }

    fn stir_if_there(&mut self, queue: Option<QueueId>) {
        if let Some(queue) = queue.and_then(|queue| self.queues.find(queue)) {
            self.wakes.stir(queue);
        }
    }

    #[cold]
    fn start_wakes(&mut self) -> Result<()> {
        self.wakes.reserve_consumers(self.consumers.reserve(0)?)?;
        self.wakes.reserve_queues(self.queues.reserve(0)?)?;
        (self.wakes.is_on, self.wakes.doubts_all) = (true, true);
        self.ownership.report_first_owners(true);
        for consumer in self.consumers.slots() {
            if self.consumers[consumer].last_poll.is_some_and(|poll| poll.summary.events == 0) {
                self.wakes.begin_waiting(consumer, &mut self.time);
            }
        }
        Ok(())
    }
}
