//! A large group that has filled the memory that its process may have. Each case runs in a child
//! process under `ulimit -v`, so that the real allocator refuses.

use std::env;
use std::process::Command;

use weir::{Error, Event, Mode, QueueId, Storage};

use crate::{add_consumers, add_topic, new_group, request};

const REGIONS: usize = 100_000;
const CAP_KIB: usize = 1 << 20;
const CHILD: &str = "WEIR_TEST_UNDER_CAP";

/// Returns whether this is the child, which is to do the work.
fn is_under_cap(test: &str) -> bool {
    if env::var_os(CHILD).is_some() {
        return true;
    }
    let child = Command::new("sh")
        .args(["-c", &format!(r#"ulimit -v {CAP_KIB} && exec "$0" --exact cap::{test}"#)])
        .arg(env::current_exe().unwrap())
        // A thread's own arena is mapped ahead, and so would be room that the cap does not see.
        .envs([(CHILD, "1"), ("MALLOC_ARENA_MAX", "1")])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&child.stdout);
    assert!(said.contains("1 passed"), "{said}{}", String::from_utf8_lossy(&child.stderr));
    false
}

/// The host's own data: all the memory that is left, but for so many megabytes.
fn take_all_but(megabytes: usize) -> Vec<Vec<u8>> {
    let mut taken = Vec::with_capacity(CAP_KIB >> 10);
    let mut next = Vec::new();
    while next.try_reserve_exact(1 << 20).is_ok() {
        taken.push(std::mem::take(&mut next));
    }
    taken.truncate(taken.len() - megabytes);
    taken
}

/// Of the consumers a quarter leave, the first with many events in hand, a quarter fall silent,
/// and the others drain the backlog.
fn fill_and_drain(consumers: usize) {
    let mut group = new_group();
    let topic = add_topic(&mut group, "t", (Mode::Exclusive, Storage::BuiltIn), REGIONS);
    let (consumers, set) =
        (add_consumers(&mut group, consumers), group.topic_set(&[topic]).unwrap());
    group.join(&consumers, set, 0).unwrap();
    while group.next_notice().is_some() {}
    let queues: Vec<QueueId> = group.queues().collect();
    let mut tokens = Vec::with_capacity(weir::limits::MAX_RESPONSE_EVENTS as usize);
    let _hosts_data = take_all_but(32);

    let mut offered = 0;
    // A Region that has its buffers takes more events than one that has none.
    for &queue in queues.iter().chain(&queues) {
        match group.offer(queue, &[Event::new(offered, 1); 2], 0) {
            Ok(()) => offered += 2,
            Err(error) => assert_eq!(error, Error::OutOfMemory),
        }
    }
    assert!((10_000..4 * REGIONS as u64).contains(&offered), "{offered} were offered");

    let (goers, stayers) = consumers.split_at(consumers.len() / 2);
    assert_ne!(group.poll(&request(goers[0], set), 0).unwrap().summary.events, 0);
    while group.poll(&request(goers[0], set), 0).unwrap().summary.events > 0 {}
    goers.iter().step_by(2).for_each(|&leaver| group.leave(leaver, 0).unwrap());
    stayers.iter().for_each(|&stayer| group.keep_alive(stayer, topic, 60_000).unwrap());
    // Responses can stay small for a whole pass over the Regions, since only an empty one gives
    // memory back. But no round may be empty.
    let (mut acked, mut now_ms) = (0, 60_001);
    while acked < offered {
        let before = acked;
        for &consumer in stayers {
            let response = group.poll(&request(consumer, set), now_ms).unwrap();
            tokens.extend(response.deliveries.iter().map(|delivery| delivery.token));
            acked += group.ack_all(&tokens, now_ms, drop) as u64;
            tokens.clear();
        }
        assert!(acked > before, "{acked} of {offered} events were drained");
        now_ms += 100;
    }
}

#[test]
fn ten_thousand_consumers_leave_or_drain_the_backlog() {
    if is_under_cap("ten_thousand_consumers_leave_or_drain_the_backlog") {
        fill_and_drain(10_000);
    }
}

#[test]
fn four_consumers_leave_or_drain_the_backlog() {
    if is_under_cap("four_consumers_leave_or_drain_the_backlog") {
        fill_and_drain(4);
    }
}
