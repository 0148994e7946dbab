//! Rule F2: the topics of a poll take turns, and a turn is as many events as its topic's weight.
//!
//! A response may be shorter than one turn, so the consumer's next poll goes on where this one ends.

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Access, Poll, Seat};
use crate::TopicId;
use crate::collections::{Key, Slot};

/// A topic, and how many events its turn has left.
pub(crate) type TopicTurn = (TopicId, u64);

/// The seats that go round together, and where their round stands. It runs from `start` to `end`,
/// and those that stay for the next are gathered before `staying`.
#[derive(Debug, Default, Clone, Copy)]
pub(super) struct Round {
    pub start: usize,
    pub staying: usize,
    pub current: usize,
    pub end: usize,
}

/// One topic's part in a poll. Borrowed queues form a last one, which has no topic.
#[derive(Debug, Default, Clone, Copy)]
struct Share {
    topic: Option<TopicId>,
    round: Round,
    /// Its place in the last poll's turns, and that of its first queue by rule P5.
    rank: (usize, u64),
    weight: u64,
    left: u64,
    has_given: bool,
    /// Whether the response had no room for one of its events.
    is_cut_short: bool,
    goes_first: bool,
}

impl Share {
    /// What it is owed by the next poll, unless that is noted already.
    fn next_turn(&self) -> Option<TopicTurn> {
        let has_more = self.round.start < self.round.end || self.is_cut_short;
        Some((self.topic.filter(|_| has_more && !self.goes_first)?, self.left))
    }
}

/// Empty unless the poll has queues of several topics.
#[derive(Debug, Default)]
pub(crate) struct Shares {
    /// The one whose turn it is, and then the others in their order.
    line: VecDeque<Share>,
    /// The topics that lost their turn for lack of room.
    first_next_time: Vec<TopicTurn>,
    are_in_use: bool,
}

impl Shares {
    pub(super) fn clear(&mut self) {
        self.are_in_use = false;
    }

    pub fn are_in_use(&self) -> bool {
        self.are_in_use
    }

    /// Whether one topic has the rest of the response to itself.
    pub(super) fn is_last(&self) -> bool {
        !self.are_in_use || self.line.len() == 1
    }

    /// The current topic has given so many events, and its round now stands there. Returns the round
    /// to go on with.
    #[inline(never)]
    pub(super) fn pass(&mut self, round: Round, events: u64, is_cut_short: bool) -> Round {
        let Self { line, first_next_time, .. } = self;
        let mut goes_first = |share: &mut Share| {
            first_next_time.extend(share.next_turn());
            share.goes_first = true;
        };
        let share = &mut line[0];
        share.round = round;
        share.has_given |= events > 0;
        share.is_cut_short |= is_cut_short;
        // The last topic may give several turns' worth at once.
        share.left = match events.checked_sub(share.left) {
            Some(beyond) => beyond.next_multiple_of(share.weight) - beyond,
            None => share.left - events,
        };
        // Or its smaller events could keep a large one waiting for good.
        if is_cut_short && !share.has_given {
            goes_first(share);
        }
        while let Some(share) = line.front_mut() {
            if share.left == 0 {
                share.left = share.weight;
                line.rotate_left(1);
            } else if share.round.start < share.round.end {
                return share.round;
            } else {
                goes_first(share);
                line.pop_front();
            }
        }
        Round::default()
    }

    /// The rounds of the topics that wait for their turn.
    pub(super) fn waiting(&self) -> impl Iterator<Item = Round> {
        self.line.iter().skip(1).map(|share| share.round)
    }

    /// Short of memory, the next poll begins afresh.
    pub fn save_turns(&self, turns: &mut Vec<TopicTurn>) {
        turns.clear();
        if turns.try_reserve(self.first_next_time.len() + self.line.len()).is_ok() {
            turns.extend(&self.first_next_time);
            turns.extend(self.line.iter().filter_map(Share::next_turn));
        }
    }
}

impl Access<'_> {
    /// Groups the seats, which are in the order of rule P5, by their topics. Short of memory, all
    /// go round together.
    #[inline(never)]
    pub fn share_out(self, poll: &mut Poll) {
        let topic_of = |seat: &Seat| {
            let queue = self.queues.find(seat.queue).filter(|_| !seat.borrowed);
            queue.map(|queue| self.queues[queue].topic)
        };
        let (seats, shares) = (&mut poll.cursor.seats, &mut poll.cursor.shares);
        shares.line.clear();
        shares.first_next_time.clear();
        let most = seats.len().min(self.topics.len() + 1);
        if seats.iter().filter_map(topic_of).all_equal()
            || shares.line.try_reserve(most).is_err()
            || shares.first_next_time.try_reserve(most).is_err()
        {
            return;
        }
        for (seat, place) in seats.iter_mut().zip(0..) {
            seat.rank = (topic_of(seat).map_or(u64::MAX, u64::from), place);
        }
        seats.sort_unstable_by_key(|seat| seat.rank);
        let mut start = 0;
        for of_topic in seats.chunk_by(|a, b| a.rank.0 == b.rank.0) {
            let round =
                Round { start, staying: start, current: start, end: start + of_topic.len() };
            shares.line.push_back(self.share(topic_of(&of_topic[0]), round, of_topic[0].rank.1));
            start = round.end;
        }

        let line = shares.line.make_contiguous();
        let consumer = self.consumers.find(poll.consumer);
        let turns = consumer.map_or(&[][..], |consumer| &self.consumers[consumer].topic_turns);
        for (place, &(topic, left)) in turns.iter().enumerate() {
            let slot = |share: &Share| share.topic.map_or(Slot::MAX, Key::slot);
            let found = line.binary_search_by_key(&topic.slot(), slot).ok().map(|at| &mut line[at]);
            if let Some(share) = found.filter(|share| share.topic == Some(topic)) {
                (share.rank.0, share.left) = (place, left.min(share.weight));
            }
        }
        line.sort_unstable_by_key(|share| share.rank);
        let first = line[0].round;
        shares.are_in_use = true;
        poll.cursor.round = first;
    }

    fn share(&self, topic: Option<Slot>, round: Round, first_place: u64) -> Share {
        let weight = topic.map_or(1, |topic| self.settings.of(topic).weight);
        let rank = (usize::MAX, topic.map_or(u64::MAX, |_| first_place));
        let topic = topic.map(|topic| self.topics.id(topic));
        Share { topic, round, rank, weight, left: weight, ..Share::default() }
    }
}
