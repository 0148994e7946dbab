//! What a group tells its host, once each.

use std::collections::VecDeque;
use std::fmt;

use crate::{ConsumerName, LossCause, MoveCause, QueueName, limits};

/// Something that happened in a group. It displays as one line for a log.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A Region's owner changed. Given only with [`report_moves`](crate::Config::report_moves).
    Moved {
        /// The Region.
        queue: QueueName,
        /// Its owner before.
        from: Option<ConsumerName>,
        /// Its owner now.
        to: Option<ConsumerName>,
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
    /// An event was given up. The host may free it.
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
            Self::Moved { queue, from, to } => {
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

#[derive(Debug)]
struct Unread {
    notice: Notice,
    /// Beside the notice, since the released `Moved` cannot gain a field.
    cause: Option<MoveCause>,
    kept: bool,
}

/// Unread notices, bounded so that a host that never reads them does not grow.
#[derive(Debug, Default)]
pub(crate) struct Notices {
    unread: VecDeque<Unread>,
    kept: usize,
    pub dropped: u64,
}

impl Notices {
    pub fn push(&mut self, notice: Notice) {
        self.push_with_cause(notice, None);
    }

    pub fn push_with_cause(&mut self, notice: Notice, cause: Option<MoveCause>) {
        if self.unread.len() - self.kept < limits::MAX_NOTICES && self.unread.try_reserve(1).is_ok()
        {
            self.unread.push_back(Unread { notice, cause, kept: false });
        } else {
            self.dropped += 1;
        }
    }

    /// For a notice that is the only trace of an event: it takes the event's place in the limits.
    pub fn push_kept(&mut self, notice: Notice) {
        if self.unread.try_reserve(1).is_err() {
            return self.dropped += 1;
        }
        self.kept += 1;
        self.unread.push_back(Unread { notice, cause: None, kept: true });
    }

    pub fn pop(&mut self) -> Option<(Notice, Option<MoveCause>)> {
        let Unread { notice, cause, kept } = self.unread.pop_front()?;
        self.kept -= usize::from(kept);
        Some((notice, cause))
    }

    pub fn kept(&self) -> usize {
        self.kept
    }

    pub fn is_empty(&self) -> bool {
        self.unread.is_empty()
    }
}
