//! Rule O9: consumers of a set speed, on a virtual clock.

use itertools::Itertools;
use weir::{MoveCause, Notice, QueueId, Reason, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker, Got};

const STEP_MS: u64 = 100;
const STEPS_A_SECOND: u64 = 1_000 / STEP_MS;

/// In each step every consumer acks its last response, and polls for a step's worth of events.
struct Workshop<const N: usize> {
    broker: Broker,
    queues: [QueueId; N],
    /// For each consumer, how many events it manages in a second, and what it holds.
    consumers: Vec<(u64, Vec<Got>)>,
    /// The id of the last event acked in each Region.
    acked: [u64; N],
    moves: Vec<QueueId>,
}

impl<const N: usize> Workshop<N> {
    /// The queues are in the order of their owners.
    fn new(storage: Storage, speeds: &[u64]) -> Self {
        let mut broker = Broker::new();
        let mut queues = broker.exclusive(storage);
        (0..speeds.len()).for_each(|consumer| _ = broker.poll(&consumer.to_string(), AMPLE));
        queues.sort_by_key(|&queue| broker.status(queue).owner.unwrap().name);
        broker.notices();
        let consumers = speeds.iter().map(|&speed| (speed, Vec::new())).collect();
        Self { broker, queues, consumers, acked: [0; N], moves: Vec::new() }
    }

    fn offer(&mut self, events: [u64; N]) {
        for (queue, events) in self.queues.into_iter().zip(events) {
            self.broker.offer(queue, &vec![1; events as usize]);
        }
    }

    fn step(&mut self) {
        for (number, (speed, held)) in self.consumers.iter_mut().enumerate() {
            for event in held.drain(..) {
                let last =
                    &mut self.acked[self.queues.iter().position(|&q| q == event.queue).unwrap()];
                assert!(std::mem::replace(last, event.id) < event.id, "out of order");
                self.broker.ack(event);
            }
            let budget = AMPLE.with_max_events((*speed / STEPS_A_SECOND) as u32);
            *held = self.broker.poll(&number.to_string(), budget).events;
        }
        self.broker.advance(STEP_MS);
        while let Some(Notice::Moved { queue, cause, .. }) = self.broker.group.next_notice() {
            assert_eq!(cause, MoveCause::Load);
            self.moves.push(queue.id);
        }
    }

    fn run(&mut self, seconds: u64, events_a_second: [u64; N]) {
        for _ in 0..seconds * STEPS_A_SECOND {
            self.offer(events_a_second.map(|events| events / STEPS_A_SECOND));
            self.step();
        }
    }

    /// Returns how long it took.
    fn drain(&mut self) -> u64 {
        let began_ms = self.broker.now_ms;
        while self.lag() > 0 {
            self.step();
        }
        self.broker.now_ms - began_ms
    }

    fn lag(&mut self) -> u64 {
        self.broker.group.totals(self.broker.now_ms).lag.unwrap()
    }

    /// How many of the first queues each owner has, the fewest first.
    fn split(&self, queues: usize) -> Vec<usize> {
        let owners =
            self.queues[..queues].iter().map(|&queue| self.broker.group.owner(queue).unwrap());
        owners.counts().into_values().sorted().collect()
    }
}

#[test]
fn five_hot_regions_of_one_owner_are_split_three_and_two() {
    for storage in BOTH_HOSTS {
        let mut shop = Workshop::new(storage, &[3_500; 2]);
        let rates = [1_000, 1_000, 1_000, 1_000, 1_000, 10, 10, 10, 10, 10];
        shop.run(30, rates);
        assert_eq!((shop.split(5), shop.split(10)), (vec![2, 3], vec![5, 5]));
        assert!(shop.lag() <= 1_010, "{} is more than two steps' events", shop.lag());
        assert!(shop.moves.iter().all_unique(), "a Region went back");
    }
}

#[test]
fn equal_load_moves_nothing_in_an_hour_whether_or_not_the_group_keeps_up() {
    for (storage, speed) in [(Storage::Host, 30), (Storage::BuiltIn, 10)] {
        let mut shop = Workshop::new(storage, &[speed; 2]);
        shop.run(3_600, [10; 4]);
        assert_eq!((shop.moves.len(), shop.lag() > 10_000), (0, speed < 20));
    }
}

#[test]
fn two_backlogs_of_one_owner_drain_almost_as_fast_as_under_two() {
    for storage in BOTH_HOSTS {
        let mut shop = Workshop::new(storage, &[100; 4]);
        shop.offer([1_000, 1_000, 0, 0, 0, 0, 0, 0]);
        let took_ms = shop.drain();
        assert!((10_000..=12_500).contains(&took_ms), "{took_ms}");
        assert_eq!(shop.moves.len(), 2);
    }
}

#[test]
fn a_slow_consumer_is_relieved_of_all_but_one_backlog() {
    for storage in BOTH_HOSTS {
        let mut shop = Workshop::new(storage, &[20, 100, 100, 100]);
        shop.offer([250; 16]);
        let took_ms = shop.drain();
        assert!(took_ms <= 25_000, "{took_ms}, against 50 s with fixed owners");
    }
}

#[test]
fn one_region_that_is_too_much_for_anyone_stays_where_it_is() {
    let mut shop = Workshop::new(Storage::Host, &[100; 2]);
    shop.run(100, [200, 10, 10, 10]);
    assert_eq!(shop.moves, []);
}

#[test]
fn a_peer_takes_over_from_an_owner_that_never_commits_until_it_is_tried_again() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|c| c.lease_ms = 10_000);
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        broker.poll("stuck", AMPLE).only();
        broker.advance(10_000);
        assert_eq!(broker.poll("stuck", AMPLE).only().attempt, 2, "it has no peer yet");

        broker.advance(9_999);
        broker.poll("peer", AMPLE);
        broker.advance(1);
        assert_eq!(broker.poll("stuck", AMPLE).summary.reason, Reason::Suspended);
        assert_eq!(broker.poll_and_ack("peer", AMPLE).only().attempt, 3);
        let (stuck, peer) = (broker.consumer("stuck"), broker.consumer("peer"));
        let said = broker.group.explain(stuck, broker.now_ms).unwrap();
        assert!(said.contains("its peers have its Regions (at most 50.0 s more)"), "{said}");

        broker.advance(50_000);
        assert_eq!(broker.poll("stuck", AMPLE).summary.reason, Reason::OwnsNothing);
        broker.group.leave(peer, broker.now_ms).unwrap();
        assert_eq!(broker.group.owner(queue), Ok(Some(stuck)));
    }
}

#[test]
fn an_owner_that_acked_something_keeps_its_region_when_a_lease_ends() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|c| c.lease_ms = 10_000);
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 2]);
        let held = broker.poll("slow", AMPLE);
        broker.poll("peer", AMPLE);
        broker.ack(held.events[0]);
        broker.advance(10_000);
        assert_eq!(broker.poll("slow", AMPLE).ids(), [2]);
    }
}

#[test]
fn renewals_keep_a_region_only_while_no_lease_ends() {
    let mut broker = Broker::with(|c| c.lease_ms = 10_000);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1]);
    let token = broker.poll("slow", AMPLE).only().token.unwrap();
    broker.poll("peer", AMPLE);
    for _ in 0..3 {
        broker.advance(9_000);
        assert!(broker.group.renew(token, broker.now_ms).is_accepted());
        assert_eq!(broker.poll("slow", AMPLE).summary.reason, Reason::InFlight);
    }
    broker.advance(10_000);
    assert_eq!(broker.poll("slow", AMPLE).summary.reason, Reason::Suspended);
}
