//! Rules P7 to P9: what holds a response back.

use weir::{Health, Mode, Reason, Storage};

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
        assert_eq!(
            (empty.events, empty.reason, empty.more_soon),
            (0, Reason::InFlightLimit, false)
        );
        broker.ack(held.events[0]);
        assert_eq!(broker.poll("c", AMPLE).ids(), [4]);
    }
}

#[test]
fn a_full_queue_does_not_promise_more_soon() {
    let mut broker = Broker::with(|config| config.queue_capacity = 100);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1; 100]);
    broker.group.set_unoffered(queue, Some(900), broker.now_ms).unwrap();
    let held = broker.poll("c", AMPLE);
    let full = broker.poll("c", AMPLE).summary;
    assert_eq!((full.events, full.reason, full.more_soon), (0, Reason::InFlight, false));
    broker.ack(held.events[0]);
    let with_room = broker.poll("c", AMPLE).summary;
    assert_eq!((with_room.reason, with_room.more_soon), (Reason::NotReady, true));
}
