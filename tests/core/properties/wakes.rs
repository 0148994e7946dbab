//! Rule P10 over random histories: who is named gets something, and nobody else who waits would.

use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::any;
use weir::{Budget, Mode, QueueId};

use super::for_all;
use crate::broker::{AMPLE, BOTH_HOSTS, Broker, Got};

const SETTINGS: [(&str, &[&str]); 7] = [
    ("paused", &["true", "false", "false"]),
    ("max-in-flight", &["1", "2", "unlimited"]),
    ("ordering", &["none", "owner"]),
    ("backoff-ms", &["0", "30"]),
    ("handover", &["commit", "poll"]),
    ("handover-grace-ms", &["0", "30"]),
    ("start-delay-ms", &["0", "30"]),
];

struct Host {
    broker: Broker,
    queues: Vec<QueueId>,
    held: Vec<Got>,
    waiting: BTreeSet<String>,
}

impl Host {
    /// Returns whether it got anything.
    fn poll(&mut self, name: &str) -> bool {
        let events = self.broker.poll(name, budget_of(name)).events;
        self.waiting.remove(name);
        self.waiting.extend(events.is_empty().then(|| name.to_string()));
        self.held.extend(&events);
        !events.is_empty()
    }

    fn act(&mut self, rng: &mut Rng) {
        let name = format!("c{}", rng.usize(..4));
        match rng.usize(..12) {
            0..3 => self.broker.offer(self.queues[rng.usize(..self.queues.len())], &[1]),
            3..6 => _ = self.poll(&name),
            6..9 if !self.held.is_empty() => {
                let event = self.held.swap_remove(rng.usize(..self.held.len()));
                [Broker::ack, Broker::nack, Broker::hand_back][rng.usize(..3)](
                    &mut self.broker,
                    event,
                );
                self.broker.refresh(event.queue);
            }
            9 => {
                let consumer = self.broker.consumer(&name);
                self.broker.group.evict(consumer, self.broker.now_ms).unwrap();
                self.waiting.remove(&name);
            }
            10 => {
                let (setting, values) = SETTINGS[rng.usize(..SETTINGS.len())];
                self.broker.group.configure(setting, rng.choice(values).copied()).unwrap();
            }
            _ => self.broker.advance(20),
        }
    }
}

fn budget_of(name: &str) -> Budget {
    if name == "c0" { AMPLE } else { AMPLE.with_max_events(1) }
}

#[test]
fn exactly_those_who_would_get_something_are_named() {
    let named = std::cell::Cell::new(0);
    for_all(400, any::<u64>(), |seed| {
        let (mut broker, mut rng) =
            (Broker::with(|config| config.max_attempts = None), Rng::with_seed(seed));
        let mut queues =
            broker.topic::<3>("a", Mode::Exclusive, BOTH_HOSTS[rng.usize(..2)]).to_vec();
        queues.extend(broker.topic::<2>("b", Mode::Shared, BOTH_HOSTS[rng.usize(..2)]));
        let mut host = Host { broker, queues, held: Vec::new(), waiting: BTreeSet::new() };
        for step in 0..200 {
            host.act(&mut rng);
            while let Some(name) = host.broker.next_woken() {
                assert!(host.waiting.contains(&name) && host.poll(&name), "{name} at {step}");
                named.set(named.get() + 1);
            }
            // Seldom, since a poll also makes Weir look at its queues again.
            if let Some(name) = rng.choice(&host.waiting).filter(|_| step % 5 == 0).cloned() {
                assert!(!host.poll(&name), "{name} was missed at {step}");
            }
        }
    });
    assert!(named.get() > 3_000, "{named:?}");
}
