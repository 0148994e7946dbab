//! Rule Q2: no ack settles an event through a delivery that was given back.

use itertools::{Itertools, iproduct};
use weir::{Group, Mode, Ordering, Outcome, QueueId, Storage, Token};

use crate::broker::{AMPLE, Broker};

type Call = fn(&mut Group, Token, u64) -> Outcome;

const LEASE_MS: u64 = 30_000;
const RESIZE: Call = |group, token, now_ms| group.hand_back_resized(token, 2, now_ms).unwrap();
const GIVE_BACK: [Call; 3] = [Group::hand_back, RESIZE, Group::nack];
const ORDERINGS: [Ordering; 3] = [Ordering::Owner, Ordering::Strict, Ordering::None];

/// A queue of this many events, all delivered to "c".
fn delivered(mode: Mode, ordering: Ordering, events: usize) -> (Broker, QueueId, Vec<Token>) {
    let mut broker = Broker::eager(|c| (c.ordering, c.lease_ms) = (ordering, LEASE_MS));
    let [queue] = broker.topic("t", mode, Storage::BuiltIn);
    broker.offer(queue, &vec![1; events]);
    let tokens = broker.poll("c", AMPLE).events.iter().map(|e| e.token.unwrap()).collect();
    (broker, queue, tokens)
}

#[track_caller]
fn assert_stale(broker: &mut Broker, token: Token) {
    for call in [Group::ack, Group::renew].into_iter().chain(GIVE_BACK) {
        assert_eq!(call(&mut broker.group, token, broker.now_ms), Outcome::Stale);
    }
}

/// Acks them in one batch, and returns the indices of the stale ones.
fn ack_all(broker: &mut Broker, tokens: &[Token]) -> Vec<usize> {
    let mut stale = Vec::new();
    broker.group.ack_all(tokens, broker.now_ms, |index| stale.push(index));
    stale
}

#[test]
fn an_ack_of_the_whole_response_leaves_out_what_was_given_back() {
    let modes = [Mode::Exclusive, Mode::Shared];
    for (give_back, mode, ordering) in iproduct!(GIVE_BACK, modes, ORDERINGS) {
        let (mut broker, queue, tokens) = delivered(mode, ordering, 4);
        assert!(give_back(&mut broker.group, tokens[2], broker.now_ms).is_accepted());
        let back = if ordering == Ordering::Strict { vec![2, 3] } else { vec![2] };
        assert_eq!(ack_all(&mut broker, &tokens), back);
        assert_stale(&mut broker, tokens[2]);
        assert_eq!(broker.group.frontier(queue), Ok(Some(2)));

        let ids = back.iter().map(|&index| index as u64 + 1).collect_vec();
        assert_eq!(broker.poll_and_ack("c", AMPLE).ids(), ids);
        assert_eq!(broker.group.frontier(queue), Ok(Some(4)));
    }
}

#[test]
fn a_token_that_was_given_back_does_not_touch_the_next_delivery() {
    for (give_back, ordering, next) in iproduct!(GIVE_BACK, ORDERINGS, ["c", "peer"]) {
        let (mut broker, _, tokens) = delivered(Mode::Shared, ordering, 1);
        give_back(&mut broker.group, tokens[0], broker.now_ms);
        let again = broker.poll(next, AMPLE).only();
        assert_stale(&mut broker, tokens[0]);
        broker.ack(again);
    }
}

#[test]
fn giving_back_after_the_lease_costs_nothing_and_rules_a_late_ack_out() {
    for give_back in GIVE_BACK {
        let (mut broker, _, tokens) = delivered(Mode::Exclusive, Ordering::Owner, 4);
        broker.advance(LEASE_MS);
        assert_eq!(give_back(&mut broker.group, tokens[2], broker.now_ms), Outcome::Stale);
        assert_eq!(broker.group.renew(tokens[3], broker.now_ms), Outcome::Stale);
        assert_eq!(ack_all(&mut broker, &tokens), [2]);
        let again = broker.poll("c", AMPLE).only();
        assert_eq!((again.id, again.attempt, again.size_bytes), (3, 2, 1));
    }
}

#[test]
fn with_none_an_earlier_delivery_can_be_acked_unless_it_was_given_back() {
    for give_back in GIVE_BACK {
        let (mut broker, _, tokens) = delivered(Mode::Shared, Ordering::None, 2);
        broker.advance(LEASE_MS);
        let again = broker.poll("peer", AMPLE).events;
        assert_eq!(give_back(&mut broker.group, tokens[1], broker.now_ms), Outcome::Stale);
        assert_eq!(ack_all(&mut broker, &tokens), [1]);
        assert_stale(&mut broker, again[0].token.unwrap());
        broker.ack(again[1]);
    }
}

#[test]
fn a_nacked_event_stays_backing_off_or_parked_through_an_ack() {
    for (setting, value, counts) in [("backoff-ms", "1000", (1, 0)), ("max-attempts", "1", (0, 1))]
    {
        let (mut broker, queue, tokens) = delivered(Mode::Exclusive, Ordering::Owner, 1);
        broker.group.configure(setting, Some(value)).unwrap();
        broker.group.nack(tokens[0], broker.now_ms);
        assert_stale(&mut broker, tokens[0]);
        let left = broker.status(queue).counts.unwrap();
        assert_eq!((left.ready, left.parked), counts);
    }
}

#[test]
fn a_late_ack_settles_an_event_that_the_end_of_its_lease_parked() {
    let (mut broker, queue, tokens) = delivered(Mode::Exclusive, Ordering::Owner, 1);
    broker.group.configure("max-attempts", Some("1")).unwrap();
    broker.advance(LEASE_MS);
    assert_eq!(broker.status(queue).counts.unwrap().parked, 1);
    assert!(broker.group.ack(tokens[0], broker.now_ms).is_accepted());
    assert_eq!(broker.group.frontier(queue), Ok(Some(1)));
}

#[test]
fn what_comes_back_with_its_consumer_has_a_stale_token() {
    for (way, ordering) in iproduct!(["leave", "unsubscribe", "release", "death"], ORDERINGS) {
        let (mut broker, _, tokens) = delivered(Mode::Shared, ordering, 2);
        let (consumer, now_ms) = (broker.consumer("c"), broker.now_ms);
        let topic = broker.group.find_topic("t").unwrap();
        match way {
            "leave" => broker.group.leave(consumer, now_ms),
            "unsubscribe" => broker.group.unsubscribe(consumer, topic, now_ms),
            _ => broker.group.release(consumer, way == "death", now_ms),
        }
        .unwrap();
        assert_stale(&mut broker, tokens[0]);
        assert_eq!(broker.poll("peer", AMPLE).ids(), [1, 2]);
        assert_stale(&mut broker, tokens[1]);
    }
}
