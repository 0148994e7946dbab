//! A plain model of keyed events. It leaves the group free to choose among keys, and holds each
//! delivery to rules K1, K3 and K4.

use std::collections::BTreeMap;

use weir::{Config, Counts, Exhausted, Handover};

use crate::CONSUMERS;

/// A queue, and a key unless its events have none.
pub type Key = (usize, Option<u64>);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready {
        from_ms: u64,
    },
    /// Leases that end together do so in the order of `since`.
    Leased {
        by: usize,
        until_ms: u64,
        since: u64,
        overtaken: bool,
    },
    AckedEarly,
    Parked,
}

#[derive(Debug)]
pub struct Entry {
    pub key: Key,
    pub state: State,
    pub failures: u32,
    /// Whether its holder's poll was never said to show that it is done with it.
    pub awaits_commit: bool,
    /// The delivery that an ack would count for.
    pub delivery: Option<u64>,
}

impl Entry {
    fn is_sent(&self) -> bool {
        matches!(self.state, State::AckedEarly | State::Leased { overtaken: false, .. })
    }

    pub fn holder(&self) -> Option<usize> {
        match self.state {
            State::Leased { by, .. } => Some(by),
            _ => None,
        }
    }
}

pub const READY: State = State::Ready { from_ms: 0 };

#[derive(Default)]
pub struct Model {
    pub config: Config,
    pub now_ms: u64,
    /// The unsettled events by their ids, which rise.
    pub entries: BTreeMap<u64, Entry>,
    /// Who has not polled since it was given an event of the key.
    pub working: BTreeMap<Key, usize>,
    pub done_at_poll: [bool; CONSUMERS],
    last_holders: BTreeMap<Key, usize>,
    pub steps: u64,
    pub moves: u64,
    pub repeats: u64,
}

impl Model {
    pub fn offer(&mut self, id: u64, key: Key) {
        self.entries.insert(
            id,
            Entry { key, state: READY, failures: 0, awaits_commit: false, delivery: None },
        );
    }

    pub fn of_key(&self, key: Key) -> impl Iterator<Item = (u64, &Entry)> {
        self.entries
            .iter()
            .filter(move |(_, entry)| entry.key == key)
            .map(|(&id, entry)| (id, entry))
    }

    /// Returns the delivery's number.
    pub fn deliver(&mut self, id: u64, attempt: u32, to: usize) -> u64 {
        let Entry { key, state, failures, .. } = self.entries[&id];
        assert_eq!(attempt, failures + 1);
        let is_due = matches!(state, State::Ready { from_ms } if from_ms <= self.now_ms);
        assert!(is_due || matches!(state, State::Leased { overtaken: true, .. }), "K5: {state:?}");
        if key.1.is_some() {
            let next = self.of_key(key).find(|(_, entry)| !entry.is_sent());
            assert_eq!(next.map(|(id, _)| id), Some(id), "K1");
            assert_eq!(self.working.insert(key, to).unwrap_or(to), to, "K3: no poll");
            let is_in_the_way = |one: &Entry| one.awaits_commit && one.holder().unwrap_or(to) != to;
            assert!(!self.of_key(key).any(|(_, entry)| is_in_the_way(entry)), "K3: no commit");
            self.moves += u64::from(self.last_holders.insert(key, to).unwrap_or(to) != to);
        }
        let counts = |entry: &&Entry| match key {
            (queue, None) => entry.key == (queue, None) && entry.holder().is_some(),
            (queue, _) => {
                entry.key.0 == queue && entry.key.1.is_some() && entry.holder() == Some(to)
            }
        };
        let in_flight = self.entries.values().filter(counts).count() as u32;
        assert!(self.config.max_in_flight.is_none_or(|most| in_flight < most), "P9");
        self.lease(id, to, false);
        self.entry(id).awaits_commit =
            self.config.handover == Handover::Commit && !self.done_at_poll[to];
        self.entry(id).delivery = Some(self.steps);
        self.steps
    }

    pub fn lease(&mut self, id: u64, by: usize, overtaken: bool) {
        self.steps += 1;
        let (until_ms, since) = (self.now_ms + self.config.lease_ms, self.steps);
        self.entry(id).state = State::Leased { by, until_ms, since, overtaken };
    }

    pub fn advance(&mut self, ms: u64) {
        self.now_ms += ms;
        let ended = self.leases(|_, until_ms| until_ms <= self.now_ms);
        for id in ended {
            let (key, holder) = (self.entries[&id].key, self.entries[&id].holder());
            let leases = self.of_key(key).filter(|(_, entry)| entry.holder().is_some()).count();
            if leases == 1 && self.working.get(&key) == holder.as_ref() {
                self.working.remove(&key);
            }
            self.fail(id, self.config.backoff_ms);
        }
    }

    /// The leased events of which `wanted` says so, given the holder and the end, oldest lease first.
    pub fn leases(&self, wanted: impl Fn(usize, u64) -> bool) -> Vec<u64> {
        let leases = self.entries.iter().filter_map(|(&id, entry)| match entry.state {
            State::Leased { by, until_ms, since, .. } if wanted(by, until_ms) => Some((since, id)),
            _ => None,
        });
        leases.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    pub fn ack(&mut self, id: u64) {
        let Entry { key, state, .. } = self.entries[&id];
        self.entry(id).delivery = None;
        if matches!(state, State::Leased { overtaken: true, .. }) {
            self.come_back(id, READY);
        } else if key.1.is_some() && self.of_key(key).any(|(earlier, _)| earlier < id) {
            self.entry(id).state = State::AckedEarly;
        } else {
            self.settle(id);
        }
    }

    pub fn fail(&mut self, id: u64, backoff_ms: u64) {
        if matches!(self.entries[&id].state, State::Leased { overtaken: true, .. }) {
            self.entry(id).delivery = None;
            return self.come_back(id, READY);
        }
        self.entry(id).failures += 1;
        match self.config.exhausted {
            _ if self.config.max_attempts.is_none_or(|most| self.entries[&id].failures < most) => {
                self.come_back(id, State::Ready { from_ms: self.now_ms + backoff_ms });
            }
            Exhausted::Park => self.come_back(id, State::Parked),
            Exhausted::Discard => self.settle(id),
        }
    }

    pub fn reject(&mut self, id: u64) {
        let max_attempts = self.config.max_attempts.replace(1);
        self.fail(id, 0);
        self.config.max_attempts = max_attempts;
    }

    pub fn come_back(&mut self, id: u64, state: State) {
        let (key, was_sent) = (self.entries[&id].key, self.entries[&id].is_sent());
        self.entry(id).state = state;
        let later = self.entries.range_mut(id + 1..).map(|(_, entry)| entry);
        for entry in later.filter(|entry| was_sent && key.1.is_some() && entry.key == key) {
            match &mut entry.state {
                State::Leased { overtaken, .. } => *overtaken = true,
                State::AckedEarly => (entry.state, self.repeats) = (READY, self.repeats + 1),
                _ => entry.delivery = None,
            }
        }
    }

    pub fn settle(&mut self, id: u64) {
        let key = self.entries.remove(&id).unwrap().key;
        let acked = self.of_key(key).take_while(|(_, entry)| entry.state == State::AckedEarly);
        for id in acked.map(|(id, _)| id).collect::<Vec<u64>>() {
            self.entries.remove(&id);
        }
    }

    pub fn entry(&mut self, id: u64) -> &mut Entry {
        self.entries.get_mut(&id).unwrap()
    }

    pub fn check_counts(&self, queue: usize, counts: Counts) {
        let mut expected = [0; 3];
        for entry in self.entries.values().filter(|entry| entry.key.0 == queue) {
            expected[match entry.state {
                State::Ready { .. } => 0,
                State::Leased { .. } | State::AckedEarly => 1,
                State::Parked => 2,
            }] += 1;
        }
        assert_eq!([counts.ready, counts.leased, counts.parked], expected, "Q1");
        assert_eq!(counts.offered - counts.acked - counts.discarded, expected.iter().sum(), "Q1");
    }
}
