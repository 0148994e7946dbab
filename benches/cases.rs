//! The cases of `make bench` through the Rust API, which shows what JNI and Java add.

use std::time::{Duration, Instant};

use weir::{
    Backlog, Budget, Candidate, Config, ConsumerId, Event, Group, Mode, QueueId, Report, Request,
    Storage, TopicSetId, Verdict,
};

const NOW_MS: u64 = 1;
const BATCH: usize = 64;
const KEYS: u64 = 10_000;

struct Setup {
    group: Group,
    topics: TopicSetId,
    queues: Vec<QueueId>,
    consumers: Vec<ConsumerId>,
}

impl Setup {
    fn new(topics: usize, regions: usize, consumers: usize, storage: Storage) -> Self {
        let mut group = Group::new(Config::default()).unwrap();
        let regions: Vec<_> = (0..regions / topics).map(|n| format!("DataRegion[{n}]")).collect();
        let regions: Vec<_> = regions.iter().map(String::as_str).collect();
        let topics: Vec<_> = (0..topics)
            .map(|n| group.add_topic(&format!("topic-{n}"), Mode::Exclusive, storage).unwrap())
            .collect();
        let queues = topics.iter().flat_map(|&t| group.add_queues(t, &regions).unwrap()).collect();
        // A stride that is prime to each size takes the names out of order.
        let names = (0..consumers).map(|n| format!("consumer-{}", n * 7_919 % consumers));
        let consumers = names.map(|name| group.add_consumer(&name).unwrap()).collect();
        Self { topics: group.topic_set(&topics).unwrap(), group, queues, consumers }
    }

    fn joined(mut self) -> Self {
        self.group.join(&self.consumers, self.topics, NOW_MS).unwrap();
        self
    }
}

/// Prints the median time of one operation. Each round says how long its timed part took, so that
/// it can set up, check and undo outside it.
fn measure(case: &str, operations: usize, mut round: impl FnMut() -> Duration) {
    if std::env::args().skip(1).any(|only| !only.starts_with('-') && !case.contains(&only)) {
        return;
    }
    let end = Instant::now() + Duration::from_secs(2);
    let mut times = Vec::new();
    while Instant::now() < end {
        times.push(round());
    }
    times.sort();
    let nanos = times[times.len() / 2].as_nanos() as f64 / operations as f64;
    println!("{case:<17} {nanos:>12.1} ns without JNI");
}

fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

fn poll(size: usize) {
    let Setup { mut group, topics, consumers, .. } =
        Setup::new(1, size, size, Storage::Host).joined();
    let budget = Budget::new(60_397_977).with_one_per_region(true);
    let report =
        Report { backlog: Backlog { ready: 1, ..Backlog::default() }, ..Report::default() };
    let event = Candidate { event_id: 0, size_bytes: 1_000, failed_attempts: 0 };
    let mut poll = |consumer| {
        let poll = group.begin_poll(&Request { consumer, topics, budget }, NOW_MS).unwrap();
        assert_eq!(group.poll_queues(poll).unwrap().len(), 1);
        group.plan_poll(poll, &[report]).unwrap();
        while group.next_queue(poll).unwrap().is_some() {
            assert_eq!(group.admit(poll, &event).unwrap(), Verdict::Admit);
        }
        assert_eq!(group.finish_poll(poll).unwrap().summary.events, 1);
    };
    measure(&format!("poll-{size}"), 1_000, || {
        timed(|| consumers.iter().cycle().take(1_000).copied().for_each(&mut poll)).0
    });
}

fn join(case: &str, topics: usize) {
    let Setup { mut group, topics, .. } =
        Setup::new(topics, 100_000, 10_000, Storage::BuiltIn).joined();
    measure(case, 1, || {
        let (time, (newcomer, owned)) = timed(|| {
            let newcomer = group.add_consumer("newcomer").unwrap();
            group.join(&[newcomer], topics, NOW_MS).unwrap();
            (newcomer, group.owned(newcomer).unwrap().count())
        });
        assert_eq!(owned, 9);
        group.leave(newcomer, NOW_MS).unwrap();
        time
    });
}

fn fresh() {
    measure("fresh", 1, || {
        let setup = Setup::new(1, 100_000, 10_000, Storage::BuiltIn);
        let (time, (owned, _setup)) = timed(|| {
            let setup = setup.joined();
            (
                setup.queues.iter().filter_map(|&queue| setup.group.owner(queue).unwrap()).count(),
                setup,
            )
        });
        assert_eq!(owned, 100_000);
        time
    });
}

fn queue_cycle(case: &str, regions: usize) {
    let Setup { mut group, topics, queues, consumers } =
        Setup::new(1, regions, 1, Storage::BuiltIn);
    let request = Request { consumer: consumers[0], topics, budget: Budget::new(1 << 20) };
    let events: Vec<_> = (0..(BATCH / regions) as u64).map(|id| Event::new(id, 1_000)).collect();
    let mut tokens = Vec::new();
    let mut poll_and_ack = |group: &mut Group| {
        tokens.clear();
        tokens.extend(group.poll(&request, NOW_MS).unwrap().deliveries.iter().map(|d| d.token));
        group.ack_all(&tokens, NOW_MS, drop)
    };
    let offer = |group: &mut Group| {
        queues.iter().for_each(|&queue| group.offer(queue, &events, NOW_MS).unwrap());
    };
    // A new consumer's responses begin small.
    offer(&mut group);
    while poll_and_ack(&mut group) > 0 {}
    let mut cycle = || {
        offer(&mut group);
        assert_eq!(poll_and_ack(&mut group), BATCH);
    };
    measure(case, 100 * BATCH, || timed(|| (0..100).for_each(|_| cycle())).0);
}

/// The core's part of `broker-cycle` or, with keys, of `key-cycle`.
fn acked_singly(case: &str, regions: usize, from_each: usize, has_keys: bool) {
    let Setup { mut group, topics, queues, consumers } =
        Setup::new(1, regions, regions, Storage::BuiltIn).joined();
    let events: Vec<_> = (0..from_each as u64).map(|id| Event::new(id, 1_000)).collect();
    let (mut rng, mut keys, mut tokens) = (fastrand::Rng::with_seed(1), vec![0; from_each], vec![]);
    let mut cycle = || {
        for &queue in &queues {
            if has_keys {
                keys.fill_with(|| rng.u64(..KEYS / regions as u64));
                group.offer_keyed(queue, &events, &keys, NOW_MS).unwrap();
            } else {
                events.iter().for_each(|&event| group.offer(queue, &[event], NOW_MS).unwrap());
            }
        }
        let (mut left, mut turns) = (regions * from_each, consumers.iter().cycle());
        while left > 0 {
            let consumer = *turns.next().unwrap();
            let request = Request { consumer, topics, budget: Budget::new(1 << 20) };
            tokens.extend(group.poll(&request, NOW_MS).unwrap().deliveries.iter().map(|d| d.token));
            left -= tokens.len();
            assert!(tokens.drain(..).all(|token| group.ack(token, NOW_MS).is_accepted()));
        }
    };
    measure(case, 10 * regions * from_each, || timed(|| (0..10).for_each(|_| cycle())).0);
}

fn main() {
    poll(40);
    poll(1_000);
    join("join-1-topic", 1);
    join("join-1000-topics", 1_000);
    fresh();
    queue_cycle("queue-cycle", 1);
    queue_cycle("queue-cycle-16", 16);
    acked_singly("broker-cycle", 1, BATCH, false);
    acked_singly("key-cycle", 4, 250, true);
}
