//! Rule F2: backlogged topics share a consumer's responses by their weights.

use itertools::iproduct;
use weir::{Budget, Mode, QueueId, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

/// The events that a topic of 100 Regions and one of `N` give until there are 400.
fn shares<const N: usize>(
    storages: [Storage; 2],
    weights: [u64; 2],
    budget: Budget,
    depth: usize,
) -> [u64; 2] {
    let mut broker = Broker::new();
    let wide: [_; 100] = broker.topic("wide", Mode::Exclusive, storages[0]);
    let narrow: [_; N] = broker.topic("narrow", Mode::Exclusive, storages[1]);
    for (name, weight) in ["wide", "narrow"].into_iter().zip(weights) {
        let topic = broker.group.find_topic(name).unwrap();
        broker.group.configure_topic(topic, "weight", Some(&weight.to_string())).unwrap();
    }
    wide.iter().for_each(|&queue| broker.offer(queue, &[10; 5]));
    narrow.iter().for_each(|&queue| broker.offer(queue, &vec![10; depth]));
    let mut got = Vec::new();
    while got.len() < 400 {
        got.extend(broker.poll_and_ack("c", budget).events);
    }
    let of = |queues: &[QueueId]| got[..400].iter().filter(|e| queues.contains(&e.queue)).count();
    [of(&wide) as u64, of(&narrow) as u64]
}

#[test]
fn topics_share_by_their_weights_whichever_limit_ends_the_responses() {
    let short = [AMPLE.with_max_events(1), AMPLE.with_max_events(5), Budget::new(25)];
    let mixed = iproduct!(BOTH_HOSTS.map(|storage| [Storage::BuiltIn, storage]), short);
    // Here the last response goes past the 400th event, and shows its order only within one kind.
    let paced = BOTH_HOSTS.map(|storage| ([storage; 2], AMPLE));
    for (storages, budget) in mixed.chain(paced) {
        assert_eq!(shares::<1>(storages, [1, 1], budget, 400), [200, 200], "{budget:?}");
        assert_eq!(shares::<1>(storages, [1, 3], budget, 400), [100, 300], "{budget:?}");
    }
    assert_eq!(shares::<1>([Storage::Host; 2], [7, 1], AMPLE, 400), [350, 50]);
}

#[test]
fn a_topic_whose_regions_have_one_event_each_gets_its_share_too() {
    let budget = AMPLE.with_max_events(16);
    assert_eq!(shares::<400>([Storage::BuiltIn; 2], [1, 3], budget, 1), [100, 300]);
}

#[test]
fn a_topic_that_runs_dry_leaves_its_share_to_the_others() {
    assert_eq!(shares::<1>([Storage::BuiltIn; 2], [1, 9], AMPLE, 20), [380, 20]);
}

#[test]
fn small_events_of_its_own_topic_or_others_do_not_starve_a_large_one() {
    for (storage, most_events) in iproduct!(BOTH_HOSTS, 1..8) {
        let mut broker = Broker::new();
        let [a, b]: [[_; 2]; 2] =
            ["a", "b"].map(|name| broker.topic(name, Mode::Exclusive, storage));
        let [small, large] = broker.topic("c", Mode::Exclusive, storage);
        a.into_iter().chain(b).for_each(|queue| broker.offer(queue, &[60; 50]));
        broker.offer(small, &[1; 200]);
        broker.offer(large, &[100]);
        let budget = Budget::new(100).with_max_events(most_events);
        assert!((0..8).any(|_| broker.poll_and_ack("c", budget).sizes() == [100]), "{most_events}");
    }
}
