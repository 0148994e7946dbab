//! What a host gets that sets nothing, or only what the case is about.

use std::collections::VecDeque;

use itertools::{Itertools, iproduct};
use weir::{Budget, Event, Failing, Health, Mode, Notice, QueueId, Reason, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker, Got};

fn backlog(storage: Storage, events: usize) -> (Broker, QueueId) {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(storage);
    broker.offer(queue, &vec![1; events]);
    (broker, queue)
}

fn set(broker: &mut Broker, name: &str, value: &str) {
    broker.group.configure(name, Some(value)).unwrap();
}

#[test]
fn a_new_consumers_first_response_holds_a_few_small_events() {
    for (size_bytes, budget, events) in [(400, 1_000, 2), (400, 1 << 30, 8), (1 << 20, 1 << 30, 1)]
    {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &[size_bytes; 100]);
        assert_eq!(broker.poll("c", Budget::new(budget)).summary.events, events);
    }
}

#[test]
fn an_event_that_was_given_back_comes_again_though_its_response_is_acked() {
    for give_back in [Broker::hand_back, Broker::nack] {
        let (mut broker, _) = backlog(Storage::BuiltIn, 3);
        let events = broker.poll("c", AMPLE).events;
        give_back(&mut broker, events[1]);
        let tokens = events.iter().map(|event| event.token.unwrap()).collect_vec();
        assert!(!broker.group.ack(tokens[1], broker.now_ms).is_accepted());
        assert_eq!(broker.group.ack_all(&tokens, broker.now_ms, |stale| assert_eq!(stale, 1)), 2);
        broker.advance(100);
        assert_eq!(broker.poll("c", AMPLE).ids(), [2]);
    }
}

#[test]
fn an_owner_that_acks_an_event_every_200_ms_keeps_its_region_and_nothing_repeats() {
    let (mut broker, _) = backlog(Storage::BuiltIn, 10_000);
    let mut held = VecDeque::new();
    for id in 1..=10_000 {
        if held.is_empty() {
            held.extend(broker.poll("owner", AMPLE).events);
        }
        assert_eq!(broker.poll("peer", AMPLE).ids(), []);
        broker.advance(200);
        let event: Got = held.pop_front().unwrap();
        assert_eq!((event.id, event.attempt), (id, 1));
        broker.ack(event);
    }
    let counters = broker.group.counters();
    assert_eq!((counters.deliveries, counters.moves, counters.evictions), (10_000, 0, 0));
}

#[test]
fn an_outage_in_which_everything_is_nacked_parks_nothing() {
    for outage_ms in [3_000, 600_000] {
        let (mut broker, queue) = backlog(Storage::BuiltIn, 1_000);
        let mends_ms = broker.now_ms + outage_ms;
        while broker.now_ms < mends_ms + 31_000 {
            let settle = if broker.now_ms < mends_ms { Broker::nack } else { Broker::ack };
            broker.poll("c", AMPLE).events.into_iter().for_each(|one| settle(&mut broker, one));
            broker.advance(outage_ms / 3_000);
        }
        let acked = broker.status(queue).counts.unwrap().acked;
        assert!(acked == 1_000 && broker.group.counters().parked == 0, "{acked} are acked");
    }
}

#[test]
fn a_backoff_doubles_from_100_ms_to_30_s_unless_a_time_is_given() {
    let growing = [100, 200, 400, 800, 1_600, 3_200, 6_400, 12_800, 25_600, 30_000, 30_000];
    for (setting, waits_ms) in [(None, growing), (Some("100"), [100; 11])] {
        let (mut broker, _) = backlog(Storage::BuiltIn, 1);
        broker.group.configure("backoff-ms", setting).unwrap();
        for wait_ms in waits_ms {
            let event = broker.poll("c", AMPLE).only();
            broker.nack(event);
            broker.advance(wait_ms - 1);
            assert_eq!(broker.poll("c", AMPLE).summary.reason, Reason::BackingOff);
            broker.advance(1);
        }
    }
}

#[test]
fn a_peer_gets_the_events_of_an_owner_that_polls_and_never_acks() {
    for storage in BOTH_HOSTS {
        let (mut broker, queue) = backlog(storage, 2_000);
        let mut acked = Vec::new();
        for _ in 0..1_200 {
            broker.poll("stuck", AMPLE);
            acked.extend(broker.poll_and_ack("peer", AMPLE).ids());
            broker.advance(1_000);
        }
        assert!(acked.iter().copied().eq(1..=2_000), "{storage:?}: {} are acked", acked.len());
        assert_eq!(broker.status(queue).health, Health::CaughtUp);
    }
}

#[test]
fn a_consumer_that_never_acks_holds_at_most_10_000_events_of_a_region() {
    let (mut broker, queue) = backlog(Storage::BuiltIn, 11_000);
    while broker.poll("c", AMPLE).summary.reason != Reason::InFlightLimit {}
    assert_eq!(broker.status(queue).in_flight, 10_000);
}

#[test]
fn a_region_that_moves_waits_for_an_owner_that_may_still_be_at_work() {
    let mut broker = Broker::new();
    let queues: [_; 2] = broker.exclusive(Storage::BuiltIn);
    queues.into_iter().for_each(|queue| broker.offer(queue, &[1; 2]));
    broker.poll_and_ack("old", AMPLE.with_max_events(2));
    assert_eq!(broker.poll("new", AMPLE).summary.reason, Reason::Handover);
    let old = broker.consumer("old");
    for _ in 0..19 {
        broker.advance(30_000);
        broker.group.heartbeat(old, broker.now_ms).unwrap();
        assert_eq!(broker.poll("new", AMPLE).summary.reason, Reason::Handover);
    }
    broker.advance(30_000);
    broker.poll("new", AMPLE).only();
}

/// Each second one more event comes and is acked, and the poisoned ones fail.
fn fail_for(broker: &mut Broker, queue: QueueId, seconds: u64, poisoned: &[u64]) {
    for _ in 0..seconds {
        broker.offer(queue, &[1]);
        for event in broker.poll("c", AMPLE).events {
            if poisoned.contains(&event.id) { broker.nack(event) } else { broker.ack(event) }
        }
        broker.advance(1_000);
    }
}

#[test]
fn an_event_that_has_failed_for_longer_than_the_stall_timeout_stalls_its_queue_and_is_named() {
    for storage in BOTH_HOSTS {
        let (mut broker, queue) = backlog(storage, 1);
        fail_for(&mut broker, queue, 60, &[1]);
        assert_eq!(broker.status(queue).health, Health::CatchingUp);
        fail_for(&mut broker, queue, 2, &[1]);
        let status = broker.status(queue);
        assert_eq!((status.health, status.failing.unwrap().event_id), (Health::Stalled, 1));
        assert_eq!(broker.group.totals(broker.now_ms).health, Health::Stalled);
        fail_for(&mut broker, queue, 40, &[]);
        assert_eq!((broker.status(queue).failing, broker.status(queue).lag), (None, Some(0)));
    }
}

#[test]
fn each_parked_event_is_named_in_its_turn() {
    let (mut broker, queue) = backlog(Storage::BuiltIn, 2);
    set(&mut broker, "max-attempts", "2");
    fail_for(&mut broker, queue, 100, &[1, 2]);
    for event_id in [1, 2] {
        let status = broker.status(queue);
        let named = Some(Failing { event_id, attempts: 2 });
        assert_eq!((status.health, status.failing), (Health::Stalled, named));
        broker.group.discard(queue, event_id, broker.now_ms).unwrap();
    }
    assert_eq!(broker.status(queue).health, Health::CaughtUp);
}

#[test]
fn failures_that_each_pass_do_not_add_up_to_a_stall() {
    let (mut broker, queue) = backlog(Storage::Host, 0);
    for newest in 1..200 {
        fail_for(&mut broker, queue, 1, &[newest - 1, newest]);
        assert_eq!(broker.status(queue).health, Health::CatchingUp);
    }
}

#[test]
fn an_event_of_no_entries_counts_as_one() {
    let (mut broker, queue) = backlog(Storage::BuiltIn, 0);
    let event = Event { entries: 0, ..Event::new(1, 1) };
    broker.group.offer(queue, &[event; 2], 0).unwrap();
    broker.group.offer_first(queue, event, 0).unwrap();
    broker.group.offer_next(queue, event, 0).unwrap();
    assert_eq!(broker.status(queue).lag, Some(4));
    broker.poll_and_ack("c", AMPLE);
    assert_eq!(broker.status(queue).lag, Some(0));
}

#[test]
fn a_shared_topic_obeys_strict_ordering() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.topic("t", Mode::Shared, storage);
        let topic = broker.group.find_topic("t").unwrap();
        broker.group.configure_topic(topic, "ordering", Some("strict")).unwrap();
        broker.offer(queue, &[1; 2]);
        let one = AMPLE.with_max_events(1);
        let first = broker.poll("a", one).only();
        assert_eq!(broker.poll("b", one).ids(), []);
        broker.nack(first);
        broker.advance(100);
        assert_eq!(broker.poll_and_ack("b", one).ids(), [1]);
        assert_eq!(broker.poll_and_ack("a", one).ids(), [2]);
    }
}

#[test]
fn the_frontier_passes_a_discarded_event_only_when_the_host_has_heard() {
    for (by_lease, seeks) in iproduct!([false, true], [false, true]) {
        let (mut broker, queue) = backlog(Storage::BuiltIn, 3);
        set(&mut broker, "exhausted", "discard");
        set(&mut broker, "max-attempts", "1");
        broker.poll_and_ack("c", AMPLE.with_max_events(1));
        let second = broker.poll("c", AMPLE.with_max_events(1)).only();
        if by_lease {
            broker.advance(600_000)
        } else {
            broker.nack(second)
        }
        assert_eq!(broker.poll_and_ack("c", AMPLE).ids(), [3]);
        assert_eq!(broker.group.frontier(queue), Ok(Some(1)));
        if seeks {
            broker.group.seek(queue).unwrap();
            assert_eq!(broker.group.frontier(queue), Ok(None));
        }
        let notices = broker.notices();
        assert!(notices.iter().any(|one| matches!(one, Notice::Discarded { event_id: 2, .. })));
        assert_eq!(broker.group.frontier(queue), Ok(Some(3).filter(|_| !seeks)));
    }
}

#[test]
fn a_consumer_that_works_fast_and_rests_between_polls_gets_full_responses() {
    let (mut broker, _) = backlog(Storage::BuiltIn, 10_000);
    let sizes = [(); 7].map(|()| {
        broker.advance(5_000);
        broker.poll_and_ack("c", AMPLE).summary.events
    });
    assert_eq!(sizes, [8, 1, 4, 16, 64, 256, 1_024]);
}

#[test]
fn a_host_that_asks_late_hears_who_owns_each_region_and_then_of_every_move() {
    let mut broker = Broker::new();
    let _: [_; 300] = broker.topic("t", Mode::Exclusive, Storage::BuiltIn);
    let _ = ["a", "b"].map(|name| broker.poll(name, AMPLE));
    assert!(broker.group.has_notices());
    let moves = |broker: &mut Broker| {
        let notices = broker.notices().into_iter().map(|notice| notice.to_string());
        let moves = notices.map(|text| text.split_once(" moved from ").unwrap().1.replace('"', ""));
        moves.sorted().dedup_with_count().map(|(n, text)| format!("{n}: {text}")).collect_vec()
    };
    assert_eq!(moves(&mut broker), ["150: nobody to consumer a", "150: nobody to consumer b"]);
    let leavers = ["b", "a"].map(|name| broker.consumer(name));
    leavers.into_iter().for_each(|leaver| broker.group.leave(leaver, broker.now_ms).unwrap());
    assert_eq!(moves(&mut broker), ["300: consumer a to nobody", "150: consumer b to consumer a"]);
}
