//! What a group knows of each topic, queue and consumer that is registered with it.

use std::collections::BTreeMap;

use crate::collections::Slot;
use crate::lag::Vitals;
use crate::name::Name;
use crate::ownership::Unanswered;
use crate::poll::{Answers, LastPoll, Pace, TopicTurn, Turn};

/// Who may take from a topic's queues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    /// Each Region has one owner.
    Exclusive,
    /// Any subscriber may take from any Region.
    Shared,
}

/// Who keeps a topic's queues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Storage {
    /// Weir does: the host offers event descriptors.
    BuiltIn,
    /// The host does, and drives each poll from [`begin_poll`](crate::Group::begin_poll) on.
    Host,
}

#[derive(Debug)]
pub(crate) struct Topic {
    pub name: Name,
    pub mode: Mode,
    pub storage: Storage,
    pub queues: BTreeMap<Name, Slot>,
}

#[derive(Debug)]
pub(crate) struct Queue {
    pub region: Name,
    pub topic: Slot,
    pub mode: Mode,
    pub storage: Storage,
    pub active: bool,
    /// Whether its present owner has taken an event with no key. One that has polled since may
    /// still be named here, until another event goes out.
    pub owner_has_read: bool,
    pub turn: Turn,
    pub vitals: Vitals,
}

#[derive(Debug)]
pub(crate) struct Consumer {
    pub name: Name,
    pub hard_limit_bytes: u64,
    pub last_poll: Option<LastPoll>,
    pub pace: Pace,
    /// The topics that its last poll of several left with work, in the order of their next turns.
    pub topic_turns: Vec<TopicTurn>,
    pub answers: Answers,
    pub unanswered: Option<Unanswered>,
    /// When its latest poll began. The largest tick while it cannot be busy with a response.
    pub polled_tick: u64,
    /// When it last took an event, or had a lease renewed.
    pub leased_ms: u64,
    /// Whether the host has said that it polls only when it has worked through all that it has.
    pub is_done_at_poll: bool,
}

impl Consumer {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            hard_limit_bytes: u64::MAX,
            last_poll: None,
            pace: Pace::default(),
            topic_turns: Vec::new(),
            answers: Answers::default(),
            unanswered: None,
            polled_tick: u64::MAX,
            leased_ms: 0,
            is_done_at_poll: false,
        }
    }
}
