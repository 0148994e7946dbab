//! The budget, order, fairness and Q1's sum, over topics of every kind at once.

use std::collections::HashMap;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use weir::{Budget, Config, Exhausted, Mode, Notice, Order, QueueId, Storage};

use super::for_all;
use crate::broker::{BOTH_HOSTS, Broker};

/// The sizes of the events in one topic's one queue.
type Topic = (Mode, Storage, Vec<u64>);

fn topics(storages: &'static [Storage]) -> impl Strategy<Value = Vec<Topic>> {
    let mode = prop::sample::select(&[Mode::Exclusive, Mode::Shared][..]);
    vec((mode, prop::sample::select(storages), vec(0..120_u64, 0..12)), 1..6)
}

fn budgets() -> impl Strategy<Value = Vec<Budget>> {
    let budget = (0..200_u64, 1..9_u32, 1..9_u32, any::<bool>());
    let budget = budget.prop_map(|(bytes, events, built_in_events, one_per_region)| {
        let budget = Budget::new(bytes).with_max_events(events).with_one_per_region(one_per_region);
        budget.with_max_built_in_events(built_in_events)
    });
    vec(budget, 1..4)
}

fn filled(topics: &[Topic], configure: impl FnOnce(&mut Config)) -> (Broker, Vec<QueueId>) {
    let mut broker = Broker::with(configure);
    let queues = topics.iter().enumerate().map(|(number, (mode, storage, sizes))| {
        let [queue] = broker.topic(&format!("t{number}"), *mode, *storage);
        broker.offer(queue, sizes);
        queue
    });
    let queues = queues.collect();
    (broker, queues)
}

#[test]
fn responses_keep_to_the_budget_and_bring_every_event_once_in_order() {
    for_all(200, (topics(&BOTH_HOSTS), budgets()), |(topics, budgets)| {
        let (mut broker, queues) = filled(&topics, |_| {});
        let mut received = Vec::new();
        for &budget in budgets.iter().cycle().take(60) {
            let polled = broker.poll_and_ack("c", budget);
            let (events, bytes) = (polled.events.len(), polled.sizes().iter().sum::<u64>());
            assert_eq!((polled.summary.events as usize, polled.summary.bytes), (events, bytes));
            assert_eq!(polled.summary.oversized, bytes > budget.bytes);
            assert!(bytes <= budget.bytes || events == 1);
            assert!(events <= budget.max_events as usize);
            assert!(!budget.one_per_region || polled.events.iter().map(|e| e.queue).all_unique());
            received.extend(polled.events);
        }
        for (queue, (_, _, sizes)) in queues.into_iter().zip(topics) {
            let events = || received.iter().filter(|event| event.queue == queue);
            assert_eq!(events().map(|event| event.size_bytes).collect_vec(), sizes);
            assert!(events().map(|event| event.id).is_sorted() && events().all(|e| e.attempt == 1));
        }
    });
}

#[test]
fn a_head_is_served_within_as_many_polls_as_there_are_queues() {
    let order = prop::sample::select(&[Order::Lag, Order::RoundRobin][..]);
    for_all(200, (topics(&BOTH_HOSTS), budgets(), order), |(topics, budgets, order)| {
        let (mut broker, queues) = filled(&topics, |config| config.order = order);
        let endless = queues.iter().zip(&topics).filter(|(_, topic)| !topic.2.is_empty());
        let mut last_served: HashMap<QueueId, usize> = endless.map(|(&q, _)| (q, 0)).collect();
        for (poll, &budget) in (1..40).zip(budgets.iter().cycle()) {
            for event in broker.poll_and_ack("c", budget).events {
                broker.offer(event.queue, &[event.size_bytes]);
                last_served.insert(event.queue, poll);
            }
            assert!(last_served.values().all(|served| poll - served < last_served.len()));
        }
    });
}

#[test]
fn every_offered_event_is_in_exactly_one_place() {
    let exhausted = prop::sample::select(&[Exhausted::Park, Exhausted::Discard][..]);
    let inputs = (topics(&[Storage::BuiltIn]), exhausted, vec(0..4_usize, 1..20));
    for_all(100, inputs, |(topics, exhausted, fates)| {
        let (mut broker, queues) = filled(&topics, |config| {
            (config.max_attempts, config.exhausted, config.lease_ms) = (Some(2), exhausted, 3);
        });
        let (mut fates, mut acked, mut discarded) = (fates.iter().cycle(), 0, 0);
        for consumer in ["a", "b"].iter().cycle().take(30) {
            broker.advance(1);
            for event in broker.poll(consumer, Budget::new(150)).events {
                let fate = *fates.next().unwrap();
                [Broker::ack, Broker::nack, Broker::hand_back, |_: &mut _, _| ()][fate](
                    &mut broker,
                    event,
                );
                acked += u64::from(fate == 0);
            }
            let notices = broker.notices();
            discarded += notices.iter().filter(|n| matches!(n, Notice::Discarded { .. })).count();

            let all =
                queues.iter().map(|&queue| broker.status(queue).counts.unwrap()).collect_vec();
            for (counts, (_, _, sizes)) in all.iter().zip(&topics) {
                let unsettled = counts.ready + counts.leased + counts.parked;
                assert_eq!(counts.offered, sizes.len() as u64);
                assert_eq!(counts.offered, unsettled + counts.acked + counts.discarded);
            }
            assert_eq!(all.iter().map(|counts| counts.acked).sum::<u64>(), acked);
            assert_eq!(all.iter().map(|counts| counts.discarded).sum::<u64>(), discarded as u64);
        }
    });
}
