//! How the cost of a call grows with the group, on the shapes that are hardest for it.

#[path = "../tests/support/backlog.rs"]
mod backlog;

use std::fmt::Display;
use std::time::{Duration, Instant};

use backlog::{Backlog, Kind, Limit};
use weir::{Budget, Config, Event, Group, Leader, Mode, Request, Storage, TopicId};

const ROUNDS: usize = 5;

/// Prints the medians at two sizes, and their ratio.
fn compare<T: Copy + Display>(what: &str, sizes: [T; 2], round: impl Fn(T) -> Duration) {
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
fn poll(regions: usize, shape: (Kind, Limit)) -> Duration {
    let polls = if shape.1 == Limit::Readme { 50_000 } else { 20_000 };
    let (mut backlog, mut total) = (Backlog::new(regions, shape), Duration::ZERO);
    for _ in 0..polls {
        let start = Instant::now();
        backlog.poll();
        total += start.elapsed();
        backlog.work();
    }
    total / polls
}

/// The common topic has 1.5 Regions for each consumer, and each team's own topic has 1 to 3 a head.
fn join_and_time_out(consumers: usize, team_size: usize) -> Duration {
    let mut group = Group::new(Config::default()).unwrap();
    let common = add_topic(&mut group, "common", consumers * 3 / 2);
    let team_topic = |n| add_topic(&mut group, &format!("own-{n}"), team_size * (1 + n % 3));
    let own: Vec<_> = (0..consumers / team_size).map(team_topic).collect();
    let start = Instant::now();
    for n in 0..consumers {
        let consumer = group.add_consumer(&format!("consumer-{n}")).unwrap();
        let topics = group.topic_set(&[common, own[n % own.len()]]).unwrap();
        group.join(&[consumer], topics, 1).unwrap();
    }
    group.tick(100_000);
    let time = start.elapsed();
    assert_eq!(group.counters().evictions, consumers as u64);
    time
}

/// Four consumers in turn take 16 events, ack them, and have as many offered for the same keys.
/// Time passes, so that all the keys have their turns.
fn keyed_cycle(keys: u64) -> Duration {
    const CYCLES: u32 = 100_000;
    let mut group = Group::new(Config::default()).unwrap();
    let topic = add_topic(&mut group, "topic", 1);
    let queue = group.queues().next().unwrap();
    let topics = group.topic_set(&[topic]).unwrap();
    let consumers = ["a", "b", "c", "d"].map(|name| group.add_consumer(name).unwrap());
    let (mut events, mut ids): (Vec<_>, Vec<_>) =
        (0..keys).map(|id| (Event::new(id, 100), id)).unzip();
    group.configure("borrow-after-ms", Some("0")).unwrap();
    let (budget, mut tokens) = (Budget::new(1 << 20).with_max_events(16), Vec::new());
    group.offer_keyed(queue, &events, &ids, 1).unwrap();
    let start = Instant::now();
    for (now_ms, &consumer) in (2..).zip(consumers.iter().cycle()).take(CYCLES as usize) {
        events.clear();
        ids.clear();
        for delivery in
            group.poll(&Request { consumer, topics, budget }, now_ms).unwrap().deliveries
        {
            events.push(Event::new(delivery.event_id, 100));
            ids.push(delivery.event_id);
            tokens.push(delivery.token);
        }
        assert!(group.ack_all(&tokens, 1, drop) > 0);
        tokens.clear();
        group.offer_keyed(queue, &events, &ids, 1).unwrap();
    }
    start.elapsed() / CYCLES
}

fn discard_parked(events: u64, newest_first: bool) -> Duration {
    let mut config = Config::default();
    config.max_attempts = Some(1);
    let mut group = Group::new(config).unwrap();
    let topic = add_topic(&mut group, "topic", 1);
    let queue = group.queues().next().unwrap();
    let (consumer, topics) = (group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
    for id in 0..events {
        group.offer(queue, &[Event::new(id, 100)], 1).unwrap();
        let response = group.poll(&Request { consumer, topics, budget: Budget::new(100) }, 1);
        let token = response.unwrap().deliveries[0].token;
        group.nack(token, 1);
    }
    let start = Instant::now();
    for n in 0..events {
        group.discard(queue, if newest_first { events - 1 - n } else { n }, 1).unwrap();
    }
    let time = start.elapsed();
    assert_eq!(group.frontier(queue), Ok(Some(events - 1)));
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
    for shape in backlog::shapes() {
        let what = format!("A poll, {:?} and ended by {:?}, backlogged Regions", shape.0, shape.1);
        compare(&what, [1_000, 100_000], |regions| poll(regions, shape));
    }
    for (what, team_size) in [("their own", 1), ("their team's", 10)] {
        let what = format!("Joins with a common topic and {what}, then timeouts");
        compare(&what, [1_500, 6_000], |consumers| join_and_time_out(consumers, team_size));
    }
    compare("A cycle of 16 keyed events, keys", [1_000, 1_000_000], keyed_cycle);
    compare("80,000 parked events discarded", ["oldest first", "newest first"], |order| {
        discard_parked(80_000, order == "newest first")
    });
    compare("A join in a cluster's deal, topics", [100, 1_000], join_in_a_cluster);
}
