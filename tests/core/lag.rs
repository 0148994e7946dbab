//! The cases of rules L1 to L4, and L7.

use weir::{Backlog, Event, Health, Mode, Report, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

fn wal(wal_index: i64, next_index: i64) -> Backlog {
    Backlog { wal_index, next_index, ..Backlog::default() }
}

/// The lag that a group shows for a host's queue with this backlog.
fn shown(backlog: Backlog) -> u64 {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    broker.group.report(queue, &Report { backlog, ..Report::default() }, 0).unwrap();
    broker.group.queue_status(queue, 0).unwrap().lag.unwrap()
}

#[test]
fn an_event_of_no_entries_is_work_even_at_the_end_of_time() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.group.offer(queue, &[Event { entries: 0, ..Event::new(1, 1) }], u64::MAX).unwrap();
    assert_eq!(broker.group.queue_status(queue, u64::MAX).unwrap().health, Health::CatchingUp);
}

#[test]
fn an_unread_log_is_all_lag() {
    assert_eq!(shown(wal(300_000, 1)), 300_000);
}

#[test]
fn reading_an_entry_does_not_lower_the_lag() {
    let backlog = Backlog { lingering: 1, ..wal(300_000, 2) };
    assert_eq!((backlog.gap(), shown(backlog)), (299_999, 300_000));
}

#[test]
fn an_event_is_lag_until_it_is_acked() {
    let read = wal(1, 2);
    let stages = [
        Backlog { buffered: 1, ..read },
        Backlog { lingering: 1, ..read },
        Backlog { ready: 1, ..read },
        Backlog { in_flight: 1, ..read },
        read,
    ];
    assert_eq!(stages.map(shown), [1, 1, 1, 1, 0]);
}

#[test]
fn pending_entries_overlap_the_gap() {
    let backlog = Backlog { in_flight: 3, ready: 2, lingering: 1, pending: 100, ..wal(300_000, 1) };
    assert_eq!(shown(backlog), 300_006);
    assert_eq!(shown(Backlog { wal_index: 300_500, ..backlog }), 300_506);
    assert_eq!(shown(Backlog { wal_index: 40, ..backlog }), 106);
}

#[test]
fn a_log_that_is_read_or_empty_has_no_gap() {
    let backlogs = [wal(100, 106), wal(0, 0), wal(0, -5), wal(-1, -1), wal(-1, 1), wal(7, 7)];
    assert_eq!(backlogs.map(|backlog| backlog.gap()), [0, 0, 0, 0, 0, 1]);
}

#[test]
fn lag_saturates() {
    assert_eq!(shown(Backlog { ready: 1 << 63, ..wal(i64::MAX, 0) }), u64::MAX);
    assert_eq!(shown(Backlog { ready: u64::MAX, in_flight: 2, ..wal(9, 1) }), u64::MAX);
}

#[test]
fn an_event_after_an_idle_hour_is_not_a_stall() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        broker.poll_and_ack("c", AMPLE);
        broker.advance(3_600_000);
        assert_eq!(broker.status(queue).health, Health::CaughtUp);
        broker.offer(queue, &[1]);
        broker.advance(1_000);
        assert_eq!(broker.status(queue).health, Health::CatchingUp);
    }
}

#[test]
fn events_that_nobody_polls_stall_and_progress_restarts_the_timer() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(storage);
        broker.offer(queue, &[1]);
        for _ in 0..2 {
            broker.advance(60_000);
            broker.offer(queue, &[1]);
            assert_eq!(broker.status(queue).health, Health::CatchingUp);
            broker.advance(1);
            assert_eq!(broker.status(queue).health, Health::Stalled);
            broker.poll_and_ack("c", AMPLE.with_max_events(1));
        }
    }
}

#[test]
fn a_built_in_queue_gives_entries_bytes_and_age() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::BuiltIn);
    let batch = Event { entries: 64, timestamp_ms: 400, ..Event::new(1, 700) };
    broker.group.offer(queue, &[batch, Event::new(2, 50)], 1_000).unwrap();
    broker.group.set_unoffered(queue, Some(35), 1_000).unwrap();
    broker.advance(500);
    let status = broker.status(queue);
    assert_eq!((status.lag, status.bytes, status.age_ms), (Some(100), Some(750), Some(1_100)));

    broker.poll_and_ack("c", AMPLE.with_max_events(1));
    let status = broker.status(queue);
    assert_eq!((status.lag, status.bytes, status.age_ms), (Some(36), Some(50), Some(500)));
}

#[test]
fn a_lag_that_the_host_cannot_know_is_unknown() {
    let mut broker = Broker::new();
    let [built_in] = broker.exclusive(Storage::BuiltIn);
    let [kept] = broker.topic("kept", Mode::Exclusive, Storage::Host);
    assert_eq!(broker.group.queue_status(kept, 0).unwrap().lag, None);

    broker.group.set_unoffered(built_in, None, 0).unwrap();
    broker.group.report(kept, &Report { lag_unknown: true, ..Report::default() }, 0).unwrap();
    for queue in [built_in, kept] {
        let status = broker.group.queue_status(queue, 0).unwrap();
        assert_eq!((status.lag, status.health), (None, Health::CatchingUp));
    }
}

#[test]
fn a_reader_at_a_negative_index_has_an_unknown_lag() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    let report = Report { backlog: wal(999, -1_001), ..Report::default() };
    broker.group.report(queue, &report, 0).unwrap();
    assert_eq!(broker.group.queue_status(queue, 0).unwrap().lag, None);
    assert_eq!([wal(-1, -1), wal(999, 0)].map(shown), [0, 1_000]);
}

#[test]
fn totals_add_up_the_active_queues_and_are_unknown_if_a_part_is() {
    let mut broker = Broker::new();
    let [first, second, follower] = broker.exclusive(Storage::BuiltIn);
    let [kept] = broker.topic("kept", Mode::Exclusive, Storage::Host);
    let topic = broker.group.find_topic("t").unwrap();
    broker.offer(first, &[1, 1]);
    broker.advance(60_001);
    broker.offer(second, &[1]);
    broker.group.set_active(follower, false).unwrap();

    let of_topic = broker.group.topic_totals(topic, 0).unwrap();
    assert_eq!((of_topic.regions, of_topic.lag, of_topic.health), (2, Some(3), Health::Stalled));
    assert_eq!(broker.group.totals(0).lag, None);
    broker.offer(kept, &[1]);
    assert_eq!(broker.group.totals(0).lag, Some(4));
}
