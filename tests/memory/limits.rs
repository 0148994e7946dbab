//! Each limit can be reached. The call past it is refused before it allocates anything.

use std::fmt::Debug;

use weir::limits::{
    MAX_CONSUMERS, MAX_EVENTS, MAX_NOTICES, MAX_OPEN_POLLS, MAX_REGIONS, MAX_RESPONSE_EVENTS,
    MAX_SETS_PER_CONSUMER, MAX_SUBSCRIPTIONS, MAX_TOPIC_SETS, MAX_TOPICS,
};
use weir::{
    Candidate, Config, Error, Event, Exhausted, Group, Mode, Notice, Reason, Report, Result,
    Storage, TopicId, TopicSetId,
};

use crate::{add_consumers, add_topic, built_in, new_group, poll_and_ack, request};

const SHARED: (Mode, Storage) = (Mode::Shared, Storage::BuiltIn);

#[track_caller]
fn assert_one_past<T: Debug>(limit: usize, call: impl FnOnce() -> Result<T>) {
    let mut result = None;
    let used = allocation_counter::measure(|| result = Some(call()));
    let Some(Err(Error::Limit { wanted, limit: named, .. })) = result else { panic!("{result:?}") };
    assert_eq!((wanted, named), (limit as u64 + 1, limit as u64));
    assert!(used.bytes_max < 1_024, "{used:?}");
}

fn add_topics(group: &mut Group, count: usize) -> Vec<TopicId> {
    (0..count).map(|n| group.add_topic(&format!("t{n}"), SHARED.0, SHARED.1).unwrap()).collect()
}

/// The topics whose bits are set.
fn subset(group: &mut Group, topics: &[TopicId], bits: usize) -> Result<TopicSetId> {
    let named = (0..topics.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| topics[bit]);
    group.topic_set(&named.collect::<Vec<TopicId>>())
}

fn discarding() -> Group {
    let mut config = Config::default();
    (config.max_attempts, config.exhausted) = (Some(1), Exhausted::Discard);
    Group::new(config).unwrap()
}

#[test]
fn topics() {
    let mut group = new_group();
    add_topics(&mut group, MAX_TOPICS);
    assert_one_past(MAX_TOPICS, || group.add_topic("more", SHARED.0, SHARED.1));
}

#[test]
fn regions_in_one_call() {
    let mut group = new_group();
    let (topic, names) = (add_topic(&mut group, "t", SHARED, 3), vec!["r"; MAX_REGIONS - 2]);
    assert_one_past(MAX_REGIONS, || group.add_queues(topic, &names));
}

#[test]
#[ignore = "slow: make soak"]
fn regions() {
    let mut group = new_group();
    let topic = add_topic(&mut group, "t", (Mode::Exclusive, Storage::Host), MAX_REGIONS);
    assert_one_past(MAX_REGIONS, || group.add_queue(topic, "more"));
}

#[test]
#[ignore = "slow: make soak"]
fn consumers() {
    let mut group = new_group();
    let consumers = add_consumers(&mut group, MAX_CONSUMERS);
    assert_one_past(MAX_CONSUMERS, || group.add_consumer("more"));
    assert_eq!(group.add_consumer("consumer-0"), Ok(consumers[0]));
}

#[test]
#[ignore = "slow: make soak"]
fn topic_sets() {
    let mut group = new_group();
    let topics = add_topics(&mut group, 20);
    for bits in 0..MAX_TOPIC_SETS {
        subset(&mut group, &topics, bits).unwrap();
    }
    assert_one_past(MAX_TOPIC_SETS, || subset(&mut group, &topics, MAX_TOPIC_SETS));
    subset(&mut group, &topics, 7).unwrap();
}

#[test]
fn sets_of_one_consumer() {
    let mut group = new_group();
    let (topics, consumer) = (add_topics(&mut group, 11), group.add_consumer("c").unwrap());
    for bits in (0..MAX_SETS_PER_CONSUMER).chain([7]) {
        let set = subset(&mut group, &topics, bits).unwrap();
        group.join(&[consumer], set, 0).unwrap();
    }
    let set = subset(&mut group, &topics, MAX_SETS_PER_CONSUMER).unwrap();
    assert_one_past(MAX_SETS_PER_CONSUMER, || group.join(&[consumer], set, 0));
    assert_one_past(MAX_SETS_PER_CONSUMER, || group.begin_poll(&request(consumer, set), 0));
}

#[test]
#[ignore = "slow: make soak"]
fn subscriptions() {
    let mut group = new_group();
    let (topics, consumers) = (add_topics(&mut group, 5), add_consumers(&mut group, 500_000));
    let sets = MAX_SUBSCRIPTIONS / consumers.len();
    for bits in (0..sets).chain([7]) {
        let set = subset(&mut group, &topics, bits).unwrap();
        group.join(&consumers, set, 0).unwrap();
    }
    let set = subset(&mut group, &topics, sets).unwrap();
    assert_one_past(MAX_SUBSCRIPTIONS, || group.join(&[consumers[0]; 2], set, 0));
    assert_one_past(MAX_SUBSCRIPTIONS, || group.begin_poll(&request(consumers[0], set), 0));
    group.leave(consumers[1], 0).unwrap();
    group.poll(&request(consumers[0], set), 0).unwrap();
}

#[test]
#[ignore = "slow: make soak"]
fn events_and_unread_discard_notices() {
    let mut group = discarding();
    let topic = add_topic(&mut group, "t", SHARED, 51);
    let queues: Vec<_> = group.queues().collect();
    let events = vec![Event::new(1, 1); MAX_EVENTS / 50];
    queues[1..].iter().for_each(|&queue| group.offer(queue, &events, 0).unwrap());
    let offer = |group: &mut Group| group.offer(queues[0], &events[..1], 0);
    assert_one_past(MAX_EVENTS, || offer(&mut group));

    let request = request(group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
    let token = group.poll(&request, 0).unwrap().deliveries[0].token;
    group.nack(token, 0);
    assert_one_past(MAX_EVENTS, || offer(&mut group));
    group.next_notice().unwrap();
    offer(&mut group).unwrap();
    group.seek(queues[1]).unwrap();
    group.offer(queues[1], &events[1..], 0).unwrap();
}

#[test]
fn open_polls_until_some_are_abandoned() {
    let (mut group, _, request) = built_in(Mode::Shared, 0);
    let oldest = group.begin_poll(&request, 0).unwrap();
    let newest = (1..MAX_OPEN_POLLS).map(|_| group.begin_poll(&request, 1).unwrap()).max().unwrap();
    assert_one_past(MAX_OPEN_POLLS, || group.begin_poll(&request, 60_000));
    group.begin_poll(&request, 60_001).unwrap();
    assert_eq!([oldest, newest].map(|poll| group.cancel_poll(poll).is_ok()), [false, true]);
}

#[test]
fn events_in_a_response() {
    let (mut group, queues, request) = built_in(Mode::Exclusive, 1);
    let most = MAX_RESPONSE_EVENTS as usize;
    group.configure("response-target-ms", Some("off")).unwrap();
    group.configure("max-in-flight", Some("unlimited")).unwrap();
    group.offer(queues[0], &vec![Event::new(1, 0); most + 1], 0).unwrap();
    assert_eq!([(); 2].map(|()| poll_and_ack(&mut group, &request, 0)), [most, 1]);
}

#[test]
fn discards_in_a_poll() {
    let mut group = discarding();
    let topic = add_topic(&mut group, "t", (Mode::Exclusive, Storage::Host), 1);
    let request = request(group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
    let poll = group.begin_poll(&request, 0).unwrap();
    group.plan_poll(poll, &[Report::default()]).unwrap();
    for event_id in 0..MAX_RESPONSE_EVENTS.into() {
        group.next_queue(poll).unwrap().unwrap();
        group.admit(poll, &Candidate { event_id, size_bytes: 1, failed_attempts: 1 }).unwrap();
    }
    assert_eq!(group.next_queue(poll), Ok(None));
    assert_eq!(group.finish_poll(poll).unwrap().summary.reason, Reason::CountLimit);
}

#[test]
fn unread_moves_crowd_out_no_other_notice() {
    let mut group = new_group();
    assert_eq!(group.next_notice(), None);
    let topic = add_topic(&mut group, "t", (Mode::Exclusive, Storage::Host), MAX_NOTICES + 1);
    let request = request(group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
    group.join(&[request.consumer], request.topics, 0).unwrap();
    assert_eq!(group.counters().notices_dropped, 1);
    group.evict(request.consumer, 0).unwrap();
    let last = std::iter::from_fn(|| group.next_notice()).last();
    assert!(matches!(last, Some(Notice::Evicted { .. })), "{last:?}");
}

#[test]
fn unread_notices_but_for_discards() {
    let mut group = discarding();
    let topic = add_topic(&mut group, "t", SHARED, 1);
    let queue = group.queues().next().unwrap();
    let request = request(group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
    let discard_one = |group: &mut Group| {
        group.offer(queue, &[Event::new(1, 1)], 0).unwrap();
        let token = group.poll(&request, 0).unwrap().deliveries[0].token;
        group.nack(token, 0);
    };
    (0..3).for_each(|_| discard_one(&mut group));
    group.next_notice().unwrap();
    for _ in 0..MAX_NOTICES + 2 {
        group.poll(&request, 0).unwrap();
        group.evict(request.consumer, 0).unwrap();
    }
    discard_one(&mut group);

    assert_eq!(group.counters().notices_dropped, 2);
    let notices: Vec<Notice> = std::iter::from_fn(|| group.next_notice()).collect();
    assert_eq!(notices.len(), MAX_NOTICES + 3);
    assert!(matches!(notices.last(), Some(Notice::Discarded { .. })));
}
