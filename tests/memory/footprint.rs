//! Bytes for each event, Region and consumer. Containers grow in leaps, so each figure is the worst
//! over many sizes.

use itertools::iproduct;
use weir::{Event, Group, Mode, QueueId, Request, Storage, TopicId};

use crate::{add_consumers, add_topic, built_in, new_group, poll_and_ack, request, retained};

const EXCLUSIVE: (Mode, Storage) = (Mode::Exclusive, Storage::BuiltIn);

/// The most bytes for each item, from the `from`th to the `to`th that is added.
fn worst_per_item(from: i64, to: i64, mut add: impl FnMut(i64)) -> i64 {
    let mut bytes = 0;
    let per_item = (1..=to).map(|count| {
        bytes += retained(|| add(count));
        if count < from { 0 } else { bytes / count }
    });
    per_item.max().unwrap()
}

#[test]
fn a_queued_event_takes_at_most_64_bytes() {
    let (mut group, queues, request) = built_in(Mode::Exclusive, 1);
    let offer = |id| group.offer(queues[0], &[Event::new(id as u64, 1)], 0).unwrap();
    let bytes = worst_per_item(256, 20_000, offer);
    println!("a queued event, in a long queue: {bytes} bytes");
    assert!(bytes <= 64);

    let request = Request { budget: request.budget.with_max_events(64), ..request };
    let lease_all = || while group.poll(&request, 0).unwrap().summary.events > 0 {};
    assert!(bytes + retained(lease_all) / 20_000 <= 64, "once leased");
}

/// A queue that holds any event has a fixed cost, which a few events cannot share out.
#[test]
fn events_in_short_queues_take_at_most_64_bytes_and_360_a_queue() {
    const QUEUES: i64 = 40;
    let (mut group, queues, _) = built_in(Mode::Exclusive, QUEUES as usize);
    let mut bytes = 0;
    for length in 1..=130 {
        let offer = |&queue| group.offer(queue, &[Event::new(1, 1)], 0).unwrap();
        bytes += retained(|| queues.iter().for_each(offer));
        let allowance = if length < 33 { 360 } else { 0 };
        assert!(bytes / QUEUES <= 64 * length + allowance, "{length} events: {}", bytes / QUEUES);
    }
}

#[test]
fn an_empty_region_takes_at_most_256_bytes() {
    for (mode, storage) in
        iproduct!([Mode::Exclusive, Mode::Shared], [Storage::BuiltIn, Storage::Host])
    {
        let mut group = new_group();
        let topic = add_topic(&mut group, "t", (mode, storage), 0);
        let (consumers, set) = (add_consumers(&mut group, 3), group.topic_set(&[topic]).unwrap());
        group.join(&consumers, set, 0).unwrap();
        let bytes = worst_per_item(1_000, 5_000, |number| {
            group.add_queue(topic, &format!("DataRegion[{number}]")).unwrap();
        });
        println!("an empty Region, {mode:?} and {storage:?}: {bytes} bytes");
        assert!(bytes <= 256);
    }
}

/// Every Region has events at the same time, and then none has.
fn drained_group(regions: usize) -> Group {
    let mut group = new_group();
    let topic = add_topic(&mut group, "t", EXCLUSIVE, regions);
    let (consumers, set) = (add_consumers(&mut group, 100), group.topic_set(&[topic]).unwrap());
    group.join(&consumers, set, 0).unwrap();
    for queue in group.queues().collect::<Vec<QueueId>>() {
        group.offer(queue, &[Event::new(1, 1); 2], 0).unwrap();
    }
    // Responses begin small.
    let turns = consumers.iter().cycle().take(4 * consumers.len());
    let polls = turns.map(|&id| poll_and_ack(&mut group, &request(id, set), 0));
    assert_eq!(polls.sum::<usize>(), 2 * regions);
    group
}

#[test]
fn a_region_that_was_used_and_drained_takes_at_most_256_bytes() {
    for regions in [10_000, 13_000, 17_000] {
        let mut kept = None;
        let bytes = retained(|| kept = Some(drained_group(regions))) / regions as i64;
        println!("a drained Region, one of {regions}: {bytes} bytes");
        assert!(bytes <= 256);
    }
}

#[test]
fn a_backlog_is_given_back_but_for_a_megabyte_of_spare_buffers() {
    for seek in [true, false] {
        let (mut group, queues, request) = built_in(Mode::Exclusive, 1);
        let request = Request { budget: request.budget.with_max_events(100), ..request };
        let bytes = retained(|| {
            group.offer(queues[0], &vec![Event::new(1, 1); 50_000], 0).unwrap();
            if seek {
                group.seek(queues[0]).unwrap();
            }
            while poll_and_ack(&mut group, &request, 0) > 0 {}
        });
        assert!(bytes < if seek { 10_000 } else { 850_000 }, "{bytes} bytes");
    }
}

/// The most bytes in use while 10,000 consumers join 1,000 topics, a tenth of them at a time.
fn crowd_peak_bytes(regions_per_topic: usize) -> u64 {
    let crowd = || {
        let mut group = new_group();
        let topic =
            |number| add_topic(&mut group, &format!("t{number}"), EXCLUSIVE, regions_per_topic);
        let topics: Vec<TopicId> = (0..1_000).map(topic).collect();
        let (consumers, set) =
            (add_consumers(&mut group, 10_000), group.topic_set(&topics).unwrap());
        consumers.chunks(1_000).for_each(|some| group.join(some, set, 0).unwrap());
        for consumer in consumers {
            let owned = group.consumer_status(consumer, 0).unwrap().regions as usize;
            assert_eq!(owned, regions_per_topic / 10);
        }
    };
    allocation_counter::measure(crowd).bytes_max
}

#[test]
fn consumers_and_topics_make_no_table() {
    let bytes = crowd_peak_bytes(0);
    println!("10,000 consumers on 1,000 topics with no Region: {bytes} bytes");
    assert!(bytes < 10_000 * 1_000, "a byte for each pair");
}

#[test]
#[ignore = "slow: make soak"]
fn ten_thousand_consumers_on_a_thousand_topics_take_under_100_mb() {
    let bytes = crowd_peak_bytes(100);
    println!("10,000 consumers on 1,000 topics of 100 Regions: {bytes} bytes at the peak");
    assert!(bytes < 100_000_000);
}

#[test]
#[ignore = "slow: make soak"]
fn a_million_regions_serve_a_hundred_thousand_consumers() {
    let serve = || {
        let mut group = new_group();
        let topic = add_topic(&mut group, "t", EXCLUSIVE, 1_000_000);
        let (consumers, set) =
            (add_consumers(&mut group, 100_000), group.topic_set(&[topic]).unwrap());
        group.join(&consumers[1..], set, 0).unwrap();
        for queue in group.queues().collect::<Vec<QueueId>>() {
            group.offer(queue, &[Event::new(1, 1)], 0).unwrap();
        }
        for consumer in consumers {
            assert_eq!(poll_and_ack(&mut group, &request(consumer, set), 0), 10);
        }
        assert_eq!(group.counters().moves, 10);
    };
    let bytes = allocation_counter::measure(serve).bytes_max;
    println!("1,000,000 Regions with an event each, 100,000 consumers: {bytes} bytes at the peak");
}
