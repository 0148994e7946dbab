//! Rules K2, K3 and K5 with clients that sleep when they are idle, and commit by a timer.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use weir::{Event, QueueId, Storage};

use crate::broker::{AMPLE, Broker, Got};

const SEEDS: u64 = 5;
const EVENT_MS: u64 = 32;
/// An event's id is its key times this, plus its number within the key.
const KEY: u64 = 1_000_000;

#[derive(Default)]
struct Client {
    ms_per_event: u64,
    next_poll_ms: u64,
    /// Each response, with the time of its commit.
    uncommitted: Vec<(u64, Vec<Got>)>,
    /// Each event that it has had, with the time at which it was done with it.
    done: Vec<(u64, Got)>,
}

#[derive(Default)]
struct Key {
    offered: u64,
    delivered: u64,
    busy_until_ms: u64,
}

/// A client polls again only when it has worked through its response.
struct Team {
    broker: Broker,
    rng: Rng,
    clients: Vec<Client>,
    keys: HashMap<u64, Key>,
    is_done_at_poll: bool,
    /// The event that is nacked each time, and when it went out.
    poison: Option<(u64, Vec<u64>)>,
}

impl Team {
    fn new<const N: usize>(seed: u64, is_done_at_poll: bool) -> (Self, [QueueId; N]) {
        let mut broker = Broker::new();
        let queues = broker.exclusive(Storage::BuiltIn);
        let (rng, clients, keys) = (Rng::with_seed(seed), Vec::new(), HashMap::new());
        (Self { broker, rng, clients, keys, is_done_at_poll, poison: None }, queues)
    }

    /// The first client owns the Region.
    fn of_one_region(seed: u64, is_done_at_poll: bool, slowness: &[u64]) -> (Self, QueueId) {
        let (mut team, [queue]) = Self::new(seed, is_done_at_poll);
        slowness.iter().for_each(|times| team.join(times * EVENT_MS));
        (0..500).for_each(|_| team.step());
        (team, queue)
    }

    fn join(&mut self, ms_per_event: u64) {
        self.clients.push(Client { ms_per_event, ..Client::default() });
    }

    fn offer(&mut self, queue: QueueId, key: u64) {
        let offered = &mut self.keys.entry(key).or_default().offered;
        let event = Event::new(key * KEY + *offered, 10);
        *offered += 1;
        self.broker.group.offer_keyed(queue, &[event], &[key], self.broker.now_ms).unwrap();
    }

    fn step(&mut self) {
        let now_ms = self.broker.now_ms;
        for who in 0..self.clients.len() {
            let due = self.clients[who].uncommitted.extract_if(.., |(at_ms, _)| *at_ms <= now_ms);
            due.flat_map(|(_, events)| events).for_each(|event| self.broker.ack(event));
            if self.clients[who].next_poll_ms <= now_ms {
                self.poll(who);
            }
        }
        self.broker.advance(1);
    }

    fn poll(&mut self, who: usize) {
        let (name, now_ms) = (format!("c{who}"), self.broker.now_ms);
        let mut events = self.broker.poll(&name, AMPLE).events;
        let consumer = self.broker.consumer(&name);
        self.broker.group.set_done_at_poll(consumer, self.is_done_at_poll).unwrap();
        let client = &mut self.clients[who];
        client.next_poll_ms = now_ms + if events.is_empty() { self.rng.u64(50..=150) } else { 0 };
        if let Some((id, tries_ms)) = &mut self.poison {
            for event in events.extract_if(.., |event| event.id / KEY == *id / KEY) {
                tries_ms.extend((event.id == *id).then_some(now_ms));
                client.next_poll_ms += client.ms_per_event;
                self.broker.nack(event);
            }
        }
        for &event in &events {
            let key = self.keys.get_mut(&(event.id / KEY)).unwrap();
            assert_eq!(event.id % KEY, key.delivered, "K1: in order");
            assert!(key.busy_until_ms <= client.next_poll_ms, "K1: one consumer at a time");
            client.next_poll_ms += client.ms_per_event;
            (key.delivered, key.busy_until_ms) = (key.delivered + 1, client.next_poll_ms);
            client.done.push((client.next_poll_ms, event));
        }
        client.uncommitted.push((now_ms + self.rng.u64(..=10_000), events));
    }

    /// Returns when the last event is worked through.
    fn work_through(&mut self, events: usize) -> u64 {
        let limit_ms = self.broker.now_ms + 100_000;
        while self.clients.iter().map(|client| client.done.len()).sum::<usize>() < events {
            assert!(self.broker.now_ms < limit_ms);
            self.step();
        }
        self.clients.iter().map(|client| client.done.last().expect("all work").0).max().unwrap()
    }
}

/// Teams of four, each with the time that 700 events take it at best, and what it may take more.
const TEAMS: [([u64; 4], u64, f64); 3] =
    [([1; 4], 5_600, 1.1), ([5, 1, 1, 1], 7_000, 1.25), ([1, 1, 1, 5], 7_000, 1.25)];

#[test]
fn four_clients_that_commit_late_share_a_backlog() {
    for ((slowness, ideal_ms, most), seed) in itertools::iproduct!(TEAMS, 0..SEEDS) {
        let (mut team, queue) = Team::of_one_region(seed, false, &slowness);
        let start_ms = team.broker.now_ms;
        (0..700).for_each(|n| team.offer(queue, n % 100));
        let ratio = (team.work_through(700) - start_ms) as f64 / ideal_ms as f64;
        assert!(ratio <= most, "{slowness:?}, seed {seed}: {ratio}");
    }
}

#[test]
fn four_clients_that_are_done_at_their_polls_share_a_flow() {
    // 2,100 events come at the speed of three and a half clients.
    const FLOW_MS: u64 = 2_100 * EVENT_MS * 2 / 7;
    for ((slowness, ideal_ms, most), seed) in itertools::iproduct!(TEAMS, 0..SEEDS) {
        let (mut team, queue) = Team::of_one_region(seed, true, &slowness);
        let (start_ms, mut offered) = (team.broker.now_ms, 0);
        for ms in 1..=FLOW_MS {
            while offered < 2_100 * ms / FLOW_MS {
                team.offer(queue, offered % 100);
                offered += 1;
            }
            team.step();
        }
        let ratio = (team.work_through(2_100) - start_ms) as f64 / FLOW_MS.max(3 * ideal_ms) as f64;
        assert!(ratio <= most, "{slowness:?}, seed {seed}: {ratio}");
    }
}

#[test]
fn forty_clients_that_join_and_keep_up_end_with_one_region_each() {
    let (mut team, queues) = Team::new::<40>(0, true);
    // Each Region has work for half of a client, so there is a backlog until twenty have joined.
    for ms in 0..30_000 {
        if ms % 200 == 0 && team.clients.len() < 40 {
            team.join(EVENT_MS);
        }
        if let Some(&queue) = queues.get(ms as usize % 64) {
            let key = ms % 64 * 100 + team.rng.u64(..10);
            team.offer(queue, key);
        }
        team.step();
    }
    let since_ms = team.broker.now_ms - 10_000;
    for (who, client) in team.clients.iter().enumerate() {
        let recent = client.done.iter().filter(|(at_ms, _)| *at_ms > since_ms);
        let read = recent.map(|(_, event)| event.queue).unique().collect_vec();
        let consumer = team.broker.consumer(&format!("c{who}"));
        assert_eq!(read, team.broker.group.owned(consumer).unwrap().collect_vec(), "c{who}");
    }
}

#[test]
fn a_lone_client_works_at_full_pace_beside_a_key_that_fails_for_good() {
    let (mut team, queue) = Team::of_one_region(0, false, &[1]);
    team.poison = Some((0, Vec::new()));
    let start_ms = team.broker.now_ms;
    (0..3_000).for_each(|n| team.offer(queue, n % 100));
    let time_ms = team.work_through(2_970) - start_ms;
    assert!(time_ms <= 2_970 * EVENT_MS * 102 / 100, "{time_ms}");

    let tries_ms = team.poison.unwrap().1;
    assert!(tries_ms.len() >= 10, "{tries_ms:?}");
    for (failures, (failed_ms, again_ms)) in tries_ms.iter().tuple_windows().enumerate() {
        let backoff_ms = (100 << failures).min(30_000);
        // It may have to wait for the end of a response, and of the key that this has begun.
        assert!((backoff_ms..backoff_ms + 2_100).contains(&(again_ms - failed_ms)), "{tries_ms:?}");
    }
}
