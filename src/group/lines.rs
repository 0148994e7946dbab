//! Polls that seat a consumer's queues only as they are needed, from its [`Line`].

use super::Group;
use crate::collections::Slot;
use crate::poll::{Line, Poll};
use crate::{Ordering, Reason, Response};

/// How many waiting queues are seated at a time.
const SEATS_AT_ONCE: usize = 16;

impl Group {
    /// A line stays true only while nothing but its consumer's own polls takes from its queues.
    #[inline(always)]
    pub(super) fn may_keep_line(&self, consumer: Slot, set: Slot) -> bool {
        let set = &self.membership.sets[set];
        let is_ordered = |&topic: &Slot| self.settings.of(topic).ordering != Ordering::None;
        self.ownership.total(consumer) as usize >= Line::SHORTEST
            && set.shared.is_empty()
            && self.open_polls.len() == 0
            && (self.settings.are_plain() || set.exclusive.iter().all(is_ordered))
    }

    #[inline(always)]
    pub(super) fn drop_line(&mut self, consumer: Slot) {
        if !self.lines.is_empty() {
            self.lines.remove(&consumer);
        }
    }

    #[inline(never)]
    pub(super) fn poll_in_line(
        &mut self,
        mut poll: Box<Poll>,
        consumer: Slot,
        set: Slot,
    ) -> Response<'_> {
        let (line, seen) =
            match self.lines.remove(&consumer).filter(|line| line.topics == poll.topics) {
                Some(line) => {
                    let seen = self.serve_line(&mut poll, &line);
                    (Some(line), seen)
                }
                None => (self.serve_without_line(&mut poll, consumer, set), 0),
            };
        self.pass_over_unserved(&poll);
        if let Some(mut line) = line.filter(|_| self.lines.try_reserve(1).is_ok()) {
            line.rearrange(seen, |queue| self.queues[queue].turn.waiting_since());
            if line.waiting.len() >= Line::SHORTEST / 2 {
                self.lines.insert(consumer, line);
            }
        }
        self.respond(poll)
    }

    /// Returns a new line, if the poll has left enough queues waiting.
    fn serve_without_line(&mut self, poll: &mut Poll, consumer: Slot, set: Slot) -> Option<Line> {
        self.seat_all(poll, consumer, set);
        self.put_in_order(poll);
        self.serve_built_in(poll);
        poll.cursor.unserved().nth(Line::SHORTEST)?;
        let owned = self.ownership.owned(consumer);
        let polled = owned.filter(|&(topic, _)| self.membership.sets[set].contains(topic));
        let count = self.ownership.total(consumer) as usize;
        Line::new(poll.topics, count, polled.flat_map(|(_, queues)| queues))
    }

    /// Returns how many of the waiting queues it looked at.
    fn serve_line(&mut self, poll: &mut Poll, line: &Line) -> usize {
        poll.cursor.note(Reason::CaughtUp, None, 0);
        poll.cursor.awaits_seats = true;
        let mut seen = 0;
        while seen < line.waiting.len() && poll.cursor.wants_seats() {
            let end = line.waiting.len().min(seen + SEATS_AT_ONCE);
            line.waiting.range(seen..end).for_each(|&queue| _ = self.seat(poll, queue, false));
            self.serve_built_in(poll);
            seen = end;
        }
        let first_other = poll.cursor.seats.len();
        line.others.iter().for_each(|&queue| _ = self.seat(poll, queue, false));
        self.sort_seats(&mut poll.cursor.seats[first_other..]);
        poll.cursor.close_seating(seen == line.waiting.len());
        self.serve_built_in(poll);
        seen
    }
}
