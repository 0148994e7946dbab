//! Rules Q5 and K3 for a client that commits by the clock: when its old owner is done with a Region.

use itertools::iproduct;
use weir::{Event, Mode, QueueId, Reason, Request, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker, Got};

/// `old` has taken the first of a Region's two events.
fn first_taken(storage: Storage) -> (Broker, QueueId, Got) {
    let mut broker = Broker::with(|config| config.lease_ms = 50_000);
    let [queue] = broker.exclusive(storage);
    broker.offer(queue, &[1; 2]);
    let first = broker.poll("old", AMPLE.with_max_events(1)).only();
    (broker, queue, first)
}

fn move_to(broker: &mut Broker, queue: QueueId, name: &str) {
    broker.poll(name, AMPLE.with_hard_limit(0));
    broker.group.set_last_owner(queue, name, broker.now_ms).unwrap();
    assert_eq!(broker.status(queue).owner.unwrap().id, broker.consumer(name));
}

#[track_caller]
fn assert_waits_for_old(broker: &mut Broker, queue: QueueId, left_ms: u64) {
    assert_eq!(broker.poll("new", AMPLE).summary.reason, Reason::Handover);
    let wait = broker.status(queue).wait.unwrap();
    assert_eq!((&*wait.holder.unwrap().name, wait.left_ms), ("old", Some(left_ms)));
}

#[test]
fn a_region_waits_for_an_old_owner_that_has_committed_and_may_still_be_working() {
    let endings = ["poll", "evict", "leave", "unsubscribe", "lease"];
    for (storage, ending) in iproduct!(BOTH_HOSTS, endings) {
        let (mut broker, queue, first) = first_taken(storage);
        broker.ack(first);
        broker.advance(10_000);
        move_to(&mut broker, queue, "new");
        broker.advance(39_999);
        assert_waits_for_old(&mut broker, queue, 1);

        let (old, topic) = (broker.consumer("old"), broker.group.find_topic("t").unwrap());
        match ending {
            "poll" => assert_eq!(broker.poll("old", AMPLE).ids(), []),
            "evict" => broker.group.evict(old, broker.now_ms).unwrap(),
            "leave" => broker.group.leave(old, broker.now_ms).unwrap(),
            "unsubscribe" => broker.group.unsubscribe(old, topic, broker.now_ms).unwrap(),
            _ => broker.advance(1),
        }
        assert_eq!(broker.poll("new", AMPLE).ids(), [2], "{ending}");
    }
}

#[test]
fn a_user_can_shorten_that_wait() {
    for storage in BOTH_HOSTS {
        let (mut broker, queue, first) = first_taken(storage);
        broker.group.configure("handover-grace-ms", Some("3s")).unwrap();
        broker.ack(first);
        move_to(&mut broker, queue, "new");
        assert_waits_for_old(&mut broker, queue, 3_000);
        broker.advance(3_000);
        assert_eq!(broker.poll("new", AMPLE).ids(), [2]);
    }
}

#[test]
fn a_renewed_lease_lengthens_that_wait() {
    let (mut broker, queue, first) = first_taken(Storage::BuiltIn);
    move_to(&mut broker, queue, "new");
    broker.advance(40_000);
    assert!(broker.group.renew(first.token.unwrap(), broker.now_ms).is_accepted());
    broker.ack(first);
    broker.advance(15_000);
    assert_waits_for_old(&mut broker, queue, 35_000);
}

#[test]
fn nobody_waits_for_an_owner_who_never_read_the_region() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(storage);
        // Both poll before `old` takes its event, and never again until the end.
        ["old", "between", "new"].iter().for_each(|name| _ = broker.poll(name, AMPLE));
        broker.offer(queue, &[1; 2]);
        broker.poll_and_ack("old", AMPLE.with_max_events(1)).only();
        broker.group.set_last_owner(queue, "between", broker.now_ms).unwrap();
        broker.poll("old", AMPLE);
        broker.group.set_last_owner(queue, "new", broker.now_ms).unwrap();
        assert_eq!(broker.poll("new", AMPLE).ids(), [2]);
    }
}

#[test]
fn nor_for_one_who_read_it_before_a_change_of_leader() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|config| config.lease_ms = 50_000);
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        broker.poll_and_ack("old", AMPLE).only();
        broker.group.set_active(queue, false).unwrap();
        broker.group.set_active(queue, true).unwrap();

        move_to(&mut broker, queue, "new");
        broker.offer(queue, &[1]);
        assert_eq!(broker.poll("new", AMPLE).ids(), [2]);
    }
}

#[test]
fn a_poll_of_a_wider_set_still_counts_once_its_other_topic_has_gone() {
    for is_removed in [false, true] {
        let mut broker = Broker::with(|config| {
            (config.lease_ms, config.consumer_timeout_ms) = (50_000, 10_000);
        });
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &[1]);
        broker.poll_and_ack("old", AMPLE).only();
        let Request { consumer: old, topics: narrow, .. } = broker.request("old", AMPLE);
        let other = broker.group.add_topic("u", Mode::Exclusive, Storage::BuiltIn).unwrap();
        broker.poll("old", AMPLE);
        match is_removed {
            true => broker.group.remove_topic(other).unwrap(),
            false => broker.group.unsubscribe(old, other, broker.now_ms).unwrap(),
        }
        broker.advance(6_000);
        broker.group.join(&[old], narrow, broker.now_ms).unwrap();
        broker.advance(6_000);

        move_to(&mut broker, queue, "new");
        broker.offer(queue, &[1]);
        assert_eq!(broker.poll("new", AMPLE).ids(), [2]);
    }
}

#[test]
fn a_region_that_moves_on_still_waits_for_the_one_who_read_it() {
    for storage in BOTH_HOSTS {
        let (mut broker, queue, first) = first_taken(storage);
        broker.ack(first);
        move_to(&mut broker, queue, "between");
        move_to(&mut broker, queue, "new");
        assert_waits_for_old(&mut broker, queue, 50_000);
    }
}

#[test]
fn a_borrowed_key_neither_begins_nor_ends_that_wait() {
    for old_polls_again in [false, true] {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        broker.offer(queue, &[1]);
        broker.poll_and_ack("old", AMPLE).only();
        if old_polls_again {
            broker.poll("old", AMPLE);
        }
        broker.group.offer_keyed(queue, &[Event::new(9, 1)], &[7], broker.now_ms).unwrap();
        broker.advance(200);
        broker.poll_and_ack("new", AMPLE).only();
        move_to(&mut broker, queue, "new");
        broker.offer(queue, &[1]);
        assert_eq!(broker.poll("new", AMPLE).events.len(), usize::from(old_polls_again));
    }
}

#[test]
fn a_consumer_that_is_done_at_its_poll_hands_a_region_over_with_no_commit() {
    for storage in BOTH_HOSTS {
        let (mut broker, queue, _) = first_taken(storage);
        move_to(&mut broker, queue, "new");
        broker.poll("old", AMPLE);
        assert_waits_for_old(&mut broker, queue, 50_000);
        let old = broker.consumer("old");
        broker.group.set_done_at_poll(old, true).unwrap();
        assert_eq!(broker.poll("new", AMPLE).ids(), [2]);
    }
}

#[test]
fn a_poll_of_another_topic_frees_no_region_and_no_key() {
    for (has_key, commits) in iproduct!([false, true], [false, true]) {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::BuiltIn);
        let other = broker.group.add_topic("other", Mode::Exclusive, Storage::BuiltIn).unwrap();
        let events = [Event::new(1, 1), Event::new(2, 1)];
        match has_key {
            true => broker.group.offer_keyed(queue, &events, &[7; 2], broker.now_ms).unwrap(),
            false => broker.group.offer(queue, &events, broker.now_ms).unwrap(),
        }
        let first = broker.poll("old", AMPLE.with_max_events(1)).only();
        let (consumer, topics) =
            (broker.consumer("old"), broker.group.topic_set(&[other]).unwrap());
        broker.group.set_done_at_poll(consumer, true).unwrap();
        if commits {
            broker.ack(first);
        }
        let poll_other = |broker: &mut Broker| {
            broker.group.poll(&Request { consumer, topics, budget: AMPLE }, broker.now_ms).unwrap();
        };
        poll_other(&mut broker);
        move_to(&mut broker, queue, "new");
        broker.advance(59_000);
        poll_other(&mut broker);
        assert_eq!(broker.poll("new", AMPLE).ids(), [], "{has_key} {commits}");
        broker.advance(1_001);
        assert_eq!(broker.poll("new", AMPLE).ids(), [2], "it has timed out for this topic");
    }
}
