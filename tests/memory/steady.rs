//! Once its buffers have grown, a poll allocates nothing.

use weir::{Backlog, Budget, Candidate, Event, Mode, Report, Request, Storage, Verdict};

use crate::{add_consumers, add_topic, built_in, new_group, poll_and_ack, request};

const MODES: [Mode; 2] = [Mode::Exclusive, Mode::Shared];

#[track_caller]
fn assert_steady(mut cycle: impl FnMut(u64)) {
    // The time passes many reviews of the load, and the samples of the trend.
    let mut cycle = |round: u64| cycle(round * 501);
    (0..200).for_each(&mut cycle);
    assert_eq!(allocation_counter::measure(|| (200..400).for_each(cycle)).count_total, 0);
}

#[test]
fn offering_polling_and_acking_allocate_nothing() {
    for mode in MODES {
        let (mut group, queues, request) = built_in(mode, 4);
        let request = Request { budget: Budget::new(105), ..request };
        let mut tokens = Vec::with_capacity(10);
        group.offer(queues[0], &[Event::new(0, 10); 8], 0).unwrap();
        assert_eq!(poll_and_ack(&mut group, &request, 0), 8, "the first response is small");
        assert_steady(|now_ms| {
            for &queue in &queues {
                group.offer(queue, &[Event::new(now_ms, 10); 5], now_ms).unwrap();
            }
            for expected in [10, 10, 0] {
                tokens.extend(
                    group.poll(&request, now_ms).unwrap().deliveries.iter().map(|d| d.token),
                );
                let acked = tokens.drain(..).filter(|&t| group.ack(t, now_ms).is_accepted());
                assert_eq!(acked.count(), expected);
            }
        });
    }
}

#[test]
fn polls_that_the_host_drives_allocate_nothing() {
    for mode in MODES {
        let mut group = new_group();
        let topic = add_topic(&mut group, "t", (mode, Storage::Host), 40);
        let (consumers, set) = (add_consumers(&mut group, 4), group.topic_set(&[topic]).unwrap());
        group.join(&consumers, set, 0).unwrap();
        let backlog = Backlog { ready: 9, ..Backlog::default() };
        let reports = [Report { backlog, ..Report::default() }; 40];
        let head = Candidate { event_id: 1, size_bytes: 10, failed_attempts: 0 };
        assert_steady(|now_ms| {
            let polls = [0, 1].map(|next| {
                let request = request(consumers[(now_ms as usize + next) % 4], set);
                group.begin_poll(&Request { budget: Budget::new(75), ..request }, now_ms).unwrap()
            });
            for poll in polls {
                let queues = group.poll_queues(poll).unwrap().len();
                group.plan_poll(poll, &reports[..queues]).unwrap();
                while let Some(visit) = group.next_queue(poll).unwrap() {
                    if group.admit(poll, &head).unwrap() == Verdict::Admit {
                        group.committed(visit.queue, head.event_id).unwrap();
                    }
                }
                assert_eq!(group.finish_poll(poll).unwrap().summary.events, 7);
            }
        });
    }
}

#[test]
fn keyed_events_allocate_nothing_either() {
    for mode in MODES {
        let (mut group, queues, request) = built_in(mode, 4);
        let mut tokens = Vec::with_capacity(20);
        assert_steady(|now_ms| {
            for &queue in &queues {
                let keys = [now_ms, 1, 2, 1, now_ms];
                group.offer_keyed(queue, &[Event::new(now_ms, 10); 5], &keys, now_ms).unwrap();
            }
            let mut acked = 0;
            for _ in 0..3 {
                tokens.extend(
                    group.poll(&request, now_ms).unwrap().deliveries.iter().map(|d| d.token),
                );
                acked += group.ack_all(&tokens, now_ms, drop);
                tokens.clear();
            }
            assert_eq!(acked, 20);
        });
    }
}
