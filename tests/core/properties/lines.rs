//! Rule P5 with hundreds of Regions: a poll in one call, which keeps them in line, gives what a poll
//! that ranks them all gives.

use fastrand::Rng;
use itertools::Itertools;
use proptest::prelude::any;
use weir::{Budget, Storage};

use super::for_all;
use crate::broker::Broker;

const REGIONS: usize = 700;

fn history(seed: u64, in_one_call: bool) -> Vec<String> {
    let (mut broker, mut rng) = (Broker::new(), Rng::with_seed(seed));
    let queues: [_; REGIONS] = broker.exclusive(Storage::BuiltIn);
    for (setting, value) in [("order", "round-robin"), ("max-in-flight", "2"), ("backoff-ms", "50")]
    {
        broker.group.configure(setting, rng.bool().then_some(value)).unwrap();
    }
    queues.iter().for_each(|&queue| broker.offer(queue, &vec![10; rng.usize(..6)]));
    let (mut held, mut log) = (Vec::new(), Vec::new());
    for _ in 0..120 {
        let most = if rng.u8(..30) == 0 { 900 } else { rng.u32(1..40) };
        let budget = Budget::new(if rng.u8(..8) == 0 { 95 } else { 1 << 20 }).with_max_events(most);
        let request = broker.request(if rng.u8(..60) == 0 { "other" } else { "c" }, budget);
        let response = if in_one_call {
            broker.group.poll(&request, broker.now_ms).unwrap()
        } else {
            let poll = broker.group.begin_poll(&request, broker.now_ms).unwrap();
            broker.group.plan_poll(poll, &[]).unwrap();
            assert_eq!(broker.group.next_queue(poll).unwrap(), None);
            broker.group.finish_poll(poll).unwrap()
        };
        let ids = response.deliveries.iter().map(|delivery| delivery.event_id).collect_vec();
        log.push(format!("{ids:?} {:?}", response.summary.reason));
        held.extend(response.deliveries.iter().map(|delivery| delivery.token));
        for token in held.drain(..rng.usize(..=held.len())) {
            match rng.u8(..10) {
                0 => broker.group.nack(token, broker.now_ms),
                1 => broker.group.hand_back(token, broker.now_ms),
                _ => broker.group.ack(token, broker.now_ms),
            };
        }
        (0..15).for_each(|_| broker.offer(queues[rng.usize(..REGIONS)], &[rng.u64(1..30)]));
        broker.advance(10);
    }
    log
}

#[test]
fn a_line_changes_no_response() {
    for_all(12, any::<u64>(), |seed| {
        for (lined, ranked) in history(seed, true).into_iter().zip(history(seed, false)) {
            assert_eq!(lined, ranked);
        }
    });
}
