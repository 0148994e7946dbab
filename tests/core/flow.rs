//! Rules P7 to P9 and P11: what holds a response back.

use weir::{Candidate, Health, Mode, Reason, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

#[test]
fn a_paused_topic_delivers_nothing_keeps_its_owner_takes_acks_and_is_not_stalled() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|config| config.stall_timeout_ms = 10);
        let [queue] = broker.exclusive(storage);
        let [other] = broker.topic("other", Mode::Shared, storage);
        broker.offer(queue, &[1, 1]);
        let held = broker.poll("c", AMPLE.with_max_events(1)).only();
        let topic = broker.group.find_topic("t").unwrap();
        broker.group.configure_topic(topic, "paused", Some("true")).unwrap();
        broker.offer(other, &[1]);
        assert_eq!(broker.poll_and_ack("c", AMPLE).ids(), [3]);
        assert_eq!(broker.poll("c", AMPLE).summary.reason, Reason::Paused);
        broker.ack(held);

        broker.advance(1_000);
        let status = broker.status(queue);
        assert_eq!((status.health, status.lag), (Health::CatchingUp, Some(1)));
        assert_eq!(&*status.owner.unwrap().name, "c");
        broker.group.configure_topic(topic, "paused", None).unwrap();
        assert_eq!(broker.status(queue).health, Health::CatchingUp);
        broker.advance(11);
        assert_eq!(broker.status(queue).health, Health::Stalled);
        assert_eq!(broker.poll("c", AMPLE).ids(), [2]);
    }
}

#[test]
fn a_consumer_that_never_commits_holds_no_more_than_the_limit_of_each_region() {
    for (storage, mode) in itertools::iproduct!(BOTH_HOSTS, [Mode::Exclusive, Mode::Shared]) {
        let mut broker = Broker::with(|config| config.max_in_flight = Some(3));
        let [first, second] = broker.topic("t", mode, storage);
        broker.offer(first, &[1; 10]);
        let held = broker.poll("c", AMPLE);
        assert_eq!((held.ids(), held.summary.reason), (vec![1, 2, 3], Reason::InFlightLimit));
        broker.offer(second, &[1; 10]);
        assert_eq!(broker.poll("c", AMPLE).ids(), [11, 12, 13]);
        let empty = broker.poll("c", AMPLE).summary;
        assert_eq!((empty.events, empty.reason, empty.wait_ms), (0, Reason::InFlightLimit, 0));
        broker.ack(held.events[0]);
        assert_eq!(broker.poll("c", AMPLE).ids(), [4]);
    }
}

#[test]
fn a_full_queue_is_not_worth_a_wait() {
    let mut broker = Broker::eager(|config| config.queue_capacity = 100);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1; 100]);
    broker.group.set_unoffered(queue, Some(900), broker.now_ms).unwrap();
    let held = broker.poll("c", AMPLE);
    let full = broker.poll("c", AMPLE).summary;
    assert_eq!((full.events, full.reason, full.wait_ms), (0, Reason::InFlight, 0));
    broker.ack(held.events[0]);
    let with_room = broker.poll("c", AMPLE).summary;
    assert_eq!((with_room.reason, with_room.wait_ms), (Reason::NotReady, 100));
}

#[test]
fn a_slow_consumer_gets_no_more_than_it_can_finish_within_its_lease() {
    for storage in BOTH_HOSTS {
        let mut broker =
            Broker::with(|c| (c.lease_ms, c.response_target_ms) = (20_000, Some(1_000)));
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 50]);
        let (began_ms, mut done) = (broker.now_ms, Vec::new());
        while done.len() < 50 {
            for name in ["a", "b"] {
                let polled = broker.poll(name, AMPLE);
                broker.advance(600 * polled.events.len() as u64);
                polled.events.iter().for_each(|&event| broker.ack(event));
                done.extend(polled.events.iter().map(|event| (event.id, event.attempt)));
            }
        }
        assert!(done.into_iter().eq((1..=50).map(|id| (id, 1))));
        assert_eq!(broker.now_ms - began_ms, 30_000);
    }
}

#[test]
fn responses_begin_small_and_follow_the_consumers_speed() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let queues: [_; 2] = broker.exclusive(storage);
        queues.into_iter().for_each(|queue| broker.offer(queue, &[1; 2_000]));
        let sizes = [0, 10, 10, 10, 500, 4_000, 1_000_000].map(|took_ms| {
            broker.advance(took_ms);
            let summary = broker.poll("c", AMPLE).summary;
            assert_eq!(summary.reason, Reason::Paced);
            summary.events
        });
        assert_eq!(sizes, [8, 32, 128, 512, 1_024, 256, 2]);
    }
}

#[test]
fn a_fast_consumer_reaches_the_largest_response_within_ten_polls() {
    let mut broker = Broker::with(|config| config.max_in_flight = None);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.group.offer(queue, &vec![weir::Event::new(1, 10); 200_000], 0).unwrap();
    let largest = (0..10).map(|_| broker.poll("c", AMPLE).summary.events).max();
    assert_eq!(largest, Some(weir::limits::MAX_RESPONSE_EVENTS));
}

#[test]
fn a_pace_that_was_shown_on_small_events_does_not_let_as_many_large_ones_through() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[10_000; 7 + 28]);
    broker.offer(queue, &[1_000_000; 64]);
    let sizes = [(); 3].map(|()| broker.poll_and_ack("c", AMPLE).summary.events);
    assert_eq!(sizes, [7, 28, 2]);
}

/// The target in force, as the size of the responses of a consumer that takes 1 ms for each event.
fn target_ms(broker: &mut Broker, queue: weir::QueueId) -> u32 {
    broker.offer(queue, &[1; 6_000]);
    let sizes = (0..6).map(|_| {
        let polled = broker.poll("c", AMPLE);
        broker.advance(polled.summary.events.into());
        polled.events.iter().for_each(|&event| broker.ack(event));
        polled.summary.events
    });
    sizes.last().unwrap()
}

#[test]
fn the_target_is_a_tenth_of_the_shortest_lease_or_timeout_and_at_most_a_second_unless_given() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::BuiltIn);
    let other = broker.group.add_topic("other", Mode::Shared, Storage::BuiltIn).unwrap();
    assert_eq!(target_ms(&mut broker, queue), 1_000);
    for (topic, name, value, expected) in [
        (None, "consumer-timeout-ms", Some("5s"), 500),
        (None, "lease-ms", Some("4s"), 400),
        (Some(other), "lease-ms", Some("2s"), 200),
        (Some(other), "lease-ms", Some("3s"), 300),
        (Some(other), "lease-ms", None, 400),
        (Some(other), "lease-ms", Some("5"), 1),
        (None, "response-target-ms", Some("700"), 700),
        (None, "response-target-ms", Some("Auto"), 1),
    ] {
        match topic {
            Some(topic) => broker.group.configure_topic(topic, name, value).unwrap(),
            None => broker.group.configure(name, value).unwrap(),
        }
        assert_eq!(target_ms(&mut broker, queue), expected, "{name}={value:?}");
    }
    broker.group.remove_topic(other).unwrap();
    assert_eq!(target_ms(&mut broker, queue), 400);
}

#[test]
fn a_slow_host_ends_its_round_after_an_eighth_of_the_timeout() {
    for (timeout_ms, events) in [(0, 2), (160, 2), (168, 4), (800, 10)] {
        let mut broker = Broker::with(|config| config.response_target_ms = None);
        let queues: [_; 2] = broker.exclusive(Storage::Host);
        queues.into_iter().for_each(|queue| broker.offer(queue, &[1; 20]));
        let request = broker.request("c", AMPLE.with_timeout_ms(timeout_ms));
        let poll = broker.plan(&request);
        while broker.group.next_queue(poll).unwrap().is_some() {
            broker.advance(10);
            broker.group.tick(broker.now_ms);
            let event = Candidate { event_id: 1, size_bytes: 1, failed_attempts: 0 };
            broker.group.admit(poll, &event).unwrap();
        }
        let summary = broker.group.finish_poll(poll).unwrap().summary;
        assert_eq!((summary.events, summary.reason), (events, Reason::Paced), "{timeout_ms}");
    }
}

#[test]
fn an_empty_response_is_held_for_at_most_half_of_the_timeout() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.group.set_unoffered(queue, Some(1), broker.now_ms).unwrap();
    let waits = [u64::MAX, 200, 61, 0]
        .map(|timeout_ms| broker.poll("c", AMPLE.with_timeout_ms(timeout_ms)).summary.wait_ms);
    assert_eq!(waits, [100, 100, 30, 0]);
}
