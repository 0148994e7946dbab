//! Rule P5 with hundreds of backlogged Regions. A poll looks at few of those that are built in, and
//! gives what it gives of a host's, which it ranks all.

use fastrand::Rng;
use proptest::prelude::any;
use weir::{Budget, Mode, Reason, Storage};

use super::for_all;
use crate::broker::{BOTH_HOSTS, Broker};

fn history(seed: u64, storage: Storage) -> Vec<(Vec<u64>, Reason)> {
    let (mut broker, mut rng) = (Broker::new(), Rng::with_seed(seed));
    let topics = [("a", Mode::Exclusive), ("b", Mode::Exclusive), ("c", Mode::Shared)];
    let queues = topics.map(|(name, mode)| broker.topic::<80>(name, mode, storage)).concat();
    for (setting, value) in [("order", "round-robin"), ("response-target-ms", "10")] {
        broker.group.configure(setting, rng.bool().then_some(value)).unwrap();
    }
    queues.iter().for_each(|&queue| broker.offer(queue, &vec![10; rng.usize(3..8)]));
    let poll = |_| {
        let most = if rng.u8(..30) == 0 { 200 } else { rng.u32(1..40) };
        let budget = Budget::new(if rng.u8(..8) == 0 { 95 } else { 1 << 20 }).with_max_events(most);
        let name = if rng.u8(..30) == 0 { "other" } else { "c" };
        let polled = broker.poll(name, budget);
        broker.advance(rng.u64(..20));
        for &event in &polled.events {
            [Broker::ack, Broker::hand_back][usize::from(rng.u8(..10) == 0)](&mut broker, event);
            broker.offer(event.queue, &[10]);
        }
        // A host says so of its own queues, and the pace follows it.
        let (consumer, topic) = (broker.consumer(name), broker.group.find_topic("c").unwrap());
        broker.group.keep_alive(consumer, topic, broker.now_ms).unwrap();
        (polled.ids(), polled.summary.reason)
    };
    (0..80).map(poll).collect()
}

#[test]
fn built_in_queues_take_their_turns_as_if_all_were_ranked() {
    for_all(12, any::<u64>(), |seed| {
        let [built_in, ranked] = BOTH_HOSTS.map(|storage| history(seed, storage));
        built_in.into_iter().zip(ranked).for_each(|(one, other)| assert_eq!(one, other));
    });
}
