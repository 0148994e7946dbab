//! Rule L6: counting the entries that will never be delivered.

use rustc_hash::FxHashMap;

use crate::collections::Slot;
use crate::{Error, LossCause, Result};

impl LossCause {
    /// The cause that a C or Java host names by its number.
    pub(crate) fn checked(number: i64) -> Result<Self> {
        Self::from_number(number).ok_or_else(|| {
            Error::invalid(format!("cause is {number}, which is no cause of a loss"))
        })
    }
}

/// The losses that the host has reported of a Region, a topic or a group. Sums saturate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// How many losses were reported. It is 0 only if nothing is known to be lost.
    pub reports: u64,
    /// How many of those were of an unknown size, and so are in no count of entries.
    pub uncounted: u64,
    /// How many of them came after the last [`acknowledge_losses`](crate::Group::acknowledge_losses).
    pub unacknowledged: u64,
    /// The cause of the latest.
    pub last_cause: Option<LossCause>,
    /// Indexed by the cause's number.
    pub(crate) by_cause: [u64; LossCause::ALL.len()],
}

impl Losses {
    /// Entries lost, whatever the cause.
    pub fn entries(&self) -> u64 {
        self.by_cause.into_iter().fold(0, u64::saturating_add)
    }

    /// Entries lost to this cause.
    pub fn entries_by(&self, cause: LossCause) -> u64 {
        self.by_cause[cause as usize]
    }

    fn add(&mut self, cause: LossCause, entries: Option<u64>) {
        self.reports += 1;
        self.unacknowledged += 1;
        self.uncounted += u64::from(entries.is_none());
        self.last_cause = Some(cause);
        self.by_cause[cause as usize] = self.entries_by(cause).saturating_add(entries.unwrap_or(0));
    }
}

/// A loss is counted at each level, so that a total outlives its parts. Only those that have lost
/// something take room.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    pub of_group: Losses,
    of_topics: FxHashMap<Slot, Losses>,
    of_queues: FxHashMap<Slot, Losses>,
}

impl Ledger {
    pub fn add(
        &mut self,
        topic: Slot,
        queue: Slot,
        cause: LossCause,
        entries: Option<u64>,
    ) -> Result<()> {
        self.of_topics.try_reserve(1)?;
        self.of_queues.try_reserve(1)?;
        self.of_group.add(cause, entries);
        self.of_topics.entry(topic).or_default().add(cause, entries);
        self.of_queues.entry(queue).or_default().add(cause, entries);
        Ok(())
    }

    /// Returns how many reports that was.
    pub fn acknowledge(&mut self) -> u64 {
        let parts = self.of_topics.values_mut().chain(self.of_queues.values_mut());
        parts.for_each(|losses| losses.unacknowledged = 0);
        std::mem::take(&mut self.of_group.unacknowledged)
    }

    pub fn of_topic(&self, topic: Slot) -> Losses {
        self.of_topics.get(&topic).copied().unwrap_or_default()
    }

    pub fn of_queue(&self, queue: Slot) -> Losses {
        self.of_queues.get(&queue).copied().unwrap_or_default()
    }

    pub fn remove_topic(&mut self, topic: Slot) {
        self.of_topics.remove(&topic);
    }

    pub fn remove_queue(&mut self, queue: Slot) {
        self.of_queues.remove(&queue);
    }
}
