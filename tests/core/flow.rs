//! Rules P7 to P9: what holds a response back.

use weir::{Health, Mode, Reason};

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
