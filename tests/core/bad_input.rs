//! A host's mistake gets an error that names the cause, and changes nothing.

use std::fmt::Debug;

use weir::ErrorCode::{
    self, AlreadyExists, InvalidArgument, Limit, NotFound, QueueFull, UnknownId, WrongState,
};
use weir::{
    Candidate, Config, ConsumerId, Event, Group, Leader, Mode, Outcome, PollId, QueueId, Report,
    Request, Result, Storage, Token, TopicId, TopicSetId, limits,
};

use crate::broker::{AMPLE, Broker};

/// Late enough to end every lease, so that a refused call that moves the clock is seen.
const LATER_MS: u64 = 10_000_000;
const HEAD: Candidate = Candidate { event_id: 1, size_bytes: 1, failed_attempts: 0 };

#[derive(Clone, Copy)]
struct Ids {
    topic: TopicId,
    queue: QueueId,
    kept: QueueId,
    consumer: ConsumerId,
    set: TopicSetId,
    /// Begun, and not planned.
    poll: PollId,
    token: Token,
}

/// Adds one of everything. The built-in queue has room for one more event.
fn populate(broker: &mut Broker) -> Ids {
    let [queue] = broker.exclusive(Storage::BuiltIn);
    let [kept] = broker.topic("kept", Mode::Shared, Storage::Host);
    broker.offer(queue, &[1, 1]);
    let token = broker.poll("c", AMPLE).events[0].token.unwrap();
    let (topic, consumer) = (broker.group.find_topic("t").unwrap(), broker.consumer("c"));
    let request = broker.request("c", AMPLE);
    let poll = broker.group.begin_poll(&request, 0).unwrap();
    let set = broker.group.topic_set(&[topic]).unwrap();
    Ids { topic, queue, kept, consumer, set, poll, token }
}

fn populated() -> (Group, Ids) {
    let mut broker = Broker::with(|config| config.queue_capacity = 3);
    let ids = populate(&mut broker);
    (broker.group, ids)
}

#[track_caller]
fn refused<T: Debug>(
    group: &mut Group,
    code: ErrorCode,
    cause: &str,
    call: impl FnOnce(&mut Group) -> Result<T>,
) {
    let before = format!("{group:?}");
    let error = call(group).unwrap_err();
    assert_eq!(error.code(), code, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
    assert!(format!("{group:?}") == before, "the group changed before: {error}");
}

fn refuses_every_use(group: &mut Group, good: Ids, bad: Ids) {
    macro_rules! unknown {
        ($what:literal, |$group:ident| $($call:expr),+ $(,)?) => {
            $(refused(group, UnknownId, $what, |$group| $call.map(drop));)+
        };
    }
    let Ids { topic, queue, consumer, set, poll, token, .. } = bad;
    let request = |consumer, topics| Request { consumer, topics, budget: AMPLE };
    let event = Event::new(9, 1);
    unknown!(
        "topic id",
        |g| g.remove_topic(topic),
        g.add_queue(topic, "new"),
        g.find_queue(topic, "r0"),
        g.set_leaders(topic, 0, &[]),
        g.topic_name(topic),
        g.topic_settings(topic),
        g.configure_topic(topic, "lease-ms", None),
        g.topic_totals(topic, LATER_MS),
        g.topic_set(&[good.topic, topic]),
        g.unsubscribe(good.consumer, topic, LATER_MS)
    );
    unknown!(
        "queue id",
        |g| g.remove_queue(queue),
        g.set_active(queue, false),
        g.seek(queue),
        g.report_loss(queue, weir::LossCause::Other, Some(1)),
        g.offer(queue, &[event], LATER_MS),
        g.offer_first(queue, event, LATER_MS),
        g.set_unoffered(queue, None, LATER_MS),
        g.frontier(queue),
        g.parked(queue),
        g.retry(queue, 1, LATER_MS),
        g.discard(queue, 99, LATER_MS),
        g.owner(queue),
        g.queue_name(queue),
        g.queue_status(queue, LATER_MS),
        g.committed(queue, 1),
        g.handed_back(queue),
        g.report(queue, &Report::default(), LATER_MS)
    );
    unknown!(
        "consumer id",
        |g| g.leave(consumer, LATER_MS),
        g.evict(consumer, LATER_MS),
        g.join(&[good.consumer, consumer], good.set, LATER_MS),
        g.owned(consumer),
        g.unsubscribe(consumer, good.topic, LATER_MS),
        g.consumer_name(consumer),
        g.subscribed(consumer),
        g.consumer_status(consumer, LATER_MS),
        g.explain(consumer, LATER_MS),
        g.poll(&request(consumer, good.set), LATER_MS),
        g.begin_poll(&request(consumer, good.set), LATER_MS)
    );
    unknown!(
        "topic set id",
        |g| g.release_topic_set(set),
        g.join(&[good.consumer], set, LATER_MS),
        g.poll(&request(good.consumer, set), LATER_MS),
        g.begin_poll(&request(good.consumer, set), LATER_MS)
    );
    unknown!(
        "poll id",
        |g| g.poll_queues(poll),
        g.plan_poll(poll, &[]),
        g.next_queue(poll),
        g.admit(poll, &HEAD),
        g.try_send(poll),
        g.finish_poll(poll),
        g.cancel_poll(poll),
        g.poll_deliveries(poll)
    );

    let before = format!("{group:?}");
    for settle in [Group::ack, Group::nack, Group::hand_back, Group::renew] {
        assert_eq!(settle(group, token, 0), Outcome::Stale);
    }
    assert_eq!(group.hand_back_resized(token, 5, 0), Ok(Outcome::Stale));
    assert!(format!("{group:?}") == before);
}

#[test]
fn another_groups_ids_are_refused() {
    let ((mut group, good), (_, foreign)) = (populated(), populated());
    refuses_every_use(&mut group, good, foreign);
}

#[test]
fn stale_ids_are_refused_when_their_slots_are_in_use_again() {
    let mut broker = Broker::new();
    let stale = populate(&mut broker);
    let group = &mut broker.group;
    group.cancel_poll(stale.poll).unwrap();
    group.release_topic_set(stale.set).unwrap();
    group.leave(stale.consumer, 0).unwrap();
    for topic in group.topics().collect::<Vec<TopicId>>() {
        group.remove_topic(topic).unwrap();
    }
    let good = populate(&mut broker);
    refuses_every_use(&mut broker.group, good, stale);
}

#[test]
fn a_small_number_is_not_the_id_of_a_vacant_slot() {
    let (mut group, Ids { queue, kept, .. }) = populated();
    group.remove_queue(queue).and_then(|()| group.remove_queue(kept)).unwrap();
    for raw in [0, 1] {
        refused(&mut group, UnknownId, "queue", |g| g.seek(QueueId::from_raw(raw)));
    }
}

#[test]
fn made_up_ids_and_ids_of_another_kind_are_refused() {
    let (mut group, good) = populated();
    for raw in [0, 1, u64::MAX, i64::MAX as u64, good.token.raw() ^ (1 << 63)] {
        let bad = Ids {
            topic: TopicId::from_raw(raw),
            queue: QueueId::from_raw(raw),
            consumer: ConsumerId::from_raw(raw),
            set: TopicSetId::from_raw(raw),
            poll: PollId::from_raw(raw),
            token: Token::from_raw(raw),
            ..good
        };
        refuses_every_use(&mut group, good, bad);
    }
    refused(&mut group, UnknownId, "queue id", |g| g.seek(QueueId::from_raw(good.topic.raw())));
}

#[test]
fn a_released_set_is_stale_while_consumers_are_live_for_it() {
    let (mut group, Ids { consumer, set, .. }) = populated();
    group.join(&[consumer], set, 0).unwrap();
    group.release_topic_set(set).unwrap();
    refused(&mut group, UnknownId, "topic set", |g| g.release_topic_set(set));
}

#[test]
fn bad_names_are_refused() {
    let (mut group, Ids { topic, .. }) = populated();
    let g = &mut group;
    let long = "é".repeat(limits::MAX_NAME_BYTES / 2);
    let too_long = format!("{long}x");
    let names = [
        ("", InvalidArgument, "empty"),
        ("a\0", InvalidArgument, "NUL"),
        (&too_long, Limit, "1024"),
    ];
    for (name, code, cause) in names {
        refused(g, code, cause, |g| g.add_topic(name, Mode::Shared, Storage::Host));
        refused(g, code, cause, |g| g.add_queues(topic, &["good", name]));
        refused(g, code, cause, |g| g.add_consumer(name));
    }
    refused(g, AlreadyExists, "\"t\"", |g| g.add_topic("t", Mode::Shared, Storage::Host));
    refused(g, AlreadyExists, "\"r0\"", |g| g.add_queues(topic, &["new", "r0"]));
    refused(g, AlreadyExists, "\"x\"", |g| g.add_queues(topic, &["x", "y", "x"]));
    refused(g, NotFound, "topic \"T\"", |g| g.find_topic("T"));
    refused(g, NotFound, "Region \"r1\"", |g| g.find_queue(topic, "r1"));
    refused(g, NotFound, "consumer \"a\\nb\"", |g| g.find_consumer("a\nb"));
    assert_eq!(g.add_consumer(&long), g.find_consumer(&long));
}

#[test]
fn bad_settings_are_named() {
    type Spoil = fn(&mut Config);
    let settings: [(&str, Spoil); 6] = [
        ("lease_ms", |config| config.lease_ms = 0),
        ("consumer_timeout_ms", |config| config.consumer_timeout_ms = 0),
        ("stall_timeout_ms", |config| config.stall_timeout_ms = 0),
        ("max_attempts", |config| config.max_attempts = Some(0)),
        ("queue_capacity", |config| config.queue_capacity = 0),
        ("queue_capacity", |config| config.queue_capacity = limits::MAX_EVENTS as u64 + 1),
    ];
    for (setting, spoil) in settings {
        let mut config = Config::default();
        spoil(&mut config);
        assert!(Group::new(config).unwrap_err().to_string().contains(setting));
    }
}

#[test]
fn a_bad_offer_is_refused_whole() {
    let (mut group, Ids { queue, token, .. }) = populated();
    let (g, event) = (&mut group, Event::new(9, 1));
    let huge = Event::new(9, limits::MAX_EVENT_BYTES + 1);
    let batch = Event { entries: limits::MAX_EVENT_ENTRIES + 1, ..event };
    refused(g, QueueFull, "2 of 3", |g| g.offer(queue, &[event, event], LATER_MS));
    refused(g, Limit, "bytes", |g| g.offer(queue, &[huge], LATER_MS));
    refused(g, Limit, "bytes", |g| g.hand_back_resized(token, huge.size_bytes, LATER_MS));
    refused(g, Limit, "entries", |g| g.offer_first(queue, batch, LATER_MS));

    let largest = Event { entries: 1 << 32, ..Event::new(9, 1 << 36) };
    g.offer(queue, &[largest], 0).unwrap();
    refused(g, QueueFull, "3 of 3", |g| g.offer_first(queue, event, LATER_MS));
    g.set_active(queue, false).unwrap();
    refused(g, WrongState, "inactive", |g| g.offer(queue, &[event], LATER_MS));
}

#[test]
fn calls_for_another_kind_of_queue_or_topic_are_refused() {
    let (mut group, Ids { topic, queue, kept, consumer, .. }) = populated();
    let g = &mut group;
    refused(g, WrongState, "built-in", |g| g.offer(kept, &[Event::new(1, 1)], LATER_MS));
    refused(g, WrongState, "built-in", |g| g.set_unoffered(kept, None, LATER_MS));
    refused(g, WrongState, "built-in", |g| g.frontier(kept));
    refused(g, WrongState, "built-in", |g| g.retry(kept, 1, LATER_MS));
    refused(g, WrongState, "host's", |g| g.committed(queue, 1));
    refused(g, WrongState, "host's", |g| g.handed_back(queue));
    refused(g, NotFound, "parked event", |g| g.retry(queue, 1, LATER_MS));
    refused(g, NotFound, "unsettled event", |g| g.discard(queue, 99, LATER_MS));

    let shared = g.find_topic("kept").unwrap();
    let request = Request { consumer, topics: g.topic_set(&[shared]).unwrap(), budget: AMPLE };
    refused(g, WrongState, "drive the poll", |g| g.poll(&request, LATER_MS).map(drop));
    refused(g, WrongState, "shared", |g| g.set_leaders(shared, 0, &[]));
    let twice = [Leader { node: 4, regions: 1 }; 2];
    refused(g, InvalidArgument, "node 4", |g| g.set_leaders(topic, 0, &twice));
}

#[test]
fn a_budget_that_allows_no_event_is_refused() {
    let (mut group, Ids { consumer, set, .. }) = populated();
    for budget in [AMPLE.with_max_events(0), AMPLE.with_max_built_in_events(0)] {
        let request = Request { consumer, topics: set, budget };
        refused(&mut group, InvalidArgument, "at least 1", |g| g.begin_poll(&request, LATER_MS));
    }
}

#[test]
fn poll_steps_out_of_order_are_refused() {
    let (mut group, Ids { poll, .. }) = populated();
    let (g, reports) = (&mut group, [Report::default()]);
    refused(g, WrongState, "planned first", |g| g.next_queue(poll));
    refused(g, WrongState, "no queue", |g| g.admit(poll, &HEAD));
    refused(g, InvalidArgument, "0 reports for 1", |g| g.plan_poll(poll, &[]));

    g.plan_poll(poll, &reports).unwrap();
    refused(g, WrongState, "already planned", |g| g.plan_poll(poll, &reports));
    refused(g, WrongState, "no queue", |g| g.admit(poll, &HEAD));

    g.next_queue(poll).unwrap().unwrap();
    refused(g, WrongState, "refused no event", |g| g.try_send(poll));
    g.admit(poll, &HEAD).unwrap();
    refused(g, WrongState, "no queue", |g| g.admit(poll, &HEAD));
    refused(g, WrongState, "refused no event", |g| g.try_send(poll));

    assert_eq!(g.finish_poll(poll).unwrap().summary.events, 1);
    refused(g, UnknownId, "poll", |g| g.cancel_poll(poll));
}

#[test]
fn ids_are_positive_as_a_java_long() {
    let (_, Ids { topic, queue, consumer, set, poll, token, .. }) = populated();
    let ids = [topic.raw(), queue.raw(), consumer.raw(), set.raw(), poll.raw(), token.raw()];
    assert!(ids.iter().all(|&id| id as i64 > 0), "{ids:?}");
}
