//! What a group says to people: notices, explanations and names.

use itertools::Itertools;
use weir::{Budget, Error, ErrorCode, Mode, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

fn log(broker: &mut Broker) -> Vec<String> {
    broker.notices().iter().map(ToString::to_string).collect()
}

fn explain(broker: &mut Broker, name: &str) -> String {
    let consumer = broker.consumer(name);
    broker.group.explain(consumer, broker.now_ms).unwrap()
}

#[test]
fn each_notice_is_one_line_whatever_the_names() {
    let mut broker =
        Broker::with(|config| (config.report_moves, config.max_attempts) = (true, Some(1)));
    let [queue] = broker.topic("t\n", Mode::Exclusive, Storage::BuiltIn);
    broker.offer(queue, &[10]);
    broker.poll("\u{1b}\"", AMPLE.with_hard_limit(9));
    broker.poll("\u{1b}\"", AMPLE);
    broker.group.tick(1_000_000);
    broker.group.discard(queue, 1, 0).unwrap();
    let expected = [
        r#"Region "r0" of topic "t\n" moved from nobody to consumer "\u{1b}\"""#,
        r#"Region "r0" of topic "t\n" is blocked by event 1, which needs a limit of 10 bytes"#,
        r#"event 1 of Region "r0" of topic "t\n" was parked after 1 attempts"#,
        r#"consumer "\u{1b}\"" stopped polling and was evicted"#,
        r#"Region "r0" of topic "t\n" moved from consumer "\u{1b}\"" to nobody"#,
        r#"event 1 of Region "r0" of topic "t\n" was discarded after 1 attempts"#,
    ];
    assert_eq!(log(&mut broker), expected);
}

#[test]
fn each_blocking_event_is_announced_once() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::with(|config| config.report_moves = false);
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[10, 20]);
        for (hard_limit, notices) in [(9, 1), (9, 0), (10, 1), (10, 0), (19, 0), (20, 0)] {
            broker.poll_and_ack("c", AMPLE.with_hard_limit(hard_limit));
            broker.poll("c", AMPLE.with_hard_limit(hard_limit));
            assert_eq!(log(&mut broker).len(), notices);
        }
    }
}

#[test]
fn an_explanation_says_what_the_poll_got_why_no_more_and_the_remedy() {
    let mut broker = Broker::eager(|config| config.max_attempts = Some(2));
    let [queue] = broker.exclusive(Storage::BuiltIn);
    assert_eq!(explain(&mut broker, "c"), r#"No poll of consumer "c" has ended yet."#);
    broker.offer(queue, &[10, 20, 30, 40]);
    broker.poll("c", AMPLE.with_hard_limit(9));
    broker.advance(2_500);
    assert_eq!(
        explain(&mut broker, "c"),
        "The last poll of consumer \"c\", 2.5 s ago, was empty because the next event of Region \
         \"r0\" of topic \"t\" has 10 bytes and it can receive only 9; give the consumer a larger \
         limit, or have one with a larger limit take over."
    );

    let steps = [
        (35, "held 2 events of 30 bytes in all because no further event could join it"),
        (
            29,
            "held 1 event of 30 bytes because that event, of Region \"r0\" of topic \"t\", is over",
        ),
        (99, "held 1 event of 40 bytes because its Regions have nothing more"),
        (99, "is on its last attempt"),
        (99, "is parked; retry or discard"),
    ];
    for (bytes, words) in steps {
        for event in broker.poll("c", Budget::new(bytes)).events {
            if event.size_bytes == 40 { broker.nack(event) } else { broker.ack(event) }
        }
        let said = explain(&mut broker, "c");
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_reason_that_is_about_no_queue_names_none() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        let summary = broker.poll("c", AMPLE).summary;
        assert_eq!((summary.queue, summary.needed_bytes), (None, 0));
    }
}

#[test]
fn topics_and_queues_are_listed_by_name() {
    let mut broker = Broker::new();
    let group = &mut broker.group;
    let [b, a] = ["b", "a"].map(|name| group.add_topic(name, Mode::Shared, Storage::Host).unwrap());
    let (of_b, of_a) =
        (group.add_queue(b, "x").unwrap(), group.add_queues(a, &["z", "y"]).unwrap());
    assert_eq!(group.topics().collect_vec(), [a, b]);
    assert_eq!(group.queues().collect_vec(), [of_a[1], of_a[0], of_b]);
    assert_eq!(&*group.topic_name(b).unwrap(), "b");
    assert_eq!(&*group.queue_name(of_a[0]).unwrap().region, "z");
}

#[test]
fn errors_of_the_boundary_have_their_numbers() {
    assert_eq!(Error::Closed.code(), ErrorCode::Closed);
    assert_eq!(Error::Panicked(String::new()).code(), ErrorCode::Panicked);
}

#[test]
fn a_group_shows_its_own_settings() {
    assert_eq!(Broker::with(|config| config.lease_ms = 7).group.config().lease_ms, 7);
}
