//! Polls that the host drives, with other calls between their steps.

use weir::{Candidate, PollId, Storage, Verdict};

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
