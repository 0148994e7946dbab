//! Rule L1: the lag of a queue that its host keeps.

/// Everything unsettled in a host's queue, from its log on disk to the consumer's hands.
///
/// ```
/// let backlog = weir::Backlog { wal_index: 300_000, next_index: 1, ..Default::default() };
/// assert_eq!(backlog.lag(), 300_000);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Backlog {
    /// Events ready to be polled.
    pub ready: u64,
    /// Events that consumers hold.
    pub in_flight: u64,
    /// Entries read and buffered.
    pub buffered: u64,
    /// Entries in a batch that is not yet sealed.
    pub lingering: u64,
    /// Entries waiting in memory that are in the log too.
    pub pending: u64,
    /// The index of the log's newest entry; 0 or less if it has none.
    pub wal_index: i64,
    /// The index of the next entry to read. If it is negative and the log has entries, a group
    /// takes the lag to be unknown.
    pub next_index: i64,
}

impl Backlog {
    /// Entries in the log that have not been read.
    pub fn gap(&self) -> u64 {
        if self.wal_index > 0 && self.wal_index >= self.next_index {
            self.wal_index.abs_diff(self.next_index.max(0)) + 1
        } else {
            0
        }
    }

    /// No entry has a negative index, so such a reader does not know where in the log it is.
    pub(crate) fn is_known(&self) -> bool {
        self.next_index >= 0 || self.wal_index <= 0
    }

    /// The sum of the parts, saturating. Pending entries overlap the gap, so the greater counts.
    pub fn lag(&self) -> u64 {
        let in_memory = [self.ready, self.in_flight, self.buffered, self.lingering];
        in_memory.into_iter().fold(self.pending.max(self.gap()), u64::saturating_add)
    }
}
