//! What a host tells the group of the queues that it keeps.

use super::Group;
use crate::collections::Slot;
use crate::{Error, QueueId, Report, Result, Storage};

impl Group {
    /// Reports a host's queue outside a poll. Do so before reading its status, and now and then
    /// while nobody polls: its stall timer starts when Weir first sees work.
    ///
    /// A built-in queue that is reported is from then on a *buffer* for the head of a host's queue.
    /// Its lag is the reported one, in which the entries of its own events are `lingering`. Those
    /// events do not count towards [`max_built_in_events`](crate::Budget::max_built_in_events).
    ///
    /// # Errors
    /// The id is unknown.
    pub fn report(&mut self, queue: QueueId, report: &Report, now_ms: u64) -> Result<()> {
        let queue = self.queues.resolve(queue)?;
        self.tick(now_ms);
        if self.queues[queue].storage == Storage::Host {
            self.apply_report(queue, report, self.ticks);
            self.host_queues[queue].announce(report);
        } else {
            self.built_in.take_report(queue, report);
            // An unknown lag neither starts nor stops the stall timer.
            if self.queues[queue].active && report.lag().is_some() {
                self.work_changed(queue);
            }
        }
        Ok(())
    }

    /// A consumer has committed this event of a host's queue, which is progress.
    ///
    /// # Errors
    /// The queue is unknown or built in.
    pub fn committed(&mut self, queue: QueueId, event_id: u64) -> Result<()> {
        let queue = self.host_queue(queue)?;
        self.queues[queue].vitals.settled([event_id]);
        self.last_taker_answered(queue);
        Ok(())
    }

    /// The host put an admitted event back into its queue after the poll, so that queue goes first
    /// next time.
    ///
    /// # Errors
    /// The queue is unknown or built in.
    pub fn handed_back(&mut self, queue: QueueId) -> Result<()> {
        let queue = self.host_queue(queue)?;
        self.deferred(queue);
        self.host_queues[queue].handed_back();
        self.last_taker_answered(queue);
        Ok(())
    }

    /// The report was made after that tick, and may have missed what was admitted since.
    #[inline(always)]
    pub(super) fn apply_report(&mut self, queue: Slot, report: &Report, tick: u64) {
        let (known, entry) = (&mut self.host_queues[queue], &mut self.queues[queue]);
        known.take_report(report, !entry.turn.served_after(tick));
        if let Some(lag) = known.lag {
            entry.vitals.observe(entry.active && lag > 0, self.time.now_ms());
        }
    }

    fn host_queue(&self, queue: QueueId) -> Result<Slot> {
        let queue = self.queues.resolve(queue)?;
        if self.queues[queue].storage == Storage::BuiltIn {
            return Err(Error::WrongState("this call is for the host's queues, not built-in ones"));
        }
        Ok(queue)
    }
}
