//! A poll costs what it serves. Its work is counted by its memory: it makes room for each queue
//! that it visits, and has no room from an earlier poll while another has taken the spare buffers.

use weir::{Budget, Event, Group, Mode, Reason, Request};

use crate::backlog::{Backlog, shapes};
use crate::built_in;

const SIZES: [usize; 2] = [100, 2_000];

/// A poll of no topic, which stays open.
fn take_spare_buffers(group: &mut Group, request: Request, now_ms: u64) {
    let (consumer, topics) = (group.add_consumer("other").unwrap(), group.topic_set(&[]).unwrap());
    group.begin_poll(&Request { consumer, topics, ..request }, now_ms).unwrap();
}

#[test]
fn a_poll_visits_no_more_of_a_large_backlog_than_of_a_small_one() {
    for shape in shapes() {
        let [small, large] = SIZES.map(|regions| {
            let mut backlog = Backlog::new(regions, shape);
            for _ in 0..2 * Backlog::FIRST_POLLS {
                backlog.poll();
                backlog.work();
            }
            take_spare_buffers(&mut backlog.group, backlog.request, backlog.now_ms);
            let bytes = allocation_counter::measure(|| backlog.poll()).bytes_current;
            backlog.work();
            bytes
        });
        assert!(small > 0 && large <= small * 3 / 2, "{shape:?}: {small} and {large} bytes");
    }
}

#[test]
fn a_poll_visits_no_region_whose_events_are_all_in_flight() {
    for mode in [Mode::Exclusive, Mode::Shared] {
        let [small, large] = SIZES.map(|regions| {
            let (mut group, queues, request) = built_in(mode, regions);
            let request = Request { budget: Budget::new(50), ..request };
            queues.iter().for_each(|&queue| group.offer(queue, &[Event::new(1, 1)], 0).unwrap());
            while group.poll(&request, 0).unwrap().summary.events > 0 {}
            take_spare_buffers(&mut group, request, 0);
            let poll =
                || assert_eq!(group.poll(&request, 0).unwrap().summary.reason, Reason::InFlight);
            allocation_counter::measure(poll).bytes_current
        });
        assert_eq!(small, large);
    }
}
