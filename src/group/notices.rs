//! Telling the host what has happened.

use super::Group;
use crate::ownership::Move;
use crate::{MoveCause, Notice, QueueId};

impl Group {
    /// Takes the oldest unread notice.
    ///
    /// If more than 256 moves come before a host first asks, it hears in their place who owns each
    /// Region, as of a move from nobody. So they cost next to nothing in one that never asks.
    pub fn next_notice(&mut self) -> Option<Notice> {
        let notice = self.next_notice_unheard()?;
        if let Notice::Discarded { queue, .. } = &notice {
            self.discard_was_heard(queue.id);
        }
        Some(notice)
    }

    /// Whether [`next_notice`](Self::next_notice) has one.
    pub fn has_notices(&self) -> bool {
        !self.notices.is_empty() || self.notices.skips_moves
    }

    /// For a binding that may fail to pass the notice on. After a discard it calls
    /// [`discard_was_heard`](Self::discard_was_heard).
    pub(crate) fn next_notice_unheard(&mut self) -> Option<Notice> {
        if self.notices.begin_reading() && self.reports_moves() {
            self.announce_owners();
        }
        self.notices.pop()
    }

    pub(crate) fn discard_was_heard(&mut self, queue: QueueId) {
        if let Some(queue) = self.queues.find(queue) {
            self.built_in.discard_was_heard(queue);
        }
    }

    pub(super) fn reports_moves(&self) -> bool {
        self.config().report_moves && !self.notices.skips_moves
    }

    pub(super) fn move_notice(&self, Move { region, from, to }: Move, cause: MoveCause) -> Notice {
        let [from, to] = [from, to].map(|owner| owner.map(|slot| self.consumer_name_at(slot)));
        Notice::Moved { queue: self.queue_name_at(region), from, to, cause }
    }

    fn announce_owners(&mut self) {
        for region in self.queues.slots() {
            if let to @ Some(_) = self.ownership.owner(region) {
                let cause = self.ownership.last_move(region).unwrap_or(MoveCause::Joined);
                self.notices.push(self.move_notice(Move { region, from: None, to }, cause));
            }
        }
    }
}
