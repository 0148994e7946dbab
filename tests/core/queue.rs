//! The cases of rules Q1 to Q7.

use itertools::{Itertools, iproduct};
use weir::{Exhausted, Mode, Notice, Outcome, QueueId, Reason, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

const LEASE_MS: u64 = 600_000;

/// A built-in queue that holds this many events.
fn filled(mut broker: Broker, events: usize) -> (Broker, QueueId) {
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &vec![1; events]);
    (broker, queue)
}

#[test]
fn hand_backs_use_no_attempts() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|config| config.max_attempts = Some(3));
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        for poll in 1..=6 {
            let event = broker.poll("c", AMPLE).only();
            assert_eq!((event.id, event.attempt), (1, 1));
            if poll < 6 { broker.hand_back(event) } else { broker.ack(event) }
        }
        assert_eq!(broker.status(queue).lag, Some(0));
    }
}

#[test]
fn a_late_ack_counts_if_nobody_has_polled() {
    let (mut broker, queue) = filled(Broker::new(), 1);
    let token = broker.poll("old", AMPLE).only().token.unwrap();
    let late_ms = broker.now_ms + LEASE_MS + 1;
    assert_eq!(broker.group.ack(token, late_ms), Outcome::Accepted { queue, event_id: 1 });
    assert_eq!(broker.group.ack(token, late_ms), Outcome::Stale);
    assert_eq!(broker.status(queue).counts.unwrap().acked, 1);
}

#[test]
fn a_batch_of_acks_settles_only_the_events_that_it_names() {
    for (named, unsettled) in [([1, 1], [1, 3]), ([1, 0], [3, 4]), ([0, 2], [2, 4])] {
        let (mut broker, _) = filled(Broker::eager(|_| {}), 4);
        let events = broker.poll("c", AMPLE).events;
        let tokens = named.map(|index| events[index].token.unwrap());
        let accepted = broker.group.ack_all(&tokens, broker.now_ms, |_| {});
        assert_eq!(accepted, named.iter().unique().count());
        broker.advance(LEASE_MS);
        assert_eq!(broker.poll("c", AMPLE).ids()[..2], unsettled);
    }
}

#[test]
fn a_newer_delivery_makes_a_token_stale() {
    let (mut broker, queue) = filled(Broker::new(), 1);
    let old = broker.poll("old", AMPLE).only().token.unwrap();
    broker.advance(LEASE_MS);
    let new = broker.poll("new", AMPLE).only();
    assert_eq!(new.attempt, 2);

    let (group, now_ms) = (&mut broker.group, broker.now_ms);
    let outcomes = [
        group.ack(old, now_ms),
        group.nack(old, now_ms),
        group.hand_back(old, now_ms),
        group.renew(old, now_ms),
    ];
    assert_eq!(outcomes.map(Outcome::is_accepted), [false; 4]);
    assert_eq!(broker.status(queue).in_flight, 1);
    broker.ack(new);
}

#[test]
fn a_poison_event_takes_no_neighbour_with_it() {
    let setups = [
        (Storage::BuiltIn, Exhausted::Park),
        (Storage::BuiltIn, Exhausted::Discard),
        (Storage::Host, Exhausted::Discard),
    ];
    for (mode, (storage, exhausted)) in iproduct!([Mode::Exclusive, Mode::Shared], setups) {
        let mut broker = Broker::eager(|config| {
            (config.max_attempts, config.exhausted) = (Some(5), exhausted);
        });
        let [queue] = broker.topic("t", mode, storage);
        broker.offer(queue, &[1; 10]);
        let (mut acked, mut deaths) = (Vec::new(), 0);
        for _ in 0..30 {
            let polled = broker.poll(&format!("c{deaths}"), AMPLE);
            if polled.ids().contains(&3) {
                deaths += 1;
                broker.advance(LEASE_MS);
            } else {
                acked.extend(polled.ids());
                polled.events.into_iter().for_each(|event| broker.ack(event));
            }
        }
        assert_eq!((acked, deaths), (vec![1, 2, 4, 5, 6, 7, 8, 9, 10], 5));
        let given_up = broker.notices().into_iter().filter_map(|notice| match notice {
            Notice::Parked { event_id, attempts, .. } => {
                Some((Exhausted::Park, event_id, attempts))
            }
            Notice::Discarded { event_id, attempts, .. } => {
                Some((Exhausted::Discard, event_id, attempts))
            }
            _ => None,
        });
        assert_eq!(given_up.collect_vec(), [(exhausted, 3, 5)]);
        assert_eq!(broker.status(queue).lag, Some((exhausted == Exhausted::Park).into()));
    }
}

#[test]
fn a_parked_event_holds_the_frontier_until_it_is_discarded() {
    let (mut broker, queue) = filled(Broker::with(|config| config.max_attempts = Some(1)), 2);
    let first = broker.poll("c", AMPLE.with_max_events(1)).only();
    broker.nack(first);
    assert_eq!(broker.poll_and_ack("c", AMPLE).ids(), [2]);
    assert_eq!(broker.poll("c", AMPLE).summary.reason, Reason::Parked);

    assert_eq!(broker.status(queue).failing.map(|event| event.attempts), Some(1));
    broker.group.retry(queue, 1, 0).unwrap();
    assert_eq!(broker.status(queue).failing, None);
    let again = broker.poll("c", AMPLE).only();
    assert_eq!((again.id, again.attempt), (1, 1));
    broker.nack(again);
    assert_eq!(broker.group.frontier(queue), Ok(None));
    broker.group.discard(queue, 1, 0).unwrap();
    assert_eq!(broker.group.frontier(queue), Ok(Some(2)));
}

#[test]
fn a_new_owner_waits_for_the_old_owners_events() {
    for (storage, acks) in iproduct!(BOTH_HOSTS, [true, false]) {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1, 1]);
        let held = broker.poll("A", AMPLE.with_max_events(1)).only();
        broker.advance(LEASE_MS - 1);

        let waiting = broker.poll("B", AMPLE);
        assert_eq!((waiting.ids(), waiting.summary.reason), (vec![], Reason::Handover));
        if acks {
            broker.ack(held);
            assert_eq!(broker.poll("B", AMPLE).ids(), [2]);
        } else {
            broker.advance(1);
            assert_eq!(broker.poll("B", AMPLE).ids(), [1, 2]);
        }
    }
}

#[test]
fn a_consumer_that_leaves_hands_its_events_back_for_free() {
    let (mut broker, _) = filled(Broker::new(), 1);
    broker.poll("A", AMPLE);
    let leaver = broker.consumer("A");
    broker.group.leave(leaver, broker.now_ms).unwrap();
    assert_eq!(broker.poll("B", AMPLE).only().attempt, 1);
}

#[test]
fn a_renewal_brings_no_acked_event_back() {
    let (mut broker, queue) = filled(Broker::eager(|config| config.lease_ms = 30_000), 10);
    let events = broker.poll("c", AMPLE).events;
    broker.advance(10_000);
    assert!(broker.group.renew(events[4].token.unwrap(), broker.now_ms).is_accepted());
    broker.advance(10_000);
    events.into_iter().for_each(|event| broker.ack(event));
    broker.advance(80_000);
    assert_eq!((broker.poll("c", AMPLE).ids(), broker.status(queue).lag), (vec![], Some(0)));
}

#[test]
fn the_frontier_waits_for_every_earlier_event() {
    let (mut broker, queue) = filled(Broker::eager(|_| {}), 10);
    let events = broker.poll("c", AMPLE).events;
    for &event in events.iter().rev() {
        assert_eq!(broker.group.frontier(queue), Ok(None));
        broker.ack(event);
    }
    assert_eq!(broker.group.frontier(queue), Ok(Some(10)));
}

#[test]
fn a_seek_or_lost_leadership_empties_the_queue() {
    for seek in [true, false] {
        let (mut broker, queue) = filled(Broker::new(), 3);
        let token = broker.poll("c", AMPLE.with_max_events(1)).only().token.unwrap();
        if seek { broker.group.seek(queue) } else { broker.group.set_active(queue, false) }
            .unwrap();
        assert_eq!(broker.group.ack(token, 0), Outcome::Stale);
        let status = broker.status(queue);
        assert_eq!((status.lag, status.counts.unwrap().discarded), (Some(0), 3));
    }
}

#[test]
fn a_seed_makes_tokens_repeatable_and_without_one_they_differ() {
    let token_of = |group: weir::Result<weir::Group>| {
        let mut broker = Broker::new();
        broker.group = group.unwrap();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &[1]);
        broker.poll("c", AMPLE).only().token.unwrap()
    };
    let [first, again, other] =
        [7, 7, 8].map(|seed| token_of(weir::Group::with_seed(weir::Config::default(), seed)));
    assert_eq!((first == again, first == other), (true, false));
    let [one, another] = [(); 2].map(|()| token_of(weir::Group::new(weir::Config::default())));
    assert_ne!(one, another);
}

#[test]
fn a_continuation_goes_behind_what_was_delivered_and_before_the_rest() {
    for backlog in [1, 2, 63, 64, 65, 130] {
        let mut broker = Broker::eager(|_| {});
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &vec![1; backlog]);
        let first = broker.poll("c", AMPLE.with_max_events(1)).only();
        for id in [1_001, 1_000] {
            broker.group.offer_next(queue, weir::Event::new(id, 1), broker.now_ms).unwrap();
        }
        broker.nack(first);
        let order: Vec<u64> = [1, 1_000, 1_001].into_iter().chain(2..=backlog as u64).collect();
        assert_eq!(broker.poll_and_ack("c", AMPLE).ids(), order);
        assert_eq!(broker.group.frontier(queue).unwrap(), order.last().copied());
    }
}
