//! Rules K5 and K6: memory goes with the unsettled events, not with the keys or the time.

use weir::{Event, Mode};

use crate::{built_in, poll_and_ack};

#[test]
fn keys_that_flow_past_a_parked_one_leave_nothing_behind() {
    let (mut group, queues, request) = built_in(Mode::Exclusive, 1);
    group.configure("max-attempts", Some("1")).unwrap();
    group.offer_keyed(queues[0], &[Event::new(0, 10)], &[0], 0).unwrap();
    let token = group.poll(&request, 0).unwrap().deliveries[0].token;
    group.nack(token, 0);
    let mut pass = |key: u64| {
        group.offer_keyed(queues[0], &[Event::new(key, 10)], &[key], 0).unwrap();
        assert_eq!(poll_and_ack(&mut group, &request, 0), 1);
    };
    (1..100).for_each(&mut pass);
    assert_eq!(allocation_counter::measure(|| (100..20_000).for_each(pass)).bytes_current, 0);
}

#[test]
fn a_keyed_event_takes_under_450_bytes_until_it_is_settled() {
    let (mut group, queues, request) = built_in(Mode::Exclusive, 1);
    let (events, keys): (Vec<_>, Vec<_>) = (0..20_000).map(|n| (Event::new(n, 10), n)).unzip();
    let held =
        allocation_counter::measure(|| group.offer_keyed(queues[0], &events, &keys, 0).unwrap());
    assert!(held.bytes_current < 450 * 20_000, "{}", held.bytes_current);
    let request = weir::Request { budget: request.budget.with_max_events(100), ..request };
    let freed = allocation_counter::measure(|| while poll_and_ack(&mut group, &request, 0) > 0 {});
    assert!(held.bytes_current + freed.bytes_current < 100_000, "{held:?} {freed:?}");
}
