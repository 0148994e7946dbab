//! How the cost of a call grows with the group, on the shapes that are hardest for it.

use std::time::{Duration, Instant};

use weir::{Budget, Config, Event, Group, Leader, Mode, Request, Storage, TopicId};

const ROUNDS: usize = 9;

/// Prints the medians at two sizes, and their ratio.
fn compare(what: &str, sizes: [usize; 2], round: impl Fn(usize) -> Duration) {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        times.iter_mut().zip(sizes).for_each(|(times, size)| times.push(round(size)));
    }
    let [small, large] = times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2]
    });
    let factor = large.div_duration_f64(small);
    println!("{what}, {} to {}: {small:.2?} to {large:.2?}, {factor:.1} times", sizes[0], sizes[1]);
}

fn add_topic(group: &mut Group, name: &str, regions: usize) -> TopicId {
    let topic = group.add_topic(name, Mode::Exclusive, Storage::BuiltIn).unwrap();
    let names: Vec<_> = (0..regions).map(|n| format!("DataRegion[{n}]")).collect();
    group.add_queues(topic, &names.iter().map(String::as_str).collect::<Vec<_>>()).unwrap();
    topic
}

/// The mean over enough polls to serve every Region, the first of which ranks them all.
fn poll_of_16(regions: usize) -> Duration {
    const POLLS: u32 = 20_000;
    let mut group = Group::new(Config::default()).unwrap();
    let topic = add_topic(&mut group, "topic", regions);
    for queue in group.queues().collect::<Vec<_>>() {
        group.offer(queue, &[Event::new(0, 100); 2], 1).unwrap();
    }
    let (consumer, topics) = (group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
    let request = Request { consumer, topics, budget: Budget::new(1 << 20).with_max_events(16) };
    let (mut total, mut deliveries) = (Duration::ZERO, Vec::new());
    for _ in 0..POLLS {
        let start = Instant::now();
        deliveries.extend_from_slice(group.poll(&request, 1).unwrap().deliveries);
        total += start.elapsed();
        assert_eq!(deliveries.len(), 16);
        for delivery in deliveries.drain(..) {
            group.ack(delivery.token, 1);
            group.offer(delivery.queue, &[Event::new(0, 100)], 1).unwrap();
        }
    }
    total / POLLS
}

/// The common topic has a Region for each consumer, and each one's own topic has one.
fn join_and_time_out(consumers: usize) -> Duration {
    let mut group = Group::new(Config::default()).unwrap();
    let common = add_topic(&mut group, "common", consumers);
    let own: Vec<_> =
        (0..consumers).map(|n| add_topic(&mut group, &format!("own-{n}"), 1)).collect();
    let start = Instant::now();
    for (n, own) in own.into_iter().enumerate() {
        let consumer = group.add_consumer(&format!("consumer-{n}")).unwrap();
        let topics = group.topic_set(&[common, own]).unwrap();
        group.join(&[consumer], topics, 1).unwrap();
    }
    group.tick(100_000);
    let time = start.elapsed();
    assert_eq!(group.counters().evictions, consumers as u64);
    time
}

/// Three nodes lead three Regions each of every topic, and there are 4 consumers to 10 topics.
fn join_in_a_cluster(topics: usize) -> Duration {
    let mut group = Group::new(Config::default()).unwrap();
    let ids: Vec<_> =
        (0..topics).map(|n| add_topic(&mut group, &format!("topic-{n}"), 3)).collect();
    for &topic in &ids {
        group.set_leaders(topic, 0, &[0, 1, 2].map(|node| Leader { node, regions: 3 })).unwrap();
    }
    let members =
        (0..=topics * 4 / 10).map(|n| group.add_consumer(&format!("consumer-{n}")).unwrap());
    let members: Vec<_> = members.collect();
    let set = group.topic_set(&ids).unwrap();
    group.join(&members[1..], set, 1).unwrap();
    let start = Instant::now();
    group.join(&members[..1], set, 1).unwrap();
    let time = start.elapsed();
    assert!(group.counters().moves > 0);
    time
}

fn main() {
    compare("A poll of 16 events, backlogged Regions", [1_000, 100_000], poll_of_16);
    compare("Joins with a topic of their own, then timeouts", [1_500, 6_000], join_and_time_out);
    compare("A join in a cluster's deal, topics", [100, 1_000], join_in_a_cluster);
}
