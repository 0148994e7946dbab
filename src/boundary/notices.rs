//! A notice as C and Java see it: one record for all kinds.

use super::NoticeKind;
use crate::{ConsumerName, LossCause, MoveCause, Notice, QueueName};

/// Fields that do not apply to its kind are 0 or `None`.
pub(crate) struct NoticeFields {
    pub notice: Notice,
    pub kind: NoticeKind,
    pub queue: Option<QueueName>,
    pub consumer: Option<ConsumerName>,
    pub previous_owner: Option<ConsumerName>,
    pub move_cause: Option<MoveCause>,
    pub event_id: u64,
    pub size_bytes: u64,
    pub attempts: u32,
    pub loss_cause: Option<LossCause>,
    pub lost_entries: Option<u64>,
}

impl NoticeFields {
    pub fn of(notice: Notice) -> Self {
        let about = |kind, queue| Self {
            notice: notice.clone(),
            kind,
            queue,
            consumer: None,
            previous_owner: None,
            move_cause: None,
            event_id: 0,
            size_bytes: 0,
            attempts: 0,
            loss_cause: None,
            lost_entries: None,
        };
        match notice.clone() {
            Notice::Moved { queue, from, to, cause } => Self {
                consumer: to,
                previous_owner: from,
                move_cause: Some(cause),
                ..about(NoticeKind::Moved, Some(queue))
            },
            Notice::Evicted { consumer } => {
                Self { consumer: Some(consumer), ..about(NoticeKind::Evicted, None) }
            }
            Notice::Blocked { queue, event_id, size_bytes } => {
                Self { event_id, size_bytes, ..about(NoticeKind::Blocked, Some(queue)) }
            }
            Notice::Parked { queue, event_id, attempts } => {
                Self { event_id, attempts, ..about(NoticeKind::Parked, Some(queue)) }
            }
            Notice::Discarded { queue, event_id, attempts } => {
                Self { event_id, attempts, ..about(NoticeKind::Discarded, Some(queue)) }
            }
            Notice::Lost { queue, cause, entries } => Self {
                loss_cause: Some(cause),
                lost_entries: entries,
                ..about(NoticeKind::Lost, Some(queue))
            },
        }
    }
}
