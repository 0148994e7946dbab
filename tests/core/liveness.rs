//! Rules O8, O11, Q10 and Q11: telling a slow consumer from a dead one.

use itertools::Itertools;
use weir::{Mode, Reason, Request, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker, Polled};

fn attempts(polled: &Polled) -> Vec<(u64, u32)> {
    polled.events.iter().map(|event| (event.id, event.attempt)).collect()
}

#[test]
fn a_lost_response_comes_again_at_no_cost() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 5]);
        let lost = broker.poll("c", AMPLE);
        broker.release("c", &lost, false);
        let tokens = lost.events.iter().filter_map(|event| event.token).collect_vec();
        assert_eq!(broker.group.ack_all(&tokens, broker.now_ms, drop), 0);
        assert_eq!(&*broker.status(queue).owner.unwrap().name, "c");
        assert_eq!(attempts(&broker.poll("c", AMPLE)), (1..=5).map(|id| (id, 1)).collect_vec());
    }
}

#[test]
fn a_dead_holders_events_go_to_the_new_owner_at_once_and_first() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|config| config.backoff_ms = 5_000);
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 3]);
        let held = broker.poll("dead", AMPLE.with_max_events(2));
        let dead = broker.consumer("dead");
        broker.group.evict(dead, broker.now_ms).unwrap();
        assert_eq!(broker.poll("new", AMPLE).summary.reason, Reason::Handover);
        broker.release("dead", &held, true);
        assert_eq!(attempts(&broker.poll("new", AMPLE)), [(1, 2), (2, 2), (3, 1)]);
    }
}

#[test]
fn a_handover_can_end_at_the_old_owners_next_poll() {
    for (storage, handover) in itertools::iproduct!(BOTH_HOSTS, ["commit", "poll"]) {
        let mut broker = Broker::with(|config| config.lease_ms = 9_000);
        broker.group.configure("handover", Some(handover)).unwrap();
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 2]);
        assert_eq!(broker.poll("old", AMPLE.with_max_events(1)).ids(), [1]);
        broker.poll("new", AMPLE);
        broker.group.set_last_owner(queue, "new", broker.now_ms).unwrap();
        broker.advance(2_000);
        assert_eq!(broker.poll("new", AMPLE).summary.reason, Reason::Handover);
        let wait = broker.status(queue).wait.unwrap();
        assert_eq!((&*wait.holder.unwrap().name, wait.left_ms), ("old", Some(7_000)));

        assert_eq!(broker.poll("old", AMPLE).ids(), []);
        let ends = handover == "poll";
        assert_eq!(broker.status(queue).wait.is_none(), ends);
        assert_eq!(broker.poll("new", AMPLE).ids(), if ends { vec![2] } else { vec![] });
    }
}

#[test]
fn a_consumer_that_acks_without_polling_keeps_its_region() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 10]);
        let (slow, topic) = (broker.consumer("slow"), broker.group.find_topic("t").unwrap());
        for event in broker.poll("slow", AMPLE).events {
            broker.advance(10_000);
            broker.ack(event);
            if storage == Storage::Host {
                broker.group.keep_alive(slow, topic, broker.now_ms).unwrap();
            }
            broker.poll("peer", AMPLE);
            assert_eq!(broker.group.owner(queue), Ok(Some(slow)));
        }
        broker.advance(60_001);
        broker.group.keep_alive(slow, topic, broker.now_ms).unwrap();
        assert_eq!(broker.group.owner(queue), Ok(None), "only a poll brings it back");
    }
}

#[test]
fn acks_do_not_keep_a_topic_that_the_consumer_has_stopped_polling() {
    let mut broker = Broker::new();
    let [kept] = broker.exclusive(Storage::BuiltIn);
    let [dropped] = broker.topic("dropped", Mode::Exclusive, Storage::BuiltIn);
    broker.poll("c", AMPLE);
    broker.offer(kept, &[1]);
    let topics = broker.group.topic_set(&[broker.group.find_topic("t").unwrap()]).unwrap();
    let request = Request { topics, ..broker.request("c", AMPLE) };
    let token = broker.group.poll(&request, broker.now_ms).unwrap().deliveries[0].token;
    for _ in 0..2 {
        broker.advance(40_000);
        assert!(broker.group.renew(token, broker.now_ms).is_accepted());
    }
    assert_eq!([kept, dropped].map(|queue| broker.status(queue).owner.is_some()), [true, false]);
}

/// For how long a consumer stays live that polls once, and then only sends heartbeats.
fn life_on_heartbeats_ms(storage: Storage, events: &[u64]) -> u64 {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(storage);
    broker.offer(queue, events);
    broker.poll("c", AMPLE);
    let (consumer, polled_ms) = (broker.consumer("c"), broker.now_ms);
    while broker.group.owner(queue) == Ok(Some(consumer)) {
        broker.advance(10_000);
        broker.group.heartbeat(consumer, broker.now_ms).unwrap();
    }
    broker.now_ms - polled_ms
}

#[test]
fn heartbeats_keep_a_consumer_that_got_events_for_one_lease_and_no_other() {
    for storage in BOTH_HOSTS {
        assert_eq!(life_on_heartbeats_ms(storage, &[1]), 660_000);
        assert_eq!(life_on_heartbeats_ms(storage, &[]), 70_000);
    }
}

#[test]
fn heartbeats_keep_only_the_topics_that_were_polled_last_and_bring_nobody_back() {
    let mut broker = Broker::new();
    let [kept] = broker.exclusive(Storage::BuiltIn);
    let [dropped] = broker.topic("dropped", Mode::Exclusive, Storage::BuiltIn);
    broker.poll("c", AMPLE);
    broker.offer(kept, &[1]);
    let topics = broker.group.topic_set(&[broker.group.find_topic("t").unwrap()]).unwrap();
    let request = Request { topics, ..broker.request("c", AMPLE) };
    broker.group.poll(&request, broker.now_ms).unwrap();
    let owned = [40_000, 40_000, 40_000, 60_001].map(|ms| {
        broker.advance(ms);
        broker.group.heartbeat(request.consumer, broker.now_ms).unwrap();
        [kept, dropped].map(|queue| broker.status(queue).owner.is_some())
    });
    assert_eq!(owned, [[true, true], [true, false], [true, false], [false, false]]);
}

/// The attempt that each of these nacks ends.
fn attempts_when_nacked_at<const N: usize>(broker: &mut Broker, positions: [u64; N]) -> [u32; N] {
    positions.map(|position| {
        let got = broker.poll("c", AMPLE).only();
        let outcome = broker.group.nack_partly_read(got.token.unwrap(), position, broker.now_ms);
        assert!(outcome.is_accepted());
        got.attempt
    })
}

#[test]
fn a_nack_is_free_only_while_its_reader_gets_further() {
    let mut broker = Broker::with(|config| config.backoff_ms = 0);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1]);
    assert_eq!(attempts_when_nacked_at(&mut broker, [0, 5, 9, 9, 7, 10, 0]), [1, 2, 2, 2, 3, 4, 4]);
}

#[test]
fn a_free_nack_has_no_backoff_and_each_event_is_read_from_its_start() {
    for ending in ["ack", "seek", "resize"] {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &[1]);
        attempts_when_nacked_at(&mut broker, [9]);
        let got = broker.poll("c", AMPLE).only();
        match ending {
            "ack" => broker.ack(got),
            "seek" => broker.group.seek(queue).unwrap(),
            _ => drop(broker.group.hand_back_resized(got.token.unwrap(), 2, 0).unwrap()),
        }
        if ending != "resize" {
            broker.group.offer(queue, &[weir::Event::new(got.id, 1)], 0).unwrap();
        }
        assert_eq!(attempts_when_nacked_at(&mut broker, [1, 2]), [1, 1], "{ending}");
    }
}
