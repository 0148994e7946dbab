//! What a host tells the group of the queues that it keeps.

use super::Group;
use crate::collections::Slot;
use crate::{Error, QueueId, Report, Result, Storage};

impl Group {
    /// Reports a host's queue outside a poll. Do so before reading its status, and now and then
    /// while nobody polls: its stall timer starts when Weir first sees work.
    ///
    /// # Errors
    /// The queue is unknown or built in.
    pub fn report(&mut self, queue: QueueId, report: &Report, now_ms: u64) -> Result<()> {
        let queue = self.host_queue(queue)?;
        self.tick(now_ms);
        self.apply_report(queue, report, self.ticks);
        self.host_queues[queue].announce(report);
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
