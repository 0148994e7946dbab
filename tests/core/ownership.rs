//! The cases of rules O1 to O7.

use itertools::Itertools;
use weir::Storage;

use crate::broker::BOTH_HOSTS;
use crate::node::Node;

fn on_both_hosts(case: impl Fn(Node)) {
    BOTH_HOSTS.into_iter().map(Node::new).for_each(case);
}

fn join_each(node: &mut Node, numbers: impl IntoIterator<Item = usize>, topics: &[&str]) {
    for number in numbers {
        node.join(&format!("c{number}"), topics);
    }
}

#[test]
fn forty_consumers_own_one_of_forty_regions_each() {
    on_both_hosts(|mut node| {
        node.bind("t", 3..=42);
        join_each(&mut node, 0..40, &["t"]);
        assert_eq!(node.totals(), [1; 40]);
        assert_eq!(node.moves(|node| node.leave("c17")), ["c17"]);
        assert_eq!(node.moves(|node| node.join("c17", &["t"])).len(), 1);
        assert_eq!(node.totals(), [1; 40]);
    });
}

#[test]
fn a_second_and_a_third_consumer_move_20_and_13_regions() {
    on_both_hosts(|mut node| {
        node.bind("t", 3..=42);
        node.join("c1", &["t"]);
        assert_eq!(node.moves(|node| node.join("c2", &["t"])).len(), 20);
        assert_eq!(node.moves(|node| node.join("c3", &["t"])).len(), 13);
        assert_eq!(node.group.counters().moves, 33);
    });
}

#[test]
fn a_leave_moves_only_the_leavers_regions() {
    on_both_hosts(|mut node| {
        node.bind("t", 3..=42);
        join_each(&mut node, 1..=4, &["t"]);
        assert_eq!(node.moves(|node| node.leave("c2")), ["c2"; 10]);
        assert_eq!(node.totals(), [13, 13, 14]);
    });
}

#[test]
fn adding_and_removing_three_regions_moves_no_survivor() {
    on_both_hosts(|mut node| {
        node.bind("t", 3..=11);
        join_each(&mut node, 1..=3, &["t"]);
        let before = node.owners();
        assert_eq!(node.moves(|node| (12..=14).for_each(|n| node.bind("t", [n]))), [""; 0]);
        assert_eq!(node.totals(), [4, 4, 4]);
        node.unbind("t", 12..15);
        assert_eq!(node.owners(), before);
    });
}

#[test]
fn spare_consumers_and_spare_regions_go_without() {
    on_both_hosts(|mut node| {
        node.bind("t", 0..3);
        assert!(node.owners().is_empty());
        join_each(&mut node, 0..5, &["t"]);
        assert_eq!(node.totals(), [0, 0, 1, 1, 1]);
        node.unbind("t", 0..3);
        assert_eq!(node.totals(), [0; 5]);
    });
}

#[test]
fn a_balanced_group_moves_nothing_whatever_the_order_of_its_members() {
    on_both_hosts(|mut node| {
        node.bind("t", 0..7);
        join_each(&mut node, 0..3, &["t"]);
        assert_eq!(node.totals(), [2, 2, 3]);
        for members in ["c0", "c1", "c2"].into_iter().permutations(3) {
            assert_eq!(node.moves(|node| node.join_together(&members, &["t"])), [""; 0]);
        }
    });
}

#[test]
fn unequal_subscriptions_end_with_subscribed_owners() {
    // A step that is coprime to 25 visits every consumer, in an order of its own.
    for step in (1..25).filter(|step| step % 5 != 0) {
        on_both_hosts(|mut node| {
            node.bind("two", 0..2);
            node.bind("one", 0..1);
            for number in (0..25).map(|turn| turn * step % 25) {
                let topic = if number < 10 { "two" } else { "one" };
                node.join(&format!("{topic}-{number}"), &[topic]);
            }
            let owners = node.owners();
            assert_eq!(owners.len(), 3);
            assert!(owners.iter().all(|((topic, _), owner)| owner.starts_with(topic)));
            assert!(owners.values().all_unique());
        });
    }
}

#[test]
fn one_region_topics_are_spread_over_consumers() {
    on_both_hosts(|mut node| {
        let topics = ["a", "b", "c", "d"];
        topics.iter().for_each(|topic| node.bind(topic, [0]));
        join_each(&mut node, 0..4, &topics);
        assert_eq!(node.totals(), [1; 4]);
    });
}

#[test]
fn balance_in_one_topic_comes_before_balance_in_total() {
    on_both_hosts(|mut node| {
        let topics = ["small1", "small2", "large"];
        node.bind("small1", [0]);
        node.bind("small2", [0]);
        node.bind("large", 0..2);
        node.join("A", &topics[..2]);
        node.join_together(&["B", "C"], &topics[2..]);
        node.join_together(&["A", "B", "C"], &topics);
        assert_eq!([node.load("A", "small1"), node.load("A", "small2")], [1, 1]);
        assert_eq!([node.load("B", "large"), node.load("C", "large")], [1, 1]);

        node.leave("C");
        assert_eq!(node.totals(), [2, 2]);
        assert_eq!([node.load("A", "large"), node.load("B", "large")], [1, 1]);
    });
}

#[test]
fn a_ninth_consumer_on_two_topics_of_18_costs_4_moves() {
    on_both_hosts(|mut node| {
        node.bind("a", 0..18);
        node.bind("b", 0..18);
        join_each(&mut node, 0..8, &["a", "b"]);
        assert_eq!(node.moves(|node| node.join("c8", &["a", "b"])).len(), 4);
        for name in (0..9).map(|number| format!("c{number}")) {
            assert_eq!([node.load(&name, "a"), node.load(&name, "b")], [2, 2]);
        }
    });
}

#[test]
fn three_nodes_give_twelve_consumers_one_leader_each() {
    for storage in BOTH_HOSTS {
        let mut owners = Vec::new();
        for (local, step) in [1, 5, 11].into_iter().enumerate() {
            let mut node = Node::new(storage);
            node.bind("t", 0..12);
            for (index, queue) in node.group.queues().enumerate().collect_vec() {
                node.group.set_active(queue, index % 3 == local).unwrap();
            }
            node.set_leaders("t", local, &[4, 4, 4]);
            join_each(&mut node, (0..12).map(|turn| turn * step % 12), &["t"]);
            owners.extend(node.owners());
        }
        assert_eq!(owners.len(), 12);
        assert!(owners.iter().map(|(region, _)| region).all_unique());
        assert!(owners.iter().map(|(_, owner)| owner).all_unique());
    }
}

#[test]
fn a_consumer_is_evicted_only_from_the_set_that_it_stopped_polling() {
    let mut node = Node::new(Storage::BuiltIn);
    node.bind("a", [0]);
    node.bind("b", [0]);
    node.join("c", &["a"]);
    node.now_ms = 30_000;
    node.join("c", &["b"]);

    assert_eq!(node.group.next_deadline_ms(), Some(60_001));
    node.group.tick(60_000);
    assert_eq!(node.total("c"), 2);
    node.group.tick(60_001);
    assert_eq!([node.load("c", "a"), node.load("c", "b")], [0, 1]);
}

#[test]
fn time_that_steps_back_evicts_nobody() {
    let mut node = Node::new(Storage::BuiltIn);
    node.bind("t", 0..2);
    node.now_ms = 1_000_000;
    node.join("a", &["t"]);
    node.now_ms = 5;
    node.join("b", &["t"]);
    node.group.tick(1_060_000);
    assert_eq!(node.totals(), [1, 1]);
}

#[test]
fn topic_sets_are_interned() {
    let mut node = Node::new(Storage::BuiltIn);
    node.bind("a", [0]);
    node.bind("b", [0]);
    assert_eq!(node.set(&["a", "b"]), node.set(&["b", "a", "b"]));
    assert_ne!(node.set(&["a", "b"]), node.set(&["a"]));
}

#[test]
fn a_set_outlives_one_of_its_topics() {
    let mut node = Node::new(Storage::BuiltIn);
    node.bind("a", [0]);
    node.bind("b", [0]);
    node.bind("c", [0]);
    let (a, a_and_b, b_and_c) = (node.set(&["a"]), node.set(&["a", "b"]), node.set(&["b", "c"]));
    node.group.remove_topic(node.topic("b")).unwrap();
    node.bind("in b's place", [0]);
    assert_eq!(node.set(&["c"]), b_and_c);

    let consumer = node.group.add_consumer("x").unwrap();
    node.group.join(&[consumer], a_and_b, 0).unwrap();
    assert_eq!(node.group.subscribed(consumer).unwrap().collect_vec(), [node.topic("a")]);
    node.leave("x");
    node.group.release_topic_set(a_and_b).unwrap();
    assert_eq!(node.set(&["a"]), a);
}

#[test]
fn a_node_that_is_left_as_the_only_leader_evens_out_its_totals() {
    let mut node = Node::new(Storage::Host);
    node.bind("a", [0]);
    node.bind("b", [0]);
    node.set_leaders("a", 0, &[1, 1]);
    node.join("x", &["a", "b"]);
    node.join("y", &["a"]);
    // Whichever node the deal gives to x.
    let local = (0..20).find(|&local| {
        node.set_leaders("a", local, &[1; 20][..=local.max(1)]);
        node.totals() == [0, 2]
    });
    node.set_leaders("a", local.unwrap(), &[]);
    assert_eq!(node.totals(), [1, 1]);
}
