//! Rule F3: later events pass one that keeps failing, and an outage keeps the order.

use weir::{Mode, Ordering, QueueId, Storage};

use crate::broker::{AMPLE, Broker};

const STEP_MS: u64 = 100;

/// Takes one event every 100 ms, like a listener.
struct Listener {
    broker: Broker,
    queue: QueueId,
    acked: Vec<u64>,
    failed: Vec<u64>,
}

impl Listener {
    fn of(events: usize) -> Self {
        Self::with(events, Some(7), Ordering::Key)
    }

    fn with(events: usize, pass_after: Option<u32>, ordering: Ordering) -> Self {
        let mut broker =
            Broker::with(|config| (config.pass_after, config.ordering) = (pass_after, ordering));
        let [queue] = broker.topic("t", Mode::Shared, Storage::BuiltIn);
        broker.offer(queue, &vec![10; events]);
        Self { broker, queue, acked: Vec::new(), failed: Vec::new() }
    }

    fn run(&mut self, ms: u64, fails: impl Fn(u64) -> bool) {
        for _ in 0..ms / STEP_MS {
            let polled = self.broker.poll("c", AMPLE.with_max_events(1));
            if let [id] = polled.ids()[..] {
                if fails(id) {
                    self.failed.push(id);
                    self.broker.nack(polled.only());
                } else {
                    self.acked.push(id);
                    self.broker.ack(polled.only());
                }
            }
            self.broker.advance(STEP_MS);
        }
    }

    fn offer(&mut self, events: usize) {
        self.broker.offer(self.queue, &vec![10; events]);
    }
}

#[test]
fn the_rest_flows_past_a_bad_event_which_is_kept_and_tried_ever_less_often() {
    let mut listener = Listener::of(20);
    listener.run(9_000, |id| id == 1);
    assert!(listener.acked.iter().copied().eq(2..=20));
    assert_eq!(listener.failed, [1; 8]);
    listener.run(300_000, |id| id == 1);
    assert_eq!(listener.failed, [1; 18]);
    assert_eq!(listener.broker.status(listener.queue).failing.unwrap().event_id, 1);
    assert_eq!(listener.broker.group.frontier(listener.queue), Ok(None));

    listener.offer(1);
    listener.run(STEP_MS, |id| id == 1);
    assert_eq!(listener.acked.last(), Some(&21));
    listener.run(30_000, |_| false);
    assert_eq!(listener.broker.group.frontier(listener.queue), Ok(Some(21)));
}

#[test]
fn nothing_passes_by_default_or_in_strict_order() {
    let default = weir::Config::default().pass_after;
    for (pass_after, ordering) in [(default, Ordering::Key), (Some(7), Ordering::Strict)] {
        let mut listener = Listener::with(20, pass_after, ordering);
        listener.run(120_000, |id| id == 1);
        assert_eq!(listener.acked, []);
    }
}

#[test]
fn an_outage_of_any_length_lets_at_most_one_event_out_of_order() {
    let mut reordered = Vec::new();
    for outage_ms in (0..=14_000).step_by(STEP_MS as usize).chain([600_000]) {
        let mut listener = Listener::of(50);
        listener.run(outage_ms, |_| true);
        listener.run(36_000, |_| false);
        if !listener.acked.is_sorted() {
            reordered.push(outage_ms);
            assert!(listener.acked[1..].is_sorted());
        }
        assert_eq!(listener.acked.len(), 50);
    }
    // These end between a failure and its witness.
    assert_eq!(reordered, [6_400, 12_800]);
}

#[test]
fn an_event_that_comes_after_an_outage_does_not_pass_the_one_that_waited_alone() {
    for (is_bad, acked) in [(false, vec![1, 2]), (true, vec![2])] {
        let mut listener = Listener::of(1);
        listener.run(60_000, |_| true);
        listener.offer(1);
        listener.run(2 * STEP_MS, |id| is_bad && id == 1);
        assert_eq!(listener.acked, acked);
    }
}

#[test]
fn events_that_failed_in_an_outage_still_pass_a_bad_one() {
    let mut listener = Listener::of(3);
    listener.run(120_000, |_| true);
    listener.run(31_000, |id| id == 1);
    listener.acked.sort_unstable();
    assert_eq!(listener.acked, [2, 3]);
}

#[test]
fn bad_neighbours_are_passed_too() {
    let mut listener = Listener::of(10);
    listener.run(15_000, |id| id <= 2);
    assert!(listener.acked.iter().copied().eq(3..=10));
}

#[test]
fn many_bad_events_do_not_starve_the_rest() {
    let is_bad = |id| id % 3 == 1 && id < 1_500;
    let mut listener = Listener::of(2_000);
    listener.run(700_000, is_bad);
    assert!(listener.acked.iter().copied().eq((1..=2_000).filter(|&id| !is_bad(id))));
}
