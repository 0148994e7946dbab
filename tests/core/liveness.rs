//! Rules O8 and Q10: telling a slow consumer from a dead one.

use itertools::Itertools;
use weir::Reason;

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
