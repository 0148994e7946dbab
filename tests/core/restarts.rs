//! Rule O10: consumers and hosts that restart, and groups that start.

use itertools::iproduct;
use weir::{MoveCause, Reason, Storage, WaitCause};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};
use crate::node::Node;

const NAMES: [&str; 6] = ["c0", "c1", "c2", "c3", "c4", "c5"];
const TOPICS: [&str; 4] = ["a", "b", "c", "d"];

/// Twelve Regions, in that many topics.
fn twelve_regions(storage: Storage, topics: usize) -> (Node, &'static [&'static str]) {
    let mut node = Node::new(storage);
    TOPICS[..topics].iter().for_each(|topic| node.bind(topic, 0..12 / topics));
    (node, &TOPICS[..topics])
}

#[test]
fn consumers_that_restart_one_after_another_end_with_the_regions_that_they_had() {
    for (storage, topics, wait) in iproduct!(BOTH_HOSTS, [1, 2, 4], ["0", "3s"]) {
        let (mut node, topics) = twelve_regions(storage, topics);
        node.group.configure("rejoin-wait-ms", Some(wait)).unwrap();
        node.join_together(&NAMES, topics);
        let before = node.owners();
        for name in NAMES {
            node.leave(name);
            node.now_ms += 2_000;
            node.join(name, topics);
        }
        assert_eq!(node.owners(), before, "{topics:?}, {wait}");
        assert_eq!(node.group.counters().moves, if wait == "0" { 24 } else { 0 });
    }
}

#[test]
fn regions_go_back_by_name_when_two_restarts_overlap() {
    for topics in [1, 2] {
        let (mut node, topics) = twelve_regions(Storage::Host, topics);
        node.join_together(&NAMES, topics);
        let before = node.owners();
        for (first, second) in [("c0", "c3"), ("c3", "c0")] {
            node.now_ms += 60_000;
            node.join_together(&["c1", "c2", "c4", "c5"], topics);
            node.now_ms += 1;
            node.join(first, topics);
            node.join(second, topics);
            assert_eq!(node.owners(), before, "{topics:?}");
            node.join_together(&NAMES, topics);
        }
    }
}

#[test]
fn regions_go_back_by_name_in_a_cluster() {
    let (mut node, topics) = twelve_regions(Storage::Host, 1);
    node.set_leaders("a", 0, &[12, 12]);
    node.join_together(&NAMES, topics);
    let before = node.owners();
    for name in NAMES {
        node.leave(name);
        node.join(name, topics);
        assert_eq!(node.owners(), before, "{name}");
    }
}

#[test]
fn a_region_waits_for_its_owner_only_so_long() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|config| config.rejoin_wait_ms = 5_000);
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        let request = broker.request("gone", AMPLE);
        broker.group.join(&[request.consumer], request.topics, broker.now_ms).unwrap();
        broker.group.leave(request.consumer, broker.now_ms).unwrap();
        assert!(broker.group.consumer_name(request.consumer).is_err());
        broker.advance(4_999);
        assert_eq!(broker.poll("peer", AMPLE).ids(), []);
        let wait = broker.status(queue).wait.unwrap();
        assert_eq!((wait.cause, wait.left_ms), (WaitCause::Rejoin, Some(1)));
        assert_eq!(
            (&*wait.holder.unwrap().name, broker.group.forget_idle_consumer()),
            ("gone", None)
        );

        broker.advance(1);
        assert_eq!(broker.poll("peer", AMPLE).ids(), [1]);
        assert_eq!(broker.status(queue).last_move, Some(MoveCause::WaitEnded));
        assert_eq!(&*broker.group.forget_idle_consumer().unwrap().name, "gone");
    }
}

#[test]
fn a_host_restores_an_assignment_and_its_later_statement_counts() {
    for (topics, setting) in iproduct!([1, 2], ["backoff-ms", "start-delay-ms", "rejoin-wait-ms"]) {
        let (mut old, names) = twelve_regions(Storage::Host, topics);
        old.join_together(&NAMES, names);
        let (mut node, _) = twelve_regions(Storage::Host, topics);
        node.group.configure(setting, Some("1s")).unwrap();
        for ((topic, region), owner) in old.owners() {
            let queue = node.group.find_queue(node.topic(&topic), &region).unwrap();
            node.group.set_last_owner(queue, "c0", 0).unwrap();
            node.group.set_last_owner(queue, &owner, 0).unwrap();
        }
        NAMES.iter().rev().for_each(|name| node.join(name, names));
        node.group.tick(1_000);
        assert_eq!(node.owners(), old.owners(), "{topics} topics, {setting}");
    }
}

#[test]
fn consumers_that_join_within_the_start_delay_cause_no_move() {
    for storage in BOTH_HOSTS {
        let mut node = Node::new(storage);
        node.group.configure("start-delay-ms", Some("3s")).unwrap();
        node.bind("t", 0..1_000);
        for number in 0..100 {
            node.now_ms = 30 * number;
            node.join(&format!("c{number}"), &["t"]);
        }
        assert_eq!((node.owners().len(), node.group.next_deadline_ms()), (0, Some(3_000)));
        node.group.tick(3_000);
        assert_eq!((node.totals(), node.group.counters().moves), (vec![10; 100], 0));
    }
}

#[test]
fn an_explanation_names_the_holder_and_the_time_left() {
    let mut broker = Broker::with(|config| config.start_delay_ms = 3_000);
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[1]);
    let [old, new] = ["old", "new"].map(|name| broker.consumer(name));
    assert_eq!(broker.poll("old", AMPLE).summary.reason, Reason::Starting);
    let said = broker.group.explain(old, broker.now_ms).unwrap();
    assert!(said.contains("collecting joins (at most 3.0 s more)"), "{said}");

    broker.advance(3_000);
    broker.poll("old", AMPLE).only();
    broker.poll("new", AMPLE);
    broker.advance(50_000);
    broker.group.evict(old, broker.now_ms).unwrap();
    broker.poll("new", AMPLE);
    let said = broker.group.explain(new, broker.now_ms).unwrap();
    assert!(said.contains(r#"(held up by consumer "old", at most 550.0 s more)"#), "{said}");
    assert_eq!(broker.status(queue).last_move, Some(MoveCause::Evicted));
}
