//! Reading how far behind queues are, and reporting what they have lost.

use super::{Group, Queue};
use crate::lag::Gauge;
use crate::{LossCause, Notice, QueueId, QueueStatus, Result, Storage, TopicId, Totals};

impl Group {
    /// A queue's owner, lag and health. The lag of a host's queue is that of its last
    /// [`report`](Self::report), and unknown if there was none since its last seek.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn queue_status(&mut self, queue: QueueId, now_ms: u64) -> Result<QueueStatus> {
        let queue = self.queues.resolve(queue)?;
        self.tick(now_ms);
        let Queue { storage, ref vitals, .. } = self.queues[queue];
        let built_in = (storage == Storage::BuiltIn).then_some(&self.built_in);
        let Gauge { health, lag, in_flight } = self.access().gauge(queue);
        let oldest_ms = built_in.and_then(|queues| queues.oldest_timestamp_ms(queue));
        Ok(QueueStatus {
            queue: self.queue_name_at(queue),
            owner: self.ownership.owner(queue).map(|owner| self.consumer_name_at(owner)),
            health,
            lag,
            in_flight,
            bytes: built_in.map(|queues| queues.bytes(queue)),
            age_ms: oldest_ms.map(|oldest_ms| self.time.now_ms().saturating_sub(oldest_ms)),
            counts: built_in.map(|queues| queues.counts(queue)),
            blocked: self.access().blocked(queue),
            failing: vitals.failing(),
            keys: self.key_status(queue),
            losses: self.losses.of_queue(queue),
            last_move: self.ownership.last_move(queue),
            wait: self.access().wait_of(queue, &self.time),
            trend: lag
                .and_then(|lag| self.history.trend([queue].into_iter(), lag, self.time.now_ms())),
        })
    }

    /// The topic's active queues, added up. Its losses include those of Regions that were removed.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn topic_totals(&mut self, topic: TopicId, now_ms: u64) -> Result<Totals> {
        let topic = self.topics.resolve(topic)?;
        self.tick(now_ms);
        let queues = || self.topics[topic].queues.values().copied();
        Ok(self.access().add_up(queues, self.losses.of_topic(topic), &self.history))
    }

    /// All active queues, added up. The losses include those of topics that were removed.
    pub fn totals(&mut self, now_ms: u64) -> Totals {
        self.tick(now_ms);
        self.access().add_up(|| self.queues.slots(), self.losses.of_group, &self.history)
    }

    /// Says that entries of a Region will never be delivered: how many, or `None` if the host
    /// cannot know. Weir counts them and gives a [`Notice`]; a loss of 0 entries is none.
    ///
    /// The queue may be of either kind, and inactive. Its lag and events stay as they are: the
    /// host's next report, or [`set_unoffered`](Self::set_unoffered), lowers the lag. If the queue
    /// is about to be removed, report first.
    ///
    /// # Errors
    /// The id is unknown, or there is not enough memory.
    pub fn report_loss(
        &mut self,
        queue: QueueId,
        cause: LossCause,
        entries: Option<u64>,
    ) -> Result<()> {
        let queue = self.queues.resolve(queue)?;
        if entries != Some(0) {
            self.losses.add(self.queues[queue].topic, queue, cause, entries)?;
            self.notices.push(Notice::Lost { queue: self.queue_name_at(queue), cause, entries });
        }
        Ok(())
    }

    /// Says that somebody has seen all losses so far, which clears
    /// [`unacknowledged`](crate::Losses::unacknowledged) in the group, its topics and their Regions.
    /// The other counts stay. Returns how many reports that was.
    pub fn acknowledge_losses(&mut self) -> u64 {
        self.losses.acknowledge()
    }

    /// The time is about to move on to `now_ms`, and the lags are still those of before.
    #[cold]
    pub(super) fn sample_lags(&mut self, now_ms: u64) {
        self.place_changed_built_in();
        let (mut history, slots) = (std::mem::take(&mut self.history), self.queues.slot_count());
        history.sample((self.time.now_ms(), now_ms), slots, |queue| self.access().known_lag(queue));
        self.history = history;
    }
}
