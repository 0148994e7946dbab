//! One run: faults on a cluster of nodes, then calm, in which everything must drain.

use fastrand::Rng;
use weir::{Budget, Mode, Storage};

use crate::action::{self, Call, Change, Mix, Pick, Settle};
use crate::node::{Node, Spec};
use crate::seen::Seen;
use crate::{CONSUMERS, NODES, REGIONS, TOPICS, balance};

const FAULTY_STEPS: usize = 1_500;
const SKEWED_ROUNDS: usize = 40;
const DRAIN_ROUNDS: usize = 3_000;
/// Longer than any lease, backoff, timeout or suspension, and than the clock has stepped back.
const AGES_MS: u64 = 4_000_000;

pub struct Cluster {
    rng: Rng,
    trace: bool,
    clock_ms: u64,
    topics: [Option<Spec>; TOPICS],
    silent: [bool; CONSUMERS],
    nodes: Vec<Node>,
    seen: Seen,
}

impl Cluster {
    pub fn new(seed: u64, trace: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let config = action::config(&mut rng);
        let size = if rng.bool() { 1 } else { rng.usize(2..=NODES) };
        if trace {
            println!("{size} nodes, {config:?}");
        }
        let nodes = (0..size).map(|id| Node::new(id, config.clone(), rng.u8(..3) > 0)).collect();
        let (topics, silent, seen) = Default::default();
        Self { rng, trace, clock_ms: 1_000, topics, silent, nodes, seen }
    }

    pub fn run(mut self) -> Seen {
        (0..TOPICS).for_each(|topic| self.step(Change::Topic { topic }));
        (0..self.nodes.len()).for_each(|node| self.step(Change::Learn { node }));
        let mix = Mix::new(&mut self.rng);
        for _ in 0..FAULTY_STEPS {
            let change = mix.draw(&mut self.rng, self.nodes.len());
            self.step(change);
        }

        self.silent = [false; CONSUMERS];
        if self.nodes[0].model.may_follow_load() {
            self.step(Change::Forward { ms: AGES_MS });
            self.skew();
        }
        self.step(Change::Forward { ms: AGES_MS });
        (0..self.nodes.len()).for_each(|node| self.drain(node));
        self.check_balance();
        self.step(Change::Forward { ms: AGES_MS });
        (0..self.nodes.len()).for_each(|node| self.abandon(node));
        self.nodes.iter().for_each(|node| self.seen.add(&node.seen));
        self.seen
    }

    fn step(&mut self, change: Change) {
        self.seen.steps += 1;
        if self.trace {
            println!("{} at {} ms: {change:?}", self.seen.steps, self.clock_ms);
        }
        match change {
            Change::Forward { ms } => self.clock_ms += ms,
            Change::Backward { ms } => self.clock_ms = self.clock_ms.saturating_sub(ms),
            Change::Silence { consumer } => self.silent[consumer] ^= true,
            Change::Lead { topic, region, leader } => {
                if let Some(spec) = &mut self.topics[topic] {
                    spec.leaders[region] = leader;
                }
            }
            Change::Topic { topic } => {
                self.topics[topic] = self.topics[topic].is_none().then(|| self.new_topic());
            }
            Change::Learn { node } => self.nodes[node].learn(&self.topics),
            Change::Call {
                call: Call::Poll { consumer, .. } | Call::BeginPoll { consumer, .. },
                ..
            } if self.silent[consumer] => {}
            Change::Call { node, call } => self.nodes[node].call(call, self.clock_ms),
        }
    }

    fn new_topic(&mut self) -> Spec {
        let rng = &mut self.rng;
        let regions = rng.usize(..=REGIONS);
        Spec {
            mode: if rng.u8(..3) == 0 { Mode::Shared } else { Mode::Exclusive },
            storage: if rng.bool() { Storage::BuiltIn } else { Storage::Host },
            leaders: std::array::from_fn(|n| (n < regions).then(|| rng.usize(..self.nodes.len()))),
        }
    }

    fn call(&mut self, node: usize, call: Call) {
        self.step(Change::Call { node, call });
    }

    /// A slow consumer and a fast one, since random steps seldom keep anyone idle or behind for long.
    fn skew(&mut self) {
        for _ in 0..SKEWED_ROUNDS {
            for (consumer, events) in [(0, 1), (1, 100)] {
                let offer = action::offer(&mut self.rng);
                self.call(0, offer);
                self.poll_and_ack(0, consumer, Budget::new(1_000).with_max_events(events));
            }
            self.step(Change::Forward { ms: 9 });
        }
    }

    fn poll_and_ack(&mut self, node: usize, consumer: usize, budget: Budget) {
        self.call(node, Call::Poll { consumer, topics: [true; TOPICS], budget });
        while !self.nodes[node].receipts.is_empty() {
            self.call(node, Call::Settle { receipt: Pick::FIRST, how: Settle::Ack, keep: false });
        }
    }

    /// Healthy consumers and an operator, who have a bounded number of rounds to settle everything.
    fn drain(&mut self, node: usize) {
        self.step(Change::Learn { node });
        while self.nodes[node].has_open_polls() {
            self.call(node, Call::EndPoll { poll: Pick::FIRST, cancel: false });
        }
        for name in ["paused", "start-delay-ms", "rejoin-wait-ms", "follow-load"] {
            let setting = action::SETTINGS.iter().position(|knob| knob.0 == name).unwrap();
            for topic in 0..TOPICS {
                self.call(node, Call::Configure { topic: Some(topic), setting, value: Some(0) });
            }
        }
        // The leases that have just ended begin their backoffs.
        self.call(node, Call::Tick);
        self.step(Change::Forward { ms: AGES_MS });
        self.nodes[node].stop_writers();
        self.nodes[node].receipts.clear();
        for _ in 0..DRAIN_ROUNDS {
            for consumer in 0..CONSUMERS {
                self.poll_and_ack(node, consumer, Budget::new(1_000));
            }
            if self.nodes[node].is_drained() {
                return;
            }
            self.call(
                node,
                Call::Unpark { queue: Pick::FIRST, event: Pick::FIRST, discard: false },
            );
            self.step(Change::Forward { ms: 9 });
        }
        panic!("node {node} does not drain");
    }

    /// Rule O7: once every consumer has polled every node, the cluster as a whole is balanced.
    fn check_balance(&mut self) {
        let mut loads = [[Some(0); CONSUMERS]; TOPICS];
        for node in 0..self.nodes.len() {
            self.call(node, Call::Join { consumers: [true; CONSUMERS], topics: [true; TOPICS] });
            for queue in &self.nodes[node].model.queues {
                if let Some(owner) = queue.owner {
                    loads[queue.topic][owner] = loads[queue.topic][owner].map(|load| load + 1);
                }
            }
        }
        assert!(balance::is_balanced(&loads), "the cluster is uneven: {loads:?}");
    }

    /// When everyone has gone without a word, nothing of them may remain.
    fn abandon(&mut self, node: usize) {
        self.call(node, Call::Tick);
        (0..CONSUMERS).for_each(|_| self.call(node, Call::ForgetIdle));
        let group = &self.nodes[node].group;
        assert_eq!((group.consumers().count(), group.next_deadline_ms()), (0, None));
    }
}
