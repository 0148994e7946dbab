//! What a group tells its host, once each.

use std::collections::VecDeque;
use std::fmt;

use crate::{ConsumerName, LossCause, MoveCause, QueueName, limits, memory};

/// Something that happened in a group. It displays as one line for a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A Region's owner changed. See [`report_moves`](crate::Config::report_moves).
    Moved {
        /// The Region.
        queue: QueueName,
        /// Its owner before.
        from: Option<ConsumerName>,
        /// Its owner now.
        to: Option<ConsumerName>,
        /// What set the move off.
        cause: MoveCause,
    },
    /// A consumer lost topics without leaving in good order.
    Evicted {
        /// The consumer.
        consumer: ConsumerName,
    },
    /// An event is over the hard limit of all who may take it.
    Blocked {
        /// Where it is.
        queue: QueueName,
        /// The host's id for it.
        event_id: u64,
        /// The hard limit that would let it through.
        size_bytes: u64,
    },
    /// An event failed its last attempt, and is kept.
    Parked {
        /// Where it is.
        queue: QueueName,
        /// The host's id for it.
        event_id: u64,
        /// How often it failed.
        attempts: u32,
    },
    /// An event was given up. The host may free it. After a last attempt, the frontier waits until
    /// this is read.
    Discarded {
        /// Where it was.
        queue: QueueName,
        /// The host's id for it.
        event_id: u64,
        /// How often it failed.
        attempts: u32,
    },
    /// The host [reported](crate::Group::report_loss) entries that will never be delivered.
    #[non_exhaustive]
    Lost {
        /// Where they were.
        queue: QueueName,
        /// Why they are lost.
        cause: LossCause,
        /// How many there were, if the host knows.
        entries: Option<u64>,
    },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moved { queue, from, to, .. } => {
                let [from, to] = [from, to]
                    .map(|owner| owner.as_ref().map_or("nobody".into(), ToString::to_string));
                write!(f, "{queue} moved from {from} to {to}")
            }
            Self::Evicted { consumer } => write!(f, "{consumer} stopped polling and was evicted"),
            Self::Blocked { queue, event_id, size_bytes } => write!(
                f,
                "{queue} is blocked by event {event_id}, which needs a limit of {size_bytes} bytes"
            ),
            Self::Parked { queue, event_id, attempts } => {
                write!(f, "event {event_id} of {queue} was parked after {attempts} attempts")
            }
            Self::Discarded { queue, event_id, attempts } => {
                write!(f, "event {event_id} of {queue} was discarded after {attempts} attempts")
            }
            Self::Lost { queue, cause, entries } => {
                let lost = match entries {
                    None => "an unknown number of entries".into(),
                    Some(1) => "1 entry".into(),
                    Some(entries) => format!("{entries} entries"),
                };
                write!(f, "{queue} lost {lost} (cause: {})", cause.name())
            }
        }
    }
}

/// All that moves cost a host that reads no notices.
const MOVES_BEFORE_A_READER: usize = 256;

/// Each has room of its own, so that none crowds out another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Allowance {
    Moves,
    /// Such a notice is the only trace of an event, and takes its place in the limits.
    Discards,
    Others,
}

/// Unread notices, bounded so that a host that never reads them does not grow.
#[derive(Debug, Default)]
pub(crate) struct Notices {
    unread: VecDeque<(Notice, Allowance)>,
    /// By allowance.
    counts: [usize; 3],
    has_reader: bool,
    /// Whether too many moves came before the host first asked, so that none is kept for now.
    pub skips_moves: bool,
    pub dropped: u64,
}

impl Notices {
    pub fn push(&mut self, notice: Notice) {
        if !matches!(notice, Notice::Moved { .. }) {
            self.add(notice, Allowance::Others);
        } else if self.has_reader || self.counts[Allowance::Moves as usize] < MOVES_BEFORE_A_READER
        {
            self.add(notice, Allowance::Moves);
        } else {
            self.unread.retain(|&(_, allowance)| allowance != Allowance::Moves);
            self.unread.shrink_to_fit();
            (self.counts[Allowance::Moves as usize], self.skips_moves) = (0, true);
        }
    }

    /// The host asks for a notice. Returns whether moves were skipped until now.
    pub fn begin_reading(&mut self) -> bool {
        self.has_reader = true;
        std::mem::take(&mut self.skips_moves)
    }

    /// For a discard from a built-in queue.
    pub fn push_discard(&mut self, notice: Notice) {
        self.add(notice, Allowance::Discards);
    }

    pub fn pop(&mut self) -> Option<Notice> {
        let (notice, allowance) = self.unread.pop_front()?;
        self.counts[allowance as usize] -= 1;
        Some(notice)
    }

    pub fn discards(&self) -> usize {
        self.counts[Allowance::Discards as usize]
    }

    pub fn is_empty(&self) -> bool {
        self.unread.is_empty()
    }

    fn add(&mut self, notice: Notice, allowance: Allowance) {
        let count = &mut self.counts[allowance as usize];
        let (len, capacity) = (self.unread.len(), self.unread.capacity());
        let has_room = allowance == Allowance::Discards
            || *count < limits::MAX_NOTICES
                && memory::check_for_list(len, capacity, size_of::<(Notice, Allowance)>()).is_ok();
        if has_room && self.unread.try_reserve(1).is_ok() {
            *count += 1;
            self.unread.push_back((notice, allowance));
        } else {
            self.dropped += 1;
        }
    }
}
