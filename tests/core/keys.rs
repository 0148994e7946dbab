//! Rules K1 to K6, in simulated time.

use std::collections::HashMap;

use weir::{
    Budget, Config, Event, Handover, Health, Mode, Notice, Ordering, QueueId, Reason, Storage,
};

use crate::broker::{AMPLE, Broker, Got};

const ONE: Budget = AMPLE.with_max_events(1);

/// An event's id is its key times this, plus its number within the key.
const KEY: u64 = 1_000_000;

fn offer(broker: &mut Broker, queue: QueueId, ids: impl IntoIterator<Item = u64>) {
    let (events, keys): (Vec<_>, Vec<_>) =
        ids.into_iter().map(|id| (Event::new(id, 10), id / KEY)).unzip();
    broker.group.offer_keyed(queue, &events, &keys, broker.now_ms).unwrap();
}

/// These events of a stream that takes the keys in turn.
fn in_turn(keys: u64, events: std::ops::Range<u64>) -> impl Iterator<Item = u64> {
    events.map(move |n| n % keys * KEY + n / keys)
}

/// One Region, which `a` owns; `b` is live too.
fn two_consumers(configure: impl FnOnce(&mut Config)) -> (Broker, QueueId) {
    let mut broker = Broker::with(configure);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.poll("a", AMPLE);
    broker.poll("b", AMPLE);
    (broker, queue)
}

/// Consumers that poll, work through the response and ack it. An idle one polls each millisecond.
struct Team {
    broker: Broker,
    ms_per_event: Vec<u64>,
    working: Vec<(u64, Vec<Got>)>,
    done: Vec<u64>,
    /// For each key, the number of its next event, who had the last, and when that was done.
    keys: HashMap<u64, (u64, usize, u64)>,
    moves: u64,
}

impl Team {
    fn new(broker: Broker, ms_per_event: &[u64]) -> Self {
        let (working, done) =
            (vec![(0, Vec::new()); ms_per_event.len()], vec![0; ms_per_event.len()]);
        let mut team = Self {
            broker,
            ms_per_event: ms_per_event.into(),
            working,
            done,
            keys: HashMap::new(),
            moves: 0,
        };
        team.step();
        team
    }

    fn with_one_region(ms_per_event: &[u64]) -> (Self, QueueId) {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        (Self::new(broker, ms_per_event), queue)
    }

    fn step(&mut self) {
        let now_ms = self.broker.now_ms;
        for who in
            (0..self.working.len()).filter(|&who| self.working[who].0 <= now_ms).collect::<Vec<_>>()
        {
            self.done[who] += self.working[who].1.len() as u64;
            self.working[who].1.iter().for_each(|&event| self.broker.ack(event));
            let events = self.broker.poll(&format!("c{who}"), AMPLE).events;
            let until_ms = now_ms + events.len() as u64 * self.ms_per_event[who];
            for event in &events {
                let (next, holder, busy_ms) =
                    self.keys.entry(event.id / KEY).or_insert((0, who, 0));
                assert_eq!(event.id % KEY, *next, "K1: in order");
                assert!(*holder == who || *busy_ms <= now_ms, "K1: one consumer at a time");
                self.moves += u64::from(*holder != who);
                (*next, *holder, *busy_ms) = (*next + 1, who, until_ms);
            }
            self.working[who] = (until_ms, events);
        }
        self.broker.advance(1);
    }

    /// Returns how long it takes until so many are done in all.
    fn work_through(&mut self, events: u64) -> u64 {
        let start_ms = self.broker.now_ms;
        while self.done.iter().sum::<u64>() < events {
            assert!(self.broker.now_ms - start_ms < 100_000, "{:?}", self.done);
            self.step();
        }
        self.broker.now_ms - 1 - start_ms
    }
}

fn time_for_200_keys(ms_per_event: &[u64]) -> u64 {
    let (mut team, queue) = Team::with_one_region(ms_per_event);
    offer(&mut team.broker, queue, in_turn(200, 0..20_000));
    let time_ms = team.work_through(20_000);
    assert!(team.moves < 20, "K2: keys stay, but moved {} times", team.moves);
    time_ms
}

#[test]
fn four_consumers_of_one_region_take_a_quarter_of_the_time() {
    assert_eq!(time_for_200_keys(&[1]), 20_000);
    let time_ms = time_for_200_keys(&[1; 4]);
    assert!(time_ms <= 6_000, "{time_ms}");
}

#[test]
fn a_slow_consumer_costs_little_more_than_its_slowness() {
    for ms_per_event in [[5, 1, 1, 1], [1, 1, 1, 5]] {
        let time_ms = time_for_200_keys(&ms_per_event);
        assert!(time_ms <= 8_125, "{time_ms}, and 6,250 is ideal");
    }
}

#[test]
fn a_stream_that_is_too_much_for_its_owner_is_shared() {
    let (mut team, queue) = Team::with_one_region(&[1; 4]);
    for ms in 0..7_000 {
        offer(&mut team.broker, queue, in_turn(200, 3 * ms..3 * ms + 3));
        team.step();
    }
    let left_ms = team.work_through(21_000);
    assert!(left_ms < 1_000, "{left_ms}");
}

#[test]
fn two_keys_keep_two_consumers_busy_and_the_others_say_why_they_are_not() {
    let (mut team, queue) = Team::with_one_region(&[1; 4]);
    offer(&mut team.broker, queue, in_turn(2, 0..10_000));
    team.work_through(4_000);
    let holders = team.broker.status(queue).keys.holders;
    let holders: Vec<_> = holders.iter().map(|(who, keys)| (&*who.name, *keys)).collect();
    assert_eq!(holders, [("c0", 1), ("c1", 1)]);
    for idle in ["c2", "c3"] {
        assert_eq!(team.broker.poll(idle, AMPLE).summary.reason, Reason::KeysHeld);
        let idle = team.broker.consumer(idle);
        let why = team.broker.group.explain(idle, 0).unwrap();
        assert!(
            ["keys that others have", "c0", "c1"].iter().all(|part| why.contains(part)),
            "{why}"
        );
    }
    team.work_through(10_000);
    assert_eq!(team.done, [5_000, 5_000, 0, 0]);
}

#[test]
fn a_faster_idle_consumer_gets_a_slow_ones_key_at_the_next_boundary() {
    let mut broker = Broker::new();
    let queues: [_; 8] = broker.exclusive(Storage::BuiltIn);
    let mut team = Team::new(broker, &[5, 1, 1, 1]);
    let slow = Some(team.broker.consumer("c0"));
    let backlogged =
        queues.into_iter().find(|&queue| team.broker.group.owner(queue).unwrap() == slow);
    for (key, queue) in (0..).zip(queues) {
        let events = if Some(queue) == backlogged { 5_000 } else { 100 };
        offer(&mut team.broker, queue, (0..events).map(|n| key * KEY + n));
    }
    (0..250).for_each(|_| team.step());
    let (boundary_ms, last_response) = (team.working[0].0, team.working[0].1.len() as u64);
    let most_of_slow = team.done[0] + last_response + 100;
    while team.broker.now_ms <= boundary_ms + 1 {
        team.step();
    }
    let holders = team.broker.status(backlogged.unwrap()).keys.holders;
    assert!(holders.len() == 1 && Some(holders[0].0.id) != slow, "{holders:?}");
    team.work_through(5_700);
    assert!(team.done[0] <= most_of_slow, "{:?}", team.done);
    assert_eq!(team.broker.group.owner(backlogged.unwrap()).unwrap(), slow);
}

#[test]
fn a_group_that_keeps_up_borrows_nothing() {
    let (mut team, queue) = Team::with_one_region(&[1; 4]);
    for round in 0..50 {
        offer(&mut team.broker, queue, in_turn(200, 50 * round..50 * round + 50));
        (0..100).for_each(|_| team.step());
    }
    assert_eq!(team.done, [2_500, 0, 0, 0]);
    assert_eq!(team.broker.status(queue).keys.count, 0);
}

#[test]
fn when_a_holder_dies_only_its_keys_repeat() {
    let (mut broker, queue) = two_consumers(|config| config.lease_ms = 5_000);
    offer(&mut broker, queue, [1, 2, 3, KEY + 1, KEY + 2]);
    let dead = broker.poll("a", AMPLE.with_max_events(3));
    assert_eq!(dead.ids(), [1, 2, 3]);
    broker.ack(dead.events[2]);
    broker.advance(200);
    assert_eq!(broker.poll_and_ack("b", AMPLE).ids(), [KEY + 1, KEY + 2]);
    offer(&mut broker, queue, [4, KEY + 3]);
    broker.advance(4_799);
    assert_eq!(broker.poll_and_ack("b", AMPLE).ids(), [KEY + 3]);
    broker.advance(1);
    assert_eq!(broker.poll_and_ack("b", AMPLE).ids(), [1, 2, 3, 4]);
    assert_eq!(broker.group.frontier(queue), Ok(Some(KEY + 3)));
}

#[test]
fn a_key_changes_hands_after_a_commit_and_a_poll() {
    for (commits, polls, handover, moves) in [
        (true, false, Handover::Commit, false),
        (false, true, Handover::Commit, false),
        (true, true, Handover::Commit, true),
        (true, false, Handover::Poll, false),
        (false, true, Handover::Poll, true),
    ] {
        let (mut broker, queue) = two_consumers(|config| config.handover = handover);
        offer(&mut broker, queue, [1]);
        let first = broker.poll("a", AMPLE).only();
        if commits {
            broker.ack(first);
        }
        if polls {
            broker.poll("a", AMPLE);
        }
        offer(&mut broker, queue, [2]);
        broker.advance(59_000);
        assert_eq!(broker.poll("b", AMPLE).ids() == [2], moves, "{commits} {polls} {handover:?}");
    }
}

#[test]
fn later_events_of_a_key_come_again_after_one_that_failed_even_if_acked() {
    let (mut broker, queue) = two_consumers(|_| {});
    offer(&mut broker, queue, [1, 2, 3, 4, KEY]);
    let got = broker.poll("a", AMPLE).events;
    [0, 2, 4].into_iter().for_each(|at| broker.ack(got[at]));
    assert_eq!(broker.group.first_unsettled(queue, 0), Ok(Some(2)));
    broker.nack(got[1]);
    assert_eq!(broker.poll("a", AMPLE).summary.reason, Reason::BackingOff);
    broker.advance(200);
    assert_eq!(broker.poll("b", AMPLE).ids(), [], "a may still be working on 4");
    let again = broker.poll_and_ack("a", AMPLE).events;
    assert!(again.iter().map(|got| (got.id, got.attempt)).eq([(2, 2), (3, 1), (4, 1)]));
    assert!(!broker.group.ack(got[3].token.unwrap(), 0).is_accepted());
    assert_eq!(broker.status(queue).health, Health::CaughtUp);
}

#[test]
fn a_key_in_trouble_holds_back_only_itself_until_it_fills_the_queue() {
    for trouble in ["fails", "is parked", "is too large", "has a slow holder"] {
        let (mut broker, queue) = two_consumers(|config| {
            config.queue_capacity = 100;
            config.max_attempts = (trouble == "is parked").then_some(1);
        });
        let budget = AMPLE.with_hard_limit(5_000);
        let bad = Event::new(7 * KEY, if trouble == "is too large" { 5_001 } else { 10 });
        broker.poll("b", budget);
        broker.group.offer_keyed(queue, &[bad], &[7], broker.now_ms).unwrap();
        if trouble == "has a slow holder" {
            broker.advance(200);
            broker.poll("b", budget).only();
        }
        let mut acked = 0;
        for round in 1..=95 {
            offer(
                &mut broker,
                queue,
                (1..=4).map(|key| key * KEY + round).chain([7 * KEY + round]),
            );
            for got in (0..6).flat_map(|_| broker.poll("a", budget).events).collect::<Vec<_>>() {
                acked += u64::from(got.id / KEY != 7);
                if got.id == bad.id { broker.nack(got) } else { broker.ack(got) }
            }
            assert_eq!(acked, 4 * round, "a key that {trouble}");
            assert_eq!(broker.status(queue).keys.at_bound, (round == 95).then_some(7));
            broker.advance(100);
        }
        let status = broker.status(queue);
        let is_large = trouble == "is too large";
        assert_eq!(status.health, if is_large { Health::Blocked } else { Health::Stalled });
        assert_eq!(status.keys.blocked, is_large.then_some(7));
        assert_eq!(status.keys.failing, ["fails", "is parked"].contains(&trouble).then_some(7));
        assert_eq!(broker.group.discard_key(queue, 7, 0), Ok(96));
        assert_eq!(broker.status(queue).health, Health::CaughtUp);
    }
}

#[test]
fn one_key_leaves_room_in_flight_for_the_others() {
    let (mut broker, queue) = two_consumers(|config| config.max_in_flight = Some(4));
    offer(&mut broker, queue, [1, 2, 3, 4, 5, KEY]);
    assert_eq!(broker.poll("a", AMPLE).ids(), [1, 2, KEY]);
}

#[test]
fn a_hung_holder_of_many_keys_uses_up_only_its_own_room_in_flight() {
    for (hung, healthy) in [("a", "b"), ("b", "a")] {
        let (mut broker, queue) = two_consumers(|config| config.max_in_flight = Some(20));
        offer(&mut broker, queue, in_turn(50, 0..50));
        broker.advance(200);
        assert_eq!((0..5).map(|_| broker.poll(hung, AMPLE).events.len()).sum::<usize>(), 20);
        let got = std::iter::repeat_with(|| broker.poll_and_ack(healthy, AMPLE).events.len());
        assert_eq!(got.take_while(|&events| events > 0).sum::<usize>(), 30);
    }
}

#[test]
fn a_consumer_at_its_limit_says_so_and_events_with_no_key_have_a_limit_of_their_own() {
    let (mut broker, queue) = two_consumers(|config| config.max_in_flight = Some(2));
    broker.offer(queue, &[10; 3]);
    offer(&mut broker, queue, [KEY, 2 * KEY, 3 * KEY]);
    assert_eq!(broker.poll("a", AMPLE).ids(), [1, 2, KEY, 2 * KEY]);
    assert_eq!(broker.poll("a", AMPLE).summary.reason, Reason::InFlightLimit);
    broker.advance(200);
    assert_eq!(broker.poll("b", AMPLE).ids(), [3 * KEY]);
}

#[test]
fn trust_in_a_poll_is_one_consumers_and_ends_with_its_eviction() {
    let (mut broker, queue) = two_consumers(|_| {});
    let a = broker.consumer("a");
    offer(&mut broker, queue, [1]);
    broker.poll("a", AMPLE).only();
    broker.poll("a", AMPLE);
    offer(&mut broker, queue, [2]);
    broker.advance(200);
    assert_eq!(broker.poll("b", AMPLE).ids(), []);
    broker.group.set_done_at_poll(a, true).unwrap();
    let second = broker.poll("b", AMPLE).only();
    broker.poll("b", AMPLE);
    offer(&mut broker, queue, [3]);
    assert_eq!(broker.poll("a", AMPLE).ids(), [], "b has not committed");
    broker.ack(second);
    assert_eq!(broker.poll("a", AMPLE).ids(), [3]);

    broker.group.evict(a, broker.now_ms).unwrap();
    broker.poll("a", AMPLE);
    offer(&mut broker, queue, [4]);
    broker.advance(200);
    assert_eq!(broker.poll("b", AMPLE).ids(), []);
}

#[test]
fn a_withdrawn_key_leaves_no_trace_and_stays_with_its_holder_until_that_polls() {
    let (mut broker, queue) = two_consumers(|_| {});
    offer(&mut broker, queue, [1, 2, 3, KEY]);
    let got = broker.poll("a", AMPLE.with_max_events(2)).events;
    broker.nack(got[0]);
    broker.notices();
    assert_eq!(broker.group.withdraw_key(queue, 0, 0), Ok(vec![1, 2, 3]));
    assert!(!broker.group.ack(got[1].token.unwrap(), 0).is_accepted());
    let status = broker.status(queue);
    let counts = status.counts.unwrap();
    assert_eq!((status.failing, counts.offered, counts.discarded), (None, 1, 0));
    assert_eq!(broker.notices(), []);
    offer(&mut broker, queue, [4]);
    broker.advance(200);
    assert_eq!(broker.poll("b", AMPLE).ids(), [KEY]);
    assert_eq!(broker.poll("a", AMPLE).ids(), [4]);
}

#[test]
fn an_event_in_any_state_can_be_discarded_and_the_next_goes_at_once() {
    let states = ["ready", "leased", "backing off", "blocked"];
    for (state, has_key) in itertools::iproduct!(states, [false, true]) {
        let (mut broker, queue) = two_consumers(|_| {});
        if has_key {
            offer(&mut broker, queue, [1, 2])
        } else {
            broker.offer(queue, &[10; 2])
        }
        match state {
            "ready" => {}
            "blocked" => assert_eq!(broker.poll("a", AMPLE.with_hard_limit(5)).ids(), []),
            "leased" => _ = broker.poll("a", ONE).only(),
            _ => {
                let first = broker.poll("a", ONE).only();
                broker.nack(first);
            }
        }
        broker.notices();
        broker.group.discard(queue, 1, 0).unwrap();
        assert!(matches!(broker.notices()[..], [Notice::Discarded { event_id: 1, .. }]));
        let status = broker.status(queue);
        assert_eq!((status.failing, status.blocked), (None, None), "{state}");
        assert_eq!(broker.group.counters().failures, u64::from(state == "backing off"));
        assert_eq!(broker.poll("a", AMPLE).ids(), [2], "{state}");
    }
}

#[test]
fn nothing_of_its_key_goes_out_behind_an_event_that_has_failed_twice() {
    let (mut broker, queue) = two_consumers(|config| config.backoff_ms = 0);
    offer(&mut broker, queue, [1, 2]);
    for _ in 0..2 {
        let both = broker.poll("a", AMPLE);
        assert_eq!(both.ids(), [1, 2]);
        broker.nack(both.events[0]);
    }
    assert_eq!(broker.poll_and_ack("a", AMPLE).ids(), [1]);
    assert_eq!(broker.poll("a", AMPLE).ids(), [2]);
}

#[test]
fn a_hot_key_does_not_starve_another() {
    let (mut broker, queue) = two_consumers(|_| {});
    offer(&mut broker, queue, [0, 1, KEY]);
    let served = (2..10).any(|next| {
        broker.advance(100);
        offer(&mut broker, queue, [next]);
        broker.poll_and_ack("a", ONE).ids() == [KEY]
    });
    assert!(served);
}

#[test]
fn an_idle_consumer_is_woken_when_a_key_has_waited() {
    let (mut broker, queue) = two_consumers(|_| {});
    offer(&mut broker, queue, [1, KEY]);
    assert_eq!(broker.next_woken().as_deref(), Some("a"));
    broker.poll("a", ONE);
    let offered_ms = broker.now_ms;
    while broker.next_woken().is_none() {
        broker.now_ms = broker.group.next_deadline_ms().unwrap();
    }
    assert_eq!(broker.now_ms - offered_ms, 200);
    assert_eq!(broker.poll("b", AMPLE).ids(), [KEY]);
}

#[test]
fn a_borrower_that_never_answers_gets_no_more_keys() {
    let (mut broker, queue) = two_consumers(|config| config.lease_ms = 1_000);
    offer(&mut broker, queue, [1]);
    broker.advance(200);
    broker.poll("b", AMPLE).only();
    broker.advance(1_000);
    assert_eq!(broker.poll("b", AMPLE).ids(), []);
    assert_eq!(broker.poll("a", AMPLE).ids(), [1]);
}

#[test]
fn events_with_no_key_stay_with_the_owner() {
    let (mut broker, queue) = two_consumers(|_| {});
    broker.offer(queue, &[10]);
    offer(&mut broker, queue, [KEY]);
    broker.offer(queue, &[10]);
    broker.advance(200);
    assert_eq!(broker.poll("b", AMPLE).ids(), [KEY]);
    assert_eq!(broker.poll("a", AMPLE).ids(), [1, 2]);
}

#[test]
fn ordering_owner_keeps_a_whole_region_with_its_owner_until_what_it_took_is_settled() {
    let (mut broker, queue) = two_consumers(|config| config.ordering = Ordering::Owner);
    offer(&mut broker, queue, [1, KEY, 2]);
    broker.group.configure("ordering", None).unwrap();
    offer(&mut broker, queue, [3]);
    broker.advance(1_000);
    assert_eq!(broker.poll("b", AMPLE).ids(), []);
    assert_eq!(broker.poll_and_ack("a", AMPLE).ids(), [1, KEY, 2, 3]);
    offer(&mut broker, queue, [4]);
    broker.advance(200);
    assert_eq!(broker.poll("b", AMPLE).ids(), [4]);
}

#[test]
fn a_shared_topic_keeps_each_key_with_one_consumer_and_waits_for_no_owner() {
    let mut broker = Broker::new();
    let [queue] = broker.topic("t", Mode::Shared, Storage::BuiltIn);
    offer(&mut broker, queue, [1, 2, KEY]);
    assert_eq!(broker.poll("a", ONE).ids(), [1]);
    assert_eq!(broker.poll("b", AMPLE).ids(), [KEY]);
}

#[test]
fn an_offer_with_too_few_keys_is_refused() {
    let (mut broker, queue) = two_consumers(|_| {});
    let refused = broker.group.offer_keyed(queue, &[Event::new(1, 10); 2], &[1], 0).unwrap_err();
    assert!(refused.to_string().contains("1 keys for 2 events"));
    assert_eq!(broker.status(queue).lag, Some(0));
}
