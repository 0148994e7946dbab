//! Rule Q9: more order than an owner gives, or none.

use weir::{Ordering, Reason, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

fn broker_with(ordering: Ordering) -> Broker {
    Broker::eager(|config| config.ordering = ordering)
}

/// The order in which five events are settled, when the first is nacked once.
fn settled(ordering: Ordering, storage: Storage) -> Vec<u64> {
    let mut broker = broker_with(ordering);
    let [queue] = broker.exclusive(storage);
    broker.offer(queue, &[1; 5]);
    let mut settled = Vec::new();
    for _ in 0..6 {
        for event in broker.poll("c", AMPLE).events {
            assert!(event.id == 1 || event.attempt == 1, "a later event comes back at no cost");
            match event.token {
                _ if (event.id, event.attempt) == (1, 1) => broker.nack(event),
                Some(token) if !broker.group.ack(token, broker.now_ms).is_accepted() => {}
                Some(_) => settled.push(event.id),
                None => {
                    broker.ack(event);
                    settled.push(event.id);
                }
            }
        }
    }
    settled
}

#[test]
fn strict_settles_in_order_through_a_nack() {
    for storage in BOTH_HOSTS {
        assert_eq!(settled(Ordering::Strict, storage), [1, 2, 3, 4, 5]);
        assert_eq!(settled(Ordering::Owner, storage), [2, 3, 4, 5, 1]);
    }
}

#[test]
fn strict_charges_the_end_of_a_lease_to_the_first_event_only() {
    let mut broker = broker_with(Ordering::Strict);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1; 100]);
    broker.poll("c", AMPLE);
    broker.advance(600_000);
    let again = broker.poll("c", AMPLE).events;
    assert!(again.iter().map(|event| event.attempt).eq([2].into_iter().chain([1; 99])));
}

#[test]
fn with_none_a_backoff_delays_only_its_own_event() {
    const FOUR_HOURS_MS: u64 = 4 * 3_600_000;
    let mut broker =
        Broker::eager(|c| (c.ordering, c.backoff_ms) = (Ordering::None, FOUR_HOURS_MS));
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1; 1_005]);
    broker.poll("c", AMPLE.with_max_events(5)).events.into_iter().for_each(|e| broker.nack(e));
    let flowing = broker.poll_and_ack("c", AMPLE);
    assert!(flowing.ids().into_iter().eq(6..=1_005));
    assert_eq!(flowing.summary.reason, Reason::BackingOff);
    broker.advance(FOUR_HOURS_MS);
    assert_eq!(broker.poll("c", AMPLE).ids(), [1, 2, 3, 4, 5]);
}

#[test]
fn with_none_four_consumers_share_one_region() {
    for storage in BOTH_HOSTS {
        let mut broker = broker_with(Ordering::None);
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 4_000]);
        let mut got = [0; 4];
        for _ in 0..100 {
            let polls =
                ["a", "b", "c", "d"].map(|name| broker.poll(name, AMPLE.with_max_events(10)));
            for (got, polled) in got.iter_mut().zip(polls) {
                *got += polled.events.len();
                polled.events.into_iter().for_each(|event| broker.ack(event));
            }
        }
        assert_eq!(got, [1_000; 4]);
    }
}

#[test]
fn a_consumer_borrows_only_when_dry_and_from_the_most_backlogged() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let mut queues: [_; 3] = broker.exclusive(storage);
        let _ = ["a", "b", "c"].map(|name| broker.poll(name, AMPLE));
        queues.sort_by_key(|&queue| broker.status(queue).owner.unwrap().name);
        for (queue, events) in queues.into_iter().zip([1, 2, 3]) {
            broker.offer(queue, &vec![1; events]);
        }
        broker.group.configure("ordering", Some("none")).unwrap();
        let responses = [(); 3].map(|()| broker.poll_and_ack("a", AMPLE).ids());
        assert_eq!(responses, [vec![1], vec![4, 5, 6], vec![2, 3]]);
    }
}

#[test]
fn with_none_a_failed_event_goes_to_a_busy_peer() {
    let mut broker = broker_with(Ordering::None);
    let mut queues: [_; 2] = broker.exclusive(Storage::BuiltIn);
    let _ = ["a", "b"].map(|name| broker.poll(name, AMPLE));
    queues.sort_by_key(|&queue| broker.status(queue).owner.unwrap().name);
    broker.offer(queues[0], &[1; 2]);
    broker.offer(queues[1], &[1; 2]);
    let first = broker.poll("a", AMPLE.with_max_events(1)).only();
    broker.nack(first);
    assert_eq!(broker.poll("a", AMPLE).ids(), [2]);
    let second = broker.poll("b", AMPLE).events.into_iter().find(|event| event.id == 1).unwrap();

    assert!(!broker.group.ack(first.token.unwrap(), broker.now_ms).is_accepted());
    broker.ack(second);
}
