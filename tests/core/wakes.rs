//! The cases of rule P10.

use weir::{Mode, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

fn woken(broker: &mut Broker) -> Vec<String> {
    std::iter::from_fn(|| broker.next_woken()).collect()
}

#[test]
fn one_event_in_a_shared_topic_wakes_one_of_ten_thousand() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.topic("t", Mode::Shared, storage);
        (0..10_000).for_each(|number| _ = broker.poll(&format!("c{number}"), AMPLE));
        assert!(woken(&mut broker).is_empty());
        broker.offer(queue, &[1]);
        let named = woken(&mut broker);
        assert_eq!(named.len(), 1);
        assert_eq!(broker.poll(&named[0], AMPLE).ids(), [1]);
        assert!(woken(&mut broker).is_empty());
        broker.offer(queue, &[1; 3]);
        assert_eq!(woken(&mut broker).len(), 3);
    }
}

#[test]
fn one_that_does_not_come_gives_way_to_another() {
    let mut broker = Broker::new();
    let [queue] = broker.topic("t", Mode::Shared, Storage::BuiltIn);
    broker.poll("early", AMPLE);
    broker.poll("late", AMPLE);
    assert!(woken(&mut broker).is_empty());
    broker.poll("late", AMPLE);
    broker.offer(queue, &[1]);
    assert_eq!(woken(&mut broker), ["late"]);
    assert_eq!(broker.group.next_deadline_ms(), Some(broker.now_ms + 100));
    broker.advance(99);
    assert!(woken(&mut broker).is_empty());
    broker.advance(1);
    assert_eq!(woken(&mut broker), ["early"]);
}

#[test]
fn an_owner_is_woken_when_a_handover_or_a_pause_ends() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::eager(|_| {});
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1; 3]);
        let held = broker.poll("old", AMPLE.with_max_events(1)).only();
        broker.poll("new", AMPLE);
        broker.group.set_last_owner(queue, "new", broker.now_ms).unwrap();
        assert!(woken(&mut broker).is_empty());
        broker.ack(held);
        assert_eq!(woken(&mut broker), ["new"]);

        broker.group.configure("paused", Some("true")).unwrap();
        assert_eq!(broker.poll("new", AMPLE).ids(), []);
        assert!(woken(&mut broker).is_empty());
        broker.group.configure("paused", None).unwrap();
        assert_eq!(woken(&mut broker), ["new"]);
    }
}
