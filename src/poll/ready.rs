//! The queues that have work, kept by who may take from them and in the order of rule P5. Polls
//! and waking both read only this, so neither looks at a queue that has nothing to give.

use crate::collections::{List, Node, Slot, Table, Tree};
use crate::{Reason, Result};

/// What can hold a queue up for everybody, until the queue or its settings change.
const HOLD_UPS: [Reason; 6] = [
    Reason::InFlight,
    Reason::Parked,
    Reason::Paused,
    Reason::NotReady,
    Reason::BackingOff,
    Reason::InFlightLimit,
];

/// Where a queue with work belongs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Standing {
    /// Whose polls come to it; `None` for those of all who read its topic.
    pub reader: Option<Slot>,
    pub held_up: Option<Reason>,
    /// Its rank by lag, if others may borrow from it.
    pub lent_at: Option<u64>,
}

impl Standing {
    /// The last rank: it has keys that wait, and others can have none of them now.
    pub const NOTHING_TO_LEND: u64 = Node::NO_KEY - 1;
}

/// One reader's queues of one topic.
#[derive(Debug, Default)]
pub(super) struct Lineup {
    /// Ready, and left unserved by a poll; the longest waiting first.
    waiting: Tree,
    /// The other ready ones. A poll ranks them all, and then serves each or leaves it waiting.
    unranked: List,
    held_up: [List; HOLD_UPS.len()],
}

impl Lineup {
    /// Each reason that holds up any of the queues, with one of them.
    pub fn hold_ups(&self) -> impl Iterator<Item = (Reason, Slot)> {
        let lists = HOLD_UPS.into_iter().zip(&self.held_up);
        lists.filter_map(|(reason, queues)| Some((reason, queues.first()?)))
    }

    fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.unranked.len() == 0 && self.hold_ups().next().is_none()
    }

    /// `None` stands for the tree of those that wait.
    fn list_for(&mut self, held_up: Option<Reason>, node: Node) -> Option<&mut List> {
        match HOLD_UPS.iter().position(|&reason| Some(reason) == held_up) {
            Some(index) => Some(&mut self.held_up[index]),
            None => (node.key == Node::NO_KEY).then_some(&mut self.unranked),
        }
    }
}

#[derive(Debug, Default)]
struct Topic {
    for_all: Lineup,
    /// Ready queues that consumers may borrow from, the greatest lag first.
    lent: Tree,
}

/// Where a queue is. It is packed, since each of millions of Regions has one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(C, packed)]
struct Place {
    reader: Slot,
    held_up: Option<Reason>,
}

impl Place {
    const ALL_READERS: Slot = Slot::MAX - 1;
    const NOWHERE: Self = Self { reader: Slot::MAX, held_up: None };
}

impl Default for Place {
    fn default() -> Self {
        Self::NOWHERE
    }
}

#[derive(Debug, Default)]
pub(crate) struct ReadyQueues {
    /// By consumer, each sorted by topic.
    of_owners: Table<Vec<(Slot, Lineup)>>,
    of_topics: Table<Topic>,
    places: Table<Place>,
    /// A queue's key is the tick since which it waits.
    turns: Table<Node>,
    /// It grows only where consumers borrow.
    loans: Table<Node>,
}

impl ReadyQueues {
    pub fn reserve_consumers(&mut self, slots: usize) -> Result<()> {
        self.of_owners.reserve(slots)
    }

    pub fn reserve_topics(&mut self, slots: usize) -> Result<()> {
        self.of_topics.reserve(slots)
    }

    pub fn reserve_queues(&mut self, slots: usize) -> Result<()> {
        self.places.reserve(slots)?;
        self.turns.reserve(slots)
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.of_owners.put(consumer, Vec::new());
    }

    pub fn add_topic(&mut self, topic: Slot) {
        self.of_topics.put(topic, Topic::default());
    }

    pub fn add_queue(&mut self, queue: Slot) {
        self.places.put(queue, Place::NOWHERE);
        self.turns.put(queue, Node::default());
    }

    pub fn contains(&self, queue: Slot) -> bool {
        self.places[queue] != Place::NOWHERE
    }

    /// With no standing, the queue has no work.
    pub fn update(&mut self, queue: Slot, topic: Slot, standing: Option<Standing>) {
        let place = standing.map_or(Place::NOWHERE, |Standing { reader, held_up, .. }| Place {
            reader: reader.unwrap_or(Place::ALL_READERS),
            held_up,
        });
        if place != self.places[queue] {
            self.put(queue, topic, place, self.turns[queue].key);
        }
        let lent_at = standing.and_then(|standing| standing.lent_at).unwrap_or(Node::NO_KEY);
        if lent_at != self.loans.get(queue).map_or(Node::NO_KEY, |loan| loan.key) {
            self.lend(queue, topic, lent_at);
        }
    }

    /// The queue has left its owner, or the group. Returns whether it had a place.
    pub fn remove(&mut self, queue: Slot, topic: Slot, owner: Option<Slot>) -> bool {
        let had_place = self.contains(queue);
        if had_place {
            self.update(queue, topic, None);
        }
        if let Some(lineups) = owner.map(|owner| &mut self.of_owners[owner])
            && let Ok(index) = find(lineups, topic)
            && lineups[index].1.is_empty()
        {
            lineups.remove(index);
        }
        had_place
    }

    /// Greater than any tick for a queue that does not wait.
    pub fn waiting_since(&self, queue: Slot) -> u64 {
        self.turns[queue].key
    }

    /// One that waits already keeps its place.
    pub fn begin_waiting(&mut self, queue: Slot, topic: Slot, tick: u64) {
        if self.turns[queue].key == Node::NO_KEY {
            self.put(queue, topic, self.places[queue], tick);
        }
    }

    pub fn end_waiting(&mut self, queue: Slot, topic: Slot) {
        if self.turns[queue].key != Node::NO_KEY {
            self.put(queue, topic, self.places[queue], Node::NO_KEY);
        }
    }

    /// Puts a queue that does not wait behind the others of its kind.
    pub fn move_to_back(&mut self, queue: Slot, topic: Slot) {
        if self.turns[queue].key == Node::NO_KEY {
            self.put(queue, topic, self.places[queue], Node::NO_KEY);
        }
    }

    pub(super) fn of_owner(&self, owner: Slot, topic: Slot) -> Option<&Lineup> {
        let lineups = &self.of_owners[owner];
        find(lineups, topic).ok().map(|index| &lineups[index].1)
    }

    pub(super) fn each_of_owner(&self, owner: Slot) -> impl Iterator<Item = (Slot, &Lineup)> {
        self.of_owners[owner].iter().map(|(topic, lineup)| (*topic, lineup))
    }

    pub(super) fn for_all(&self, topic: Slot) -> &Lineup {
        &self.of_topics[topic].for_all
    }

    pub(super) fn lent(&self, topic: Slot) -> impl Iterator<Item = Slot> {
        let lent = self.of_topics[topic].lent.iter(&self.loans);
        lent.take_while(|&queue| self.loans[queue].key != Standing::NOTHING_TO_LEND)
    }

    /// A ready queue that lends, whether or not it has anything to lend now.
    pub(super) fn any_lender(&self, topic: Slot) -> Option<Slot> {
        self.of_topics[topic].lent.first(&self.loans)
    }

    pub(super) fn ready_in(&self, lineup: &Lineup) -> impl Iterator<Item = Slot> {
        lineup.waiting.iter(&self.turns).chain(self.unranked(lineup))
    }

    pub(super) fn unranked(&self, lineup: &Lineup) -> impl Iterator<Item = Slot> {
        lineup.unranked.iter(&self.turns, |turn| turn.links)
    }

    pub(super) fn first_waiting(&self, lineup: &Lineup) -> Option<Slot> {
        lineup.waiting.first(&self.turns)
    }

    /// The next in this waiting queue's lineup.
    pub(super) fn next_waiting(&self, queue: Slot, topic: Slot) -> Option<Slot> {
        let lineup = match self.places[queue].reader {
            Place::ALL_READERS => self.for_all(topic),
            owner => self.of_owner(owner, topic)?,
        };
        lineup.waiting.after(&self.turns, queue)
    }

    fn put(&mut self, queue: Slot, topic: Slot, place: Place, waiting_since: u64) {
        let old = std::mem::replace(&mut self.places[queue], place);
        if let Some((lineup, turns)) = self.lineup_at(old, topic) {
            match lineup.list_for(old.held_up, turns[queue]) {
                Some(list) => list.remove(turns, queue, |turn| &mut turn.links),
                None => lineup.waiting.remove(turns, queue),
            }
        }
        self.turns[queue].key = waiting_since;
        if let Some((lineup, turns)) = self.lineup_at(place, topic) {
            match lineup.list_for(place.held_up, turns[queue]) {
                Some(list) => list.push_back(turns, queue, |turn| &mut turn.links),
                None => lineup.waiting.insert(turns, queue),
            }
        }
    }

    fn lineup_at(&mut self, place: Place, topic: Slot) -> Option<(&mut Lineup, &mut Table<Node>)> {
        let lineup = match place.reader {
            Slot::MAX => return None,
            Place::ALL_READERS => &mut self.of_topics[topic].for_all,
            owner => {
                let lineups = &mut self.of_owners[owner];
                let index = find(lineups, topic).unwrap_or_else(|index| {
                    // Most consumers have work in one topic, where a vector would make room for four.
                    lineups.reserve_exact(usize::from(lineups.is_empty()));
                    lineups.insert(index, (topic, Lineup::default()));
                    index
                });
                &mut lineups[index].1
            }
        };
        Some((lineup, &mut self.turns))
    }

    /// Short of memory, the queue is left to its owner.
    fn lend(&mut self, queue: Slot, topic: Slot, key: u64) {
        let lent = &mut self.of_topics[topic].lent;
        if self.loans.get(queue).is_some_and(|loan| loan.key != Node::NO_KEY) {
            lent.remove(&mut self.loans, queue);
        }
        if self.loans.reserve(queue as usize + 1).is_ok() {
            self.loans.put(queue, Node { key, ..Node::default() });
            if key != Node::NO_KEY {
                lent.insert(&mut self.loans, queue);
            }
        }
    }
}

fn find(lineups: &[(Slot, Lineup)], topic: Slot) -> std::result::Result<usize, usize> {
    lineups.binary_search_by_key(&topic, |&(topic, _)| topic)
}
