//! What comes and goes leaves memory flat.

use weir::{Config, Event, Group, Mode, Storage, TopicId};

use crate::{add_topic, new_group, poll_and_ack, request, retained};

/// Less than a byte a round, where any leak is at least four.
#[track_caller]
fn assert_flat(rounds: u64, mut round: impl FnMut(u64)) -> i64 {
    const WARM_UP: u64 = 1_000;
    (0..WARM_UP).for_each(&mut round);
    let grown = retained(|| (WARM_UP..WARM_UP + rounds).for_each(round));
    assert!(grown < rounds as i64, "{grown} bytes after {rounds} rounds");
    grown
}

/// Each consumer has a new name and polls once, for one of many sets. It leaves in good order, or
/// dies holding what it got.
fn consumers_come_and_go(count: u64, in_good_order: bool) -> i64 {
    let mut config = Config::default();
    (config.consumer_timeout_ms, config.lease_ms, config.report_moves) = (20, 30, true);
    let mut group = Group::new(config).unwrap();
    let topic = |n: usize| {
        let mode = [Mode::Exclusive, Mode::Shared][n % 2];
        add_topic(&mut group, &format!("t{n}"), (mode, Storage::BuiltIn), 2)
    };
    let topics: Vec<TopicId> = (0..6).map(topic).collect();
    let queue = group.find_queue(topics[1], "DataRegion[0]").unwrap();
    group.offer(queue, &[Event::new(1, 1)], 0).unwrap();

    assert_flat(count, |now_ms| {
        let named = (0..6).filter(|bit| now_ms >> bit & 1 == 1).map(|bit| topics[bit]);
        let set = group.topic_set(&named.collect::<Vec<TopicId>>()).unwrap();
        let consumer = group.add_consumer(&format!("consumer-{now_ms:07}")).unwrap();
        group.poll(&request(consumer, set), now_ms).unwrap();
        group.release_topic_set(set).unwrap();
        if in_good_order {
            group.leave(consumer, now_ms).unwrap();
        }
        while group.forget_idle_consumer().is_some() || group.next_notice().is_some() {}
        if !group.parked(queue).unwrap().is_empty() {
            group.retry(queue, 1, now_ms).unwrap();
        }
    })
}

#[test]
fn consumers_that_leave_or_die_leave_nothing_behind() {
    for in_good_order in [true, false] {
        consumers_come_and_go(4_000, in_good_order);
    }
}

#[test]
#[ignore = "slow: make soak"]
fn a_million_consumers_that_leave_or_die_leave_nothing_behind() {
    let [left, died] = [true, false].map(|orderly| consumers_come_and_go(1_000_000, orderly));
    println!("growth after 1,000,000 consumers: {left} bytes if they leave, {died} if they die");
}

#[test]
fn topics_that_are_dropped_leave_nothing_behind() {
    let mut group = new_group();
    let lasting = add_topic(&mut group, "lasting", (Mode::Exclusive, Storage::BuiltIn), 1);
    let consumer = group.add_consumer("c").unwrap();
    assert_flat(2_000, |round| {
        let kind = ([Mode::Exclusive, Mode::Shared][round as usize % 2], Storage::BuiltIn);
        let topic = add_topic(&mut group, &format!("t{round:07}"), kind, 2);
        let set = group.topic_set(&[lasting, topic]).unwrap();
        let (queue, now_ms) = (group.find_queue(topic, "DataRegion[0]").unwrap(), round * 10_000);
        group.offer(queue, &[Event::new(1, 1)], now_ms).unwrap();
        assert_eq!(poll_and_ack(&mut group, &request(consumer, set), now_ms), 1);
        group.remove_topic(topic).unwrap();
        group.release_topic_set(set).unwrap();
    });
}

#[test]
fn regions_of_a_topic_that_nobody_polls_leave_nothing_behind() {
    let mut group = new_group();
    let topic = add_topic(&mut group, "t", (Mode::Shared, Storage::Host), 101);
    for queue in group.queues().skip(3).collect::<Vec<_>>() {
        group.remove_queue(queue).unwrap();
    }
    assert_flat(2_000, |round| {
        let queue = group.add_queue(topic, &format!("r{round}")).unwrap();
        group.remove_queue(queue).unwrap();
    });
}
