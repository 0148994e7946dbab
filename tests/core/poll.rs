//! The cases of rules P1 to P7.

use itertools::{Itertools, iproduct};
use weir::{Budget, Health, Mode, Notice, Order, Reason, Storage};

use crate::broker::{AMPLE, BOTH_HOSTS, Broker};

fn on_both_hosts(case: impl Fn(Broker, Storage)) {
    BOTH_HOSTS.into_iter().for_each(|storage| case(Broker::new(), storage));
}

#[test]
fn the_budget_is_nine_tenths_of_the_limit_rounded_down() {
    let limits = [67_108_864, 0, 1, 10, 19, u64::MAX];
    let budgets = [60_397_977, 0, 0, 9, 17, 16_602_069_666_338_596_453];
    assert_eq!(limits.map(|limit| Budget::nine_tenths_of(limit).bytes), budgets);
}

#[test]
fn a_head_that_does_not_fit_is_deferred_for_free() {
    on_both_hosts(|mut broker, storage| {
        let [less_lag, more_lag] = broker.exclusive(storage);
        broker.offer(less_lag, &[30]);
        broker.offer(more_lag, &[40, 40]);
        let first = broker.poll("c", Budget::new(60));
        assert_eq!((first.sizes(), first.summary.reason), (vec![40], Reason::BudgetFull));
        assert_eq!((first.summary.queue, first.summary.needed_bytes), (Some(less_lag), 30));
        let second = broker.poll("c", Budget::new(60)).only();
        assert_eq!((second.size_bytes, second.attempt), (30, 1));
    });
}

#[test]
fn one_budget_spans_exclusive_and_shared_topics() {
    for (one, other, budget) in iproduct!(BOTH_HOSTS, BOTH_HOSTS, [69, 70]) {
        let mut broker = Broker::new();
        let [exclusive] = broker.topic("exclusive", Mode::Exclusive, one);
        let [shared] = broker.topic("shared", Mode::Shared, other);
        broker.offer(exclusive, &[40, 40]);
        broker.offer(shared, &[30]);
        let first = broker.poll("c", Budget::new(budget));
        if budget == 70 {
            assert_eq!((first.summary.bytes, first.summary.oversized), (70, false));
        } else {
            assert_eq!(first.sizes(), [40]);
            let second = broker.poll("c", Budget::new(budget)).only();
            assert_eq!((second.size_bytes, second.attempt), (30, 1));
        }
    }
}

#[test]
fn a_busy_region_does_not_starve_one_that_never_fits_beside_it() {
    for (budget, busy_size, size) in [(60_397_977, 38_135_206, 30_000_000), (1_000, 100, 950)] {
        on_both_hosts(|mut broker, storage| {
            let [a, b] = broker.exclusive(storage);
            broker.offer(a, &[busy_size; 100]);
            broker.offer(b, &[size]);
            let polls = (0..2).flat_map(|_| broker.poll_and_ack("c", Budget::new(budget)).events);
            let from_b = polls.filter(|event| event.queue == b).collect_vec();
            assert_eq!(from_b.iter().map(|event| event.attempt).collect_vec(), [1]);
        });
    }
}

#[test]
fn any_three_polls_serve_each_of_three_regions_once() {
    for (storage, order) in iproduct!(BOTH_HOSTS, [Order::Lag, Order::RoundRobin]) {
        let mut broker = Broker::with(|config| config.order = order);
        let queues: [_; 3] = broker.exclusive(storage);
        for (queue, backlog) in queues.into_iter().zip([20, 90, 50]) {
            broker.offer(queue, &vec![600; backlog]);
        }
        let served = (0..30).map(|_| broker.poll_and_ack("c", Budget::new(1_000)).only().queue);
        assert!(served.collect_vec().windows(3).all(|three| three.iter().all_unique()));
    }
}

#[test]
fn queues_that_come_back_together_go_by_lag_and_then_by_name() {
    // Events 1 to 4 are in r0, and 5 to 9 in r1, which is delivered first.
    let cases: [(&[u64], _); 3] = [(&[5], [1, 6]), (&[5, 6], [1, 7]), (&[5, 1], [6, 2])];
    for ((acked, next), leaves) in iproduct!(cases, [true, false]) {
        let mut broker = Broker::new();
        let [r0, r1] = broker.topic("t", Mode::Shared, Storage::BuiltIn);
        broker.offer(r0, &[1; 4]);
        broker.offer(r1, &[1; 5]);
        let held = broker.poll("c", AMPLE);
        held.events.iter().filter(|e| acked.contains(&e.id)).for_each(|&e| broker.ack(e));
        if leaves {
            let consumer = broker.consumer("c");
            broker.group.leave(consumer, broker.now_ms).unwrap();
        } else {
            broker.release("c", &held, false);
        }
        assert_eq!(broker.poll("peer", AMPLE).ids()[..2], next);
    }
}

#[test]
fn an_event_over_the_budget_comes_alone_and_flagged() {
    on_both_hosts(|mut broker, storage| {
        let [a, b] = broker.exclusive(storage);
        broker.offer(a, &[100]);
        broker.offer(b, &[2_000, 100]);
        let first = broker.poll_and_ack("c", Budget::new(1_000));
        assert_eq!((first.sizes(), first.summary.oversized), (vec![2_000], true));
        assert_eq!((first.summary.reason, first.summary.queue), (Reason::Alone, Some(b)));
        let second = broker.poll_and_ack("c", Budget::new(1_000));
        assert_eq!((second.ids(), second.summary.oversized), (vec![1, 3], false));
    });
}

#[test]
fn an_exact_fit_is_allowed() {
    on_both_hosts(|mut broker, storage| {
        let queues: [_; 3] = broker.exclusive(storage);
        queues.into_iter().for_each(|queue| broker.offer(queue, &[1]));
        assert_eq!(broker.poll("c", Budget::new(2)).sizes(), [1, 1]);
    });
}

#[test]
fn a_poll_looks_for_a_smaller_event_in_eight_waiting_regions() {
    for (large_ones, sizes) in [(7, vec![600, 10]), (8, vec![600])] {
        let mut broker = Broker::new();
        let queues: [_; 11] = broker.exclusive(Storage::BuiltIn);
        queues[..2 + large_ones].iter().for_each(|&queue| broker.offer(queue, &[600; 2]));
        broker.offer(queues[10], &[10]);
        broker.poll_and_ack("c", AMPLE.with_max_events(1));
        assert_eq!(broker.poll("c", Budget::new(1_000)).sizes(), sizes);
    }
}

#[test]
fn a_slow_consumer_gets_one_event_from_each_of_16_regions_in_turn() {
    for storage in BOTH_HOSTS {
        let mut broker = Broker::new();
        let queues: [_; 48] = broker.exclusive(storage);
        queues.into_iter().for_each(|queue| broker.offer(queue, &[1; 2]));
        let mut served = Vec::new();
        for _ in 0..3 {
            let polled = broker.poll("c", AMPLE);
            assert_eq!((polled.events.len(), polled.summary.reason), (16, Reason::Paced));
            served.extend(polled.events.iter().map(|event| event.queue));
            broker.advance(10_000);
            polled.events.into_iter().for_each(|event| broker.ack(event));
        }
        assert!(served.iter().all_unique());
    }
}

#[test]
fn a_response_is_filled_round_after_round() {
    let budgets = [
        (AMPLE, vec![3, 1, 4, 2, 5]),
        (AMPLE.with_max_events(3), vec![3, 1, 4]),
        (AMPLE.with_one_per_region(true), vec![3, 1]),
    ];
    for (budget, ids) in budgets {
        on_both_hosts(|mut broker, storage| {
            let [a, b] = broker.exclusive(storage);
            broker.offer(a, &[1; 2]);
            broker.offer(b, &[1; 3]);
            assert_eq!(broker.poll("c", budget).ids(), ids);
        });
    }
}

#[test]
fn an_event_over_the_hard_limit_blocks_only_its_region() {
    for (storage, mode) in iproduct!(BOTH_HOSTS, [Mode::Exclusive, Mode::Shared]) {
        let mut broker = Broker::new();
        let [stuck, flowing] = broker.topic("t", mode, storage);
        let small = Budget::new(900).with_hard_limit(1_000);
        broker.offer(stuck, &[1_001, 5]);
        for _ in 0..12 {
            broker.offer(flowing, &[1_000]);
            assert_eq!(broker.poll_and_ack("small", small).sizes(), [1_000]);
        }
        let summary = broker.poll("small", small).summary;
        assert_eq!((summary.reason, summary.needed_bytes), (Reason::Blocked, 1_001));
        let status = broker.status(stuck);
        assert_eq!(status.health, Health::Blocked);
        assert_eq!(status.blocked.map(|head| (head.event_id, head.size_bytes)), Some((1, 1_001)));
        let mut notices = broker.notices();
        notices.retain(|notice| !matches!(notice, Notice::Moved { .. }));
        assert!(matches!(notices[..], [Notice::Blocked { event_id: 1, size_bytes: 1_001, .. }]));

        let gone = broker.consumer("small");
        broker.group.leave(gone, broker.now_ms).unwrap();
        let event = broker.poll("large", Budget::new(900).with_hard_limit(1_001)).only();
        assert_eq!((event.id, event.attempt), (1, 1));
        assert_eq!(broker.status(stuck).health, Health::CatchingUp);
    }
}

#[test]
fn a_shared_queue_is_not_blocked_while_a_live_consumer_can_take_its_head() {
    on_both_hosts(|mut broker, storage| {
        let [queue] = broker.topic("t", Mode::Shared, storage);
        broker.poll("large", AMPLE.with_hard_limit(2_000));
        broker.offer(queue, &[2_000]);
        broker.advance(30_000);
        assert_eq!(broker.poll("small", AMPLE.with_hard_limit(10)).summary.reason, Reason::Blocked);
        assert_eq!((broker.status(queue).health, broker.notices()), (Health::CatchingUp, vec![]));
        broker.advance(30_001);
        assert_eq!(broker.status(queue).health, Health::Blocked);
    });
}

#[test]
fn a_page_that_turns_out_too_large_blocks_at_no_cost() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::BuiltIn);
    broker.offer(queue, &[10]);
    let token = broker.poll("c", AMPLE.with_hard_limit(1_000)).only().token.unwrap();
    assert!(broker.group.hand_back_resized(token, 3_000, 0).unwrap().is_accepted());
    assert_eq!(broker.status(queue).blocked.map(|head| head.size_bytes), Some(3_000));
    let again = broker.poll("c", AMPLE.with_hard_limit(3_000)).only();
    assert_eq!((again.size_bytes, again.attempt), (3_000, 1));

    broker.group.hand_back_resized(again.token.unwrap(), 3_000, 0).unwrap();
    let consumer = broker.consumer("c");
    broker.group.leave(consumer, 0).unwrap();
    assert_eq!(broker.status(queue).blocked, None, "a page at the limit was never refused");
}

#[test]
fn an_empty_poll_says_why() {
    on_both_hosts(|mut broker, storage| {
        let [queue] = broker.exclusive(storage);
        assert_eq!(broker.poll("owner", AMPLE).summary.reason, Reason::CaughtUp);
        assert_eq!(broker.poll("spare", AMPLE).summary.reason, Reason::OwnsNothing);
        broker.offer(queue, &[1]);
        broker.poll("owner", AMPLE);
        let summary = broker.poll("owner", AMPLE).summary;
        assert_eq!((summary.reason, summary.queue), (Reason::InFlight, Some(queue)));
    });
}
