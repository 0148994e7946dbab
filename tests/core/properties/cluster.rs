//! Rule O7: nodes that decide alone are balanced together, and what that costs in moves.

use fastrand::Rng;
use itertools::Itertools;
use proptest::prelude::*;
use weir::Storage;

use super::for_all;
use super::history::{CONSUMERS, Loads, TOPICS};
use crate::balance;
use crate::node::{Node, Owners, moved};

/// For each topic, how many Regions each node leads.
fn cluster(leaders: &[Vec<usize>]) -> Vec<Node> {
    let node = |local: usize| {
        let mut node = Node::new(Storage::Host);
        // Each node hears of the topics in an order of its own.
        for turn in 0..leaders.len() {
            let topic = (turn + local) % leaders.len();
            let first: usize = leaders[topic][..local].iter().sum();
            node.bind(TOPICS[topic], first..first + leaders[topic][local]);
            node.set_leaders(TOPICS[topic], local, &leaders[topic]);
        }
        node
    };
    (0..leaders[0].len()).map(node).collect()
}

fn owners(nodes: &[Node]) -> Owners {
    nodes.iter().flat_map(Node::owners).collect()
}

#[test]
fn a_topic_of_each_node_alone_does_not_shift_the_deal() {
    let mut nodes = cluster(&[vec![1, 1, 1]]);
    for (number, node) in nodes.iter_mut().enumerate() {
        // Its name sorts first, and its size differs from node to node.
        node.bind("!local", 100..100 + 2 * number);
        CONSUMERS[..3].iter().for_each(|name| node.join(name, &["!local", TOPICS[0]]));
        let loads = CONSUMERS[..3].iter().map(|name| node.load(name, "!local"));
        assert_eq!(loads.sorted().collect_vec(), [[0, 0, 0], [0, 1, 1], [1, 1, 2]][number]);
    }
    for name in &CONSUMERS[..3] {
        assert_eq!(nodes.iter().map(|node| node.load(name, TOPICS[0])).sum::<usize>(), 1);
    }
}

#[test]
fn the_cluster_is_balanced_whatever_order_each_node_sees() {
    let leaders = (2..5_usize)
        .prop_flat_map(|nodes| prop::collection::vec(prop::collection::vec(0..5_usize, nodes), 4));
    let subscriptions = prop::collection::vec(prop::sample::subsequence(&TOPICS[..], 0..=4), 5);
    for_all(
        200,
        (leaders, subscriptions, any::<(bool, u64)>()),
        |(leaders, mut sets, (equal, seed))| {
            if equal {
                sets.fill(TOPICS.to_vec());
            }
            let (mut nodes, mut rng) = (cluster(&leaders), Rng::with_seed(seed));
            let mut joining = CONSUMERS.iter().zip(&sets).collect_vec();
            for node in &mut nodes {
                rng.shuffle(&mut joining);
                joining.iter().for_each(|(name, topics)| node.join(name, topics));
            }
            let loads: Loads = TOPICS.map(|topic| {
                let load = |name| nodes.iter().map(|node| node.load(name, topic) as u32).sum();
                std::array::from_fn(|c| sets[c].contains(&topic).then(|| load(CONSUMERS[c])))
            });
            for (row, led) in loads.iter().zip(&leaders).filter(|(row, _)| **row != [None; 5]) {
                assert_eq!(row.iter().flatten().sum::<u32>() as usize, led.iter().sum::<usize>());
            }
            assert!(if equal { balance::is_balanced(&loads) } else { balance::is_level(&loads) });
        },
    );
}

/// Regions that change hands over 200 joins and leaves of random names, which keep the group
/// within two of `usual` consumers. With one node it is the fewest that any scheme can move.
fn moves(led_by_each: &[usize], usual: usize) -> usize {
    let (mut nodes, mut rng) = (cluster(&[led_by_each.to_vec()]), Rng::with_seed(1));
    let (mut live, mut moves) = (Vec::new(), 0);
    for change in 0..usual + 200 {
        let before = owners(&nodes);
        if change < usual || live.len() == usual - 2 || (live.len() < usual + 2 && rng.bool()) {
            live.push(format!("{:08x}", rng.u32(..)));
            nodes.iter_mut().for_each(|node| node.join(&live[live.len() - 1], &TOPICS[..1]));
        } else {
            let leaver = live.swap_remove(rng.usize(..live.len()));
            nodes.iter_mut().for_each(|node| node.leave(&leaver));
        }
        moves += if change < usual { 0 } else { moved(&before, &owners(&nodes)).len() };
    }
    moves
}

#[test]
fn quotas_cost_a_bounded_multiple_of_the_fewest_moves() {
    for (nodes, regions, consumers) in
        [(3, 12, 4), (3, 12, 12), (3, 60, 10), (3, 39, 39), (5, 100, 20)]
    {
        let quotas = moves(&vec![regions / nodes; nodes], consumers);
        let fewest = moves(&[regions], consumers);
        println!(
            "{nodes} nodes, {regions} Regions, {consumers} consumers: {quotas} moves, fewest {fewest}"
        );
        assert!(quotas <= 3 * fewest);
    }
}

/// The mean and the worst moves at a join of one of 20 names, and the fewest that would do.
fn moves_at_a_join(topics: usize, led_by_each: usize, consumers: usize) -> [usize; 3] {
    let names = (0..topics).map(|topic| format!("topic-{topic}")).collect_vec();
    let names = names.iter().map(String::as_str).collect_vec();
    let members = (0..consumers).map(|number| format!("consumer-{number}")).collect_vec();
    let node = |local: usize| {
        let mut node = Node::new(Storage::Host);
        for topic in &names {
            node.bind(topic, local * led_by_each..(local + 1) * led_by_each);
            node.set_leaders(topic, local, &[led_by_each; 3]);
        }
        node.join_together(&members.iter().map(String::as_str).collect_vec(), &names);
        node
    };
    let mut nodes = (0..3).map(node).collect_vec();
    let moves = (0..20).map(|number| {
        let (before, name) = (owners(&nodes), format!("consumer-{}", consumers + number));
        nodes.iter_mut().for_each(|node| node.join(&name, &names));
        let after = owners(&nodes);
        assert!(
            balance::spread(
                after
                    .values()
                    .counts()
                    .into_values()
                    .collect_vec()
                    .iter()
                    .map(|&total| total as u32)
            ) <= 1
        );
        nodes.iter_mut().for_each(|node| node.leave(&name));
        moved(&before, &after).len().max(moved(&after, &owners(&nodes)).len())
    });
    let moves = moves.collect_vec();
    let fewest = 3 * topics * led_by_each / (consumers + 1);
    [moves.iter().sum::<usize>() / moves.len(), *moves.iter().max().unwrap(), fewest]
}

#[test]
fn a_join_or_leave_moves_little_however_many_topics_there_are() {
    for (topics, led_by_each, consumers) in [(100, 3, 40), (100, 3, 10), (300, 1, 20), (10, 30, 40)]
    {
        let [mean, worst, fewest] = moves_at_a_join(topics, led_by_each, consumers);
        println!(
            "{topics} topics of 3 x {led_by_each}, {consumers} consumers: mean {mean}, worst {worst}, fewest {fewest}"
        );
        assert!(mean <= 3 * fewest && (topics < 100 || worst <= 3 * fewest));
    }
}
