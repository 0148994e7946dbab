//! Balance, fewest moves and determinism on one node.

use std::cell::Cell;

use super::for_all;
use super::history::{CONSUMERS, Change, Replay, fewest_moves, histories};
use crate::balance;
use crate::node::moved;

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
