//! Polls that the host drives, with other calls between their steps.

use weir::{Backlog, Candidate, Failing, Mode, PollId, Reason, Report, Storage, Verdict};

use crate::broker::{AMPLE, Broker};

const HEAD: Candidate = Candidate { event_id: 1, size_bytes: 10, failed_attempts: 0 };

/// A poll that has been sent to its first queue.
fn visiting(broker: &mut Broker, consumer: &str) -> PollId {
    let request = broker.request(consumer, AMPLE);
    let poll = broker.plan(&request);
    broker.group.next_queue(poll).unwrap().unwrap();
    poll
}

#[test]
fn a_stalled_poll_that_was_passed_gets_nothing_though_its_region_has_come_back() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    broker.offer(queue, &[10]);
    let stalled = visiting(&mut broker, "A");
    broker.advance(60_001);
    broker.poll("B", AMPLE).only();
    broker.advance(60_001);
    assert_eq!(broker.poll("A", AMPLE).ids(), []);
    assert_eq!(broker.group.admit(stalled, &HEAD), Ok(Verdict::Defer));
}

#[test]
fn no_poll_overtakes_one_that_has_the_head_in_hand_until_the_timeout() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    broker.offer(queue, &[10]);
    visiting(&mut broker, "A");
    broker.advance(60_000);
    let summary = broker.poll("A", AMPLE).summary;
    assert_eq!((summary.events, summary.reason, summary.wait_ms), (0, Reason::NotReady, 100));
    broker.advance(1);
    assert_eq!(broker.poll("A", AMPLE).ids(), [1]);
}

#[test]
fn a_refused_event_that_is_sent_anyway_counts_and_ends_the_response() {
    let mut broker = Broker::new();
    let _: [_; 2] = broker.exclusive(Storage::Host);
    let request = broker.request("A", weir::Budget::new(15));
    let poll = broker.plan(&request);
    let group = &mut broker.group;
    for verdict in [Verdict::Admit, Verdict::Defer] {
        group.next_queue(poll).unwrap().unwrap();
        assert_eq!(group.admit(poll, &HEAD), Ok(verdict));
    }
    assert_eq!(group.try_send(poll), Ok(true));
    assert_eq!(group.next_queue(poll), Ok(None));
    let summary = group.finish_poll(poll).unwrap().summary;
    assert_eq!((summary.events, summary.bytes, summary.oversized), (2, 20, true));
}

#[test]
fn a_stuck_event_is_sent_only_if_its_consumer_can_receive_it() {
    for (hard_limit_bytes, sent) in [(9, false), (10, true)] {
        let mut broker = Broker::new();
        let [_] = broker.exclusive(Storage::Host);
        let request = broker.request("A", AMPLE.with_hard_limit(hard_limit_bytes));
        let poll = broker.plan(&request);
        let group = &mut broker.group;
        for head in [Candidate { size_bytes: 1, ..HEAD }, HEAD] {
            group.next_queue(poll).unwrap().unwrap();
            group.admit(poll, &head).unwrap();
        }
        assert_eq!(group.try_send(poll), Ok(sent));
        assert_eq!(group.finish_poll(poll).unwrap().summary.events, 1 + u32::from(sent));
    }
}

#[test]
fn a_cancelled_poll_hands_back_what_it_leased() {
    let mut broker = Broker::new();
    let [built_in] = broker.exclusive(Storage::BuiltIn);
    let [_] = broker.topic("kept", Mode::Exclusive, Storage::Host);
    broker.offer(built_in, &[10]);
    let poll = visiting(&mut broker, "A");
    assert_eq!(broker.group.poll_deliveries(poll).unwrap().len(), 1);
    broker.group.cancel_poll(poll).unwrap();
    assert_eq!(broker.poll("A", AMPLE).only().attempt, 1);
}

#[test]
fn a_queue_with_lag_and_no_event_ready_is_worth_a_short_wait() {
    for in_flight in [0, 1] {
        let mut broker = Broker::new();
        let [_] = broker.exclusive(Storage::Host);
        let request = broker.request("A", AMPLE);
        let poll = broker.group.begin_poll(&request, 0).unwrap();
        let backlog = Backlog { in_flight, lingering: 1, ..Backlog::default() };
        let report = Report { backlog, holder: Some(request.consumer), ..Report::default() };
        broker.group.plan_poll(poll, &[report]).unwrap();
        while broker.group.next_queue(poll).unwrap().is_some() {}
        let summary = broker.group.finish_poll(poll).unwrap().summary;
        assert_eq!((summary.reason, summary.wait_ms), (Reason::NotReady, 100));
    }
}

#[test]
fn the_status_names_the_event_that_has_failed_longest_until_it_is_committed() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    let steps = [
        (1, 0, None),
        (1, 2, Some((1, 2))),
        (2, 1, Some((1, 2))),
        (2, 5, Some((1, 2))),
        (1, 3, Some((1, 3))),
    ];
    broker.offer(queue, &[10]);
    for (event_id, failed_attempts, worst) in steps {
        let poll = visiting(&mut broker, "A");
        broker.group.admit(poll, &Candidate { event_id, failed_attempts, ..HEAD }).unwrap();
        broker.group.finish_poll(poll).unwrap();
        broker.group.committed(queue, 99).unwrap();
        let worst = worst.map(|(event_id, attempts)| Failing { event_id, attempts });
        assert_eq!(broker.status(queue).failing, worst);
    }
    broker.group.committed(queue, 1).unwrap();
    assert_eq!(broker.status(queue).failing, Some(Failing { event_id: 2, attempts: 5 }));
    broker.group.committed(queue, 2).unwrap();
    assert_eq!(broker.status(queue).failing, None);
}

#[test]
fn a_refused_event_holds_up_only_its_own_region_while_it_is_put_back() {
    let mut broker = Broker::new();
    let queues: [_; 2] = broker.exclusive(Storage::Host);
    queues.into_iter().for_each(|queue| broker.offer(queue, &[10]));
    let request = broker.request("A", AMPLE.with_hard_limit(9));
    let refusing = broker.plan(&request);
    assert_eq!(broker.group.next_queue(refusing).unwrap().unwrap().queue, queues[0]);
    assert_eq!(broker.group.admit(refusing, &HEAD), Ok(Verdict::Blocked));
    assert_eq!(broker.poll("A", AMPLE).ids(), [2]);
}
