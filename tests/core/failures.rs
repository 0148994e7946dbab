//! Rule F1: nacks with a delay, rejects, and parked events in bulk.

use weir::{Event, Exhausted, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

#[test]
fn a_nack_may_name_a_delay_which_is_rounded_up_to_two_digits() {
    for (delay_ms, wait_ms) in [(1, 1), (99, 99), (250, 250), (5_000, 5_000), (1_201, 1_300)] {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &[10]);
        let token = broker.poll("c", AMPLE).only().token.unwrap();
        assert!(broker.group.nack_with_delay(token, delay_ms, 0).is_accepted());
        broker.advance(wait_ms - 1);
        assert_eq!(broker.poll("c", AMPLE).ids(), []);
        broker.advance(1);
        let again = broker.poll("c", AMPLE).only();
        assert_eq!(again.attempt, 2);
        assert!(broker.group.nack_with_delay(again.token.unwrap(), u64::MAX, 0).is_accepted());
    }
}

#[test]
fn a_retry_ends_a_backoff_and_keeps_the_count_of_attempts() {
    for keys in [None, Some([7])] {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        match keys {
            Some(keys) => broker.group.offer_keyed(queue, &[Event::new(1, 10)], &keys, 0).unwrap(),
            None => broker.offer(queue, &[10]),
        }
        let event = broker.poll("c", AMPLE).only();
        assert!(broker.group.retry(queue, 1, 0).is_err());
        broker.nack(event);
        assert_eq!(broker.poll("c", AMPLE).ids(), []);
        broker.group.retry(queue, 1, 0).unwrap();
        assert_eq!(broker.next_woken().as_deref(), Some("c"));
        assert_eq!(broker.poll("c", AMPLE).only().attempt, 2);
    }
}

#[test]
fn a_rejected_event_is_parked_or_discarded_at_once() {
    for (exhausted, expected) in [(Exhausted::Park, (1, 0)), (Exhausted::Discard, (0, 1))] {
        let mut broker = Broker::with(|config| config.exhausted = exhausted);
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &[10]);
        let token = broker.poll("c", AMPLE).only().token.unwrap();
        assert!(broker.group.reject(token, 0).is_accepted());
        assert!(!broker.group.ack(token, 0).is_accepted());
        let counts = broker.status(queue).counts.unwrap();
        assert_eq!((counts.parked, counts.discarded), expected);
    }
}

#[test]
fn parked_events_are_retried_and_discarded_in_bulk() {
    let mut broker = Broker::eager(|config| config.max_attempts = Some(1));
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[10; 200]);
    broker.poll("c", AMPLE).events.into_iter().for_each(|event| broker.nack(event));
    assert_eq!(broker.group.retry_all(queue, 0), Ok(200));
    assert_eq!(broker.status(queue).failing, None);
    let again = broker.poll("c", AMPLE);
    assert!(again.ids().into_iter().eq(1..=200));
    again.events.into_iter().for_each(|event| broker.nack(event));
    assert_eq!(broker.group.discard_all(queue, 0), Ok(200));
    assert_eq!(broker.group.frontier(queue), Ok(Some(200)));
    assert_eq!(broker.group.retry_all(queue, 0), Ok(0));
}

#[test]
fn events_with_only_one_attempt_still_travel_together() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|config| config.max_attempts = Some(1));
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[10; 5]);
        assert_eq!(broker.poll("c", AMPLE).ids(), [1, 2, 3, 4, 5]);
    }
}
