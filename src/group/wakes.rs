//! Telling a host which waiting consumer to wake.

use super::Group;
use crate::{ConsumerId, Result};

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
        self.tick(now_ms);
        if !self.wakes.is_anyone_waiting() {
            return Ok(None);
        }
        self.place_all_changed();
        let mut wakes = std::mem::take(&mut self.wakes);
        let found = wakes.find(&self.access());
        self.wakes = wakes;
        let Some((consumer, queue)) = found else { return Ok(None) };
        let for_ms = self.config().max_wait_ms;
        self.wakes.name(consumer, self.queues.id(queue), for_ms, &mut self.time)?;
        self.ready.move_to_back(queue, self.queues[queue].topic);
        Ok(Some(self.consumers.id(consumer)))
    }
}
