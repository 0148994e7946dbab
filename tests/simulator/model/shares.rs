//! Rule F2: how the topics of a poll take turns.

use std::collections::VecDeque;

use itertools::Itertools;
use weir::TopicId;

use super::Model;
use super::poll::Place;

/// A topic, and how many events its turn has left.
pub type Turn = (TopicId, u64);

#[derive(Debug, Default)]
struct Share {
    /// `None` for the borrowed queues.
    topic: Option<TopicId>,
    /// Empty during its turn, when the poll has it.
    line: VecDeque<Place>,
    weight: u64,
    left: u64,
    has_given: bool,
    is_cut_short: bool,
}

#[derive(Debug, Default)]
pub struct Shares {
    /// It is the first one's turn.
    in_order: VecDeque<Share>,
    first_next_time: Vec<Turn>,
}

impl Shares {
    /// Ends a queue's step, and leaves in `line` the queues of the topic whose turn it then is.
    pub fn pass(&mut self, line: &mut VecDeque<Place>, gave: bool, is_cut_short: bool) {
        let share = &mut self.in_order[0];
        share.line = std::mem::take(line);
        share.left -= u64::from(gave);
        share.has_given |= gave;
        share.is_cut_short |= is_cut_short;
        if is_cut_short && !share.has_given {
            self.first_next_time.extend(share.topic.map(|topic| (topic, share.left)));
        }
        while let Some(mut share) = self.in_order.pop_front() {
            if share.left == 0 {
                self.in_order.push_back(Share { left: share.weight, ..share });
            } else if !share.line.is_empty() {
                *line = std::mem::take(&mut share.line);
                return self.in_order.push_front(share);
            } else if share.is_cut_short {
                self.first_next_time.extend(share.topic.map(|topic| (topic, share.left)));
            }
        }
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Place> {
        self.in_order.iter().flat_map(|share| &share.line)
    }

    pub fn next_turns(&self) -> Vec<Turn> {
        let with_work = self.in_order.iter().enumerate().filter_map(|(at, share)| {
            let has_more = at == 0 || !share.line.is_empty() || share.is_cut_short;
            Some((share.topic.filter(|_| has_more)?, share.left))
        });
        self.first_next_time.iter().copied().chain(with_work).unique_by(|turn| turn.0).collect()
    }
}

impl Model {
    /// If the line has queues of several topics, it keeps only those of the first.
    pub(super) fn share_out(&self, line: &mut VecDeque<Place>, turns: &[Turn]) -> Option<Shares> {
        let topic_of = |place: &Place| {
            self.find_queue(place.queue).filter(|_| !place.borrowed).map(|at| self.queues[at].topic)
        };
        if line.iter().filter_map(topic_of).all_equal() {
            return None;
        }
        let turn_of = |topic| turns.iter().position(|turn| Some(turn.0) == topic);
        let shares = line.iter().map(topic_of).unique().map(|number| {
            let topic = number.map(|number| self.topics[number].unwrap().id);
            let weight = number.map_or(1, |number| self.config_of(number).weight);
            let left = turn_of(topic).map_or(weight, |at| turns[at].1.min(weight));
            let line = line.iter().filter(|place| topic_of(place) == number).copied().collect();
            Share { topic, line, weight, left, ..Share::default() }
        });
        let rank =
            |share: &Share| (turn_of(share.topic).unwrap_or(usize::MAX), share.topic.is_none());
        let mut in_order: VecDeque<Share> = shares.sorted_by_key(rank).collect();
        *line = std::mem::take(&mut in_order[0].line);
        Some(Shares { in_order, first_next_time: Vec::new() })
    }
}
