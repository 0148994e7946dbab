//! Rules O9 and O10: the times in which a topic's owners are not simply its live consumers.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::collections::Slot;
use crate::deadlines::{Deadlines, Due};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Waiting {
    /// The topic has no members, whoever is live for it.
    Start { topic: Slot },
    /// The consumer is not live for the topic, and stays a member.
    Rejoin { consumer: Slot, topic: Slot },
    /// The consumer is live for the topic, and no member.
    Suspension { consumer: Slot, topic: Slot },
}

impl Waiting {
    pub fn topic(self) -> Slot {
        let (Self::Start { topic } | Self::Rejoin { topic, .. } | Self::Suspension { topic, .. }) =
            self;
        topic
    }

    pub fn consumer(self) -> Option<Slot> {
        match self {
            Self::Start { .. } => None,
            Self::Rejoin { consumer, .. } | Self::Suspension { consumer, .. } => Some(consumer),
        }
    }
}

/// Each running wait, with its timer.
#[derive(Debug, Default)]
pub(crate) struct Waits(BTreeMap<Waiting, Slot>);

impl Waits {
    /// Whether the consumer is waited for or suspended in any topic.
    pub fn concern(&self, consumer: Slot) -> bool {
        !self.0.is_empty()
            && (self.awaiting(consumer).next().is_some()
                || !self.suspensions(consumer..=consumer).is_empty())
    }

    /// A wait of no length is none, and one that is running keeps its end.
    pub fn begin(&mut self, wait: Waiting, length_ms: u64, time: &mut Deadlines) {
        if length_ms > 0 {
            self.0.entry(wait).or_insert_with(|| time.start(Due::Wait(wait), length_ms));
        }
    }

    pub fn end(&mut self, wait: Waiting, time: &mut Deadlines) {
        if let Some(timer) = self.0.remove(&wait) {
            time.stop(timer);
        }
    }

    pub fn runs(&self, wait: Waiting) -> bool {
        self.0.contains_key(&wait)
    }

    pub fn left_ms(&self, wait: Waiting, time: &Deadlines) -> Option<u64> {
        self.0.get(&wait).map(|&timer| time.left_ms(timer))
    }

    pub fn of_topic(&self, topic: Slot) -> Vec<Waiting> {
        self.0.keys().copied().filter(|wait| wait.topic() == topic).collect()
    }

    /// The topics that wait for the consumer to come back, sorted.
    pub fn awaiting(&self, consumer: Slot) -> impl Iterator<Item = Slot> {
        let [first, last] = [0, Slot::MAX].map(|topic| Waiting::Rejoin { consumer, topic });
        self.0.range(first..=last).map(|(wait, _)| wait.topic())
    }

    /// Those of the consumers in this range of slots.
    pub fn suspensions(&self, consumers: RangeInclusive<Slot>) -> Vec<Waiting> {
        let first = Waiting::Suspension { consumer: *consumers.start(), topic: 0 };
        let last = Waiting::Suspension { consumer: *consumers.end(), topic: Slot::MAX };
        self.0.range(first..=last).map(|(&wait, _)| wait).collect()
    }
}
