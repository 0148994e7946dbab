//! Balance, fewest moves and determinism on one node.

use std::cell::Cell;

use fastrand::Rng;
use weir::Storage;

use super::for_all;
use super::history::{CONSUMERS, Change, Replay, fewest_moves, histories};
use crate::balance;
use crate::node::{Node, moved};

/// Surviving assignments that a history gave up, and the fewest that each change allowed.
fn moves_and_fewest(history: &[Change]) -> (u32, u32) {
    let (mut replay, mut moves, mut fewest) = (Replay::new(false), 0, 0);
    for change in history {
        let before = replay.node.owners();
        replay.apply(change);
        let after = replay.node.owners();
        let stays = |owner: &str| replay.node.group.find_consumer(owner).is_ok();
        let made = moved(&before, &after).into_iter().filter(|owner| stays(owner)).count();
        moves += made as u32;
        fewest += fewest_moves(&replay.loads(&before), &replay.loads(&after));
    }
    (moves, fewest)
}

#[test]
fn every_change_leaves_the_group_balanced() {
    for equal in [true, false] {
        for_all(100, histories(4, equal), |history| {
            let mut replay = Replay::new(false);
            for change in &history {
                replay.apply(change);
                let loads = replay.loads(&replay.node.owners());
                assert!(balance::is_balanced(&loads), "{loads:?}");
                let totals = replay.node.totals().into_iter().map(|total| total as u32);
                assert!(!equal || balance::spread(totals) <= 1, "{loads:?}");
            }
        });
    }
}

#[test]
fn one_topic_takes_the_fewest_moves_possible() {
    for_all(100, histories(1, true), |history| {
        let (moves, fewest) = moves_and_fewest(&history);
        assert_eq!(moves, fewest);
    });
}

#[test]
fn several_topics_take_close_to_the_fewest_moves() {
    for equal in [true, false] {
        let sums = Cell::new((0, 0));
        for_all(60, histories(4, equal), |history| {
            let (moves, fewest) = moves_and_fewest(&history);
            sums.set((sums.get().0 + moves, sums.get().1 + fewest));
        });
        let (moves, fewest) = sums.get();
        println!("4 topics, equal subscriptions {equal}: {moves} moves, fewest {fewest}");
        assert!(moves * 100 <= fewest * 105);
    }
}

#[test]
fn the_order_within_lists_and_of_registration_decides_nothing() {
    for_all(100, histories(4, false), |history| {
        let (mut one, mut other) = (Replay::new(false), Replay::new(true));
        for consumer in CONSUMERS.iter().rev() {
            other.node.group.add_consumer(consumer).unwrap();
        }
        for change in &history {
            one.apply(change);
            other.apply(change);
            assert_eq!(one.node.owners(), other.node.owners());
        }
    });
}

/// Classes that read few topics are searched in one way, and those that read many in another.
#[test]
fn forty_consumers_of_mixed_subscriptions_stay_balanced() {
    const TOPICS: usize = 24;
    const MEMBERS: usize = 40;
    let topics: [String; TOPICS] = std::array::from_fn(|topic| format!("t{topic}"));
    let names: [String; MEMBERS] = std::array::from_fn(|member| format!("c{member}"));
    for (seed, percent) in [5, 5, 20, 60, 90].into_iter().enumerate() {
        let (mut rng, mut node) = (Rng::with_seed(seed as u64), Node::new(Storage::Host));
        node.bind(&topics[0], 0..MEMBERS * 3 / 2);
        topics[1..].iter().for_each(|topic| node.bind(topic, 0..rng.usize(1..8)));
        let mut reads = [[None; MEMBERS]; TOPICS];
        for _ in 0..100 {
            let member = rng.usize(..MEMBERS);
            let joins = reads[0][member].is_none();
            for (topic, readers) in reads.iter_mut().enumerate() {
                readers[member] = (joins && (topic == 0 || rng.u8(..100) < percent)).then_some(0);
            }
            let own = (0..TOPICS).filter(|&topic| reads[topic][member].is_some());
            let own: Vec<&str> = own.map(|topic| topics[topic].as_str()).collect();
            if joins {
                node.join(&names[member], &own)
            } else {
                node.leave(&names[member])
            }

            let mut loads = reads;
            for ((topic, _), owner) in node.owners() {
                let [topic, owner] = [topic, owner].map(|name| name[1..].parse::<usize>().unwrap());
                *loads[topic][owner].as_mut().unwrap() += 1;
            }
            assert!(balance::is_balanced(&loads), "{loads:?}");
        }
    }
}
