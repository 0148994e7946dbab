//! One group whose events have keys, most of them, through seeded faults.

mod model;

use fastrand::Rng;
use weir::{
    Budget, Config, ConsumerId, Event, Exhausted, Group, Handover, Mode, QueueId, Reason, Request,
    Response, Storage, Token, TopicId, TopicSetId,
};

use crate::{CONSUMERS, NAMES};
use model::{Entry, Model, READY, State};

const STEPS: usize = 300;
const KEYS: u64 = 4;

struct Run {
    group: Group,
    model: Model,
    rng: Rng,
    topic: TopicId,
    topics: TopicSetId,
    queues: Vec<QueueId>,
    /// Each consumer's budget, while its last poll was empty.
    waiting: [Option<Budget>; CONSUMERS],
    /// Tokens, each with its event and the number of its delivery.
    receipts: Vec<(Token, u64, u64)>,
    events_made: u64,
    found_held: u64,
}

/// Returns how often a key changed hands, an acked event came again, and a poll found keys held.
pub fn run(seed: u64, trace: bool) -> [u64; 3] {
    let mut run = Run::new(seed);
    for _ in 0..STEPS {
        let kind = run.step();
        if trace {
            println!("keys, a step of kind {kind}: {:?}", run.model.entries);
        }
        run.check();
    }
    run.drain();
    [run.model.moves, run.model.repeats, run.found_held]
}

impl Run {
    fn new(seed: u64) -> Self {
        let (mut rng, mut config) = (Rng::with_seed(seed), Config::default());
        (config.lease_ms, config.consumer_timeout_ms) = (rng.u64(20..400), rng.u64(20..400));
        (config.backoff_ms, config.borrow_after_ms) = (rng.u64(..3) * 10, rng.u64(..3) * 10);
        config.max_attempts = Some(rng.u32(..4)).filter(|&most| most > 0);
        config.exhausted = if rng.bool() { Exhausted::Park } else { Exhausted::Discard };
        config.handover = if rng.u8(..3) == 0 { Handover::Poll } else { Handover::Commit };
        config.max_in_flight = rng.bool().then(|| rng.u32(1..20));
        config.handover_grace_ms = [0, 30, Config::GRACE_OF_THE_LEASE][rng.usize(..3)];
        let mut group = Group::with_seed(config.clone(), seed).unwrap();
        let mode = if rng.u8(..5) == 0 { Mode::Shared } else { Mode::Exclusive };
        let topic = group.add_topic("t", mode, Storage::BuiltIn).unwrap();
        let queues = group.add_queues(topic, &["r0", "r1", "r2"][..rng.usize(1..=3)]).unwrap();
        let (topics, mut model) = (group.topic_set(&[topic]).unwrap(), Model::default());
        model.config = config;
        let (waiting, receipts, events_made, found_held) = Default::default();
        Self {
            group,
            model,
            rng,
            topic,
            topics,
            queues,
            waiting,
            receipts,
            events_made,
            found_held,
        }
    }

    fn step(&mut self) -> u8 {
        let (who, queue) = (self.rng.usize(..CONSUMERS), self.rng.usize(..self.queues.len()));
        let kind = self.rng.u8(..100);
        match kind {
            0..14 => self.offer(queue),
            14..40 => {
                let budget = Budget::new(self.rng.u64(10..200)).with_max_events(self.rng.u32(1..9));
                self.poll(who, if who % 2 == 0 { budget.with_hard_limit(50) } else { budget });
            }
            40..73 => self.answer(),
            73..75 => self.discard(),
            75 => self.withdraw_key(queue),
            76 => self.set_done_at_poll(who),
            77..86 => {
                let ms = if self.rng.u8(..10) == 0 { 150 } else { self.rng.u64(1..20) };
                self.advance(ms);
            }
            86..92 => self.wake(who),
            92..95 => self.part_with(who),
            95..98 => self.unpark(),
            98 => self.discard_key(queue),
            _ => {
                self.group.seek(self.queues[queue]).unwrap();
                self.model.entries.retain(|_, entry| entry.key.0 != queue);
            }
        }
        kind
    }

    fn consumer(&mut self, who: usize) -> ConsumerId {
        self.group.add_consumer(NAMES[who]).unwrap()
    }

    fn advance(&mut self, ms: u64) {
        self.model.advance(ms);
        self.group.tick(self.model.now_ms);
    }

    fn offer(&mut self, queue: usize) {
        let mut new = |_| {
            self.events_made += 1;
            let size_bytes = if self.rng.u8(..12) == 0 { 60 } else { 10 };
            (Event::new(self.events_made, size_bytes), self.rng.u64(..KEYS))
        };
        let (events, keys): (Vec<_>, Vec<_>) =
            (0..1 + queue + self.model.steps as usize % 4).map(&mut new).unzip();
        let is_keyed = self.rng.u8(..8) > 0;
        match is_keyed {
            true => self.group.offer_keyed(self.queues[queue], &events, &keys, 0).unwrap(),
            false => self.group.offer(self.queues[queue], &events, 0).unwrap(),
        }
        for (event, key) in events.iter().zip(keys) {
            self.model.offer(event.id, (queue, is_keyed.then_some(key)));
        }
    }

    fn poll(&mut self, who: usize, budget: Budget) -> usize {
        let request = Request { consumer: self.consumer(who), topics: self.topics, budget };
        let Response { deliveries, summary, .. } = self.group.poll(&request, 0).unwrap();
        self.found_held += u64::from(summary.reason == Reason::KeysHeld);
        self.model.working.retain(|_, holder| *holder != who);
        for got in deliveries {
            assert!(got.size_bytes <= budget.hard_limit_bytes);
            let delivery = self.model.deliver(got.event_id, got.attempt, who);
            self.receipts.push((got.token, got.event_id, delivery));
        }
        self.waiting[who] = deliveries.is_empty().then_some(budget);
        deliveries.len()
    }

    fn answer(&mut self) {
        let Some(at) = self.rng.choice(0..self.receipts.len()) else { return };
        let (token, id, delivery) =
            if self.rng.u8(..6) == 0 { self.receipts[at] } else { self.receipts.remove(at) };
        let entry = self.model.entries.get(&id).filter(|entry| entry.delivery == Some(delivery));
        let state = entry.map(|entry| entry.state);
        let is_leased = matches!(state, Some(State::Leased { .. }));
        let (outcome, counts) = match self.rng.u8(..16) {
            0 => {
                if let Some(State::Leased { by, overtaken, .. }) = state {
                    self.model.lease(id, by, overtaken);
                }
                (self.group.renew(token, 0), is_leased)
            }
            kind @ 1..6 => {
                state.inspect(|_| self.model.entry(id).delivery = None);
                let delay_ms = self.rng.u64(..40);
                match kind {
                    _ if !is_leased => {}
                    1 => self.model.come_back(id, READY),
                    2 => self.model.reject(id),
                    3 => self.model.fail(id, delay_ms),
                    _ => self.model.fail(id, self.model.config.backoff_ms),
                }
                let outcome = match kind {
                    1 => self.group.hand_back(token, 0),
                    2 => self.group.reject(token, 0),
                    3 => self.group.nack_with_delay(token, delay_ms, 0),
                    _ => self.group.nack(token, 0),
                };
                (outcome, is_leased)
            }
            _ => {
                state.inspect(|_| self.model.ack(id));
                (self.group.ack(token, 0), state.is_some())
            }
        };
        assert_eq!(outcome.is_accepted(), counts, "Q2: event {id}, {state:?}");
    }

    /// Rule P10: once all who are named have polled, one that waits would get nothing.
    fn wake(&mut self, witness: usize) {
        for _ in 0..100 {
            let Some(woken) = self.group.next_woken(0).unwrap() else {
                if let Some(budget) = self.waiting[witness] {
                    assert_eq!(self.poll(witness, budget), 0, "P10: c{witness} was missed");
                }
                return;
            };
            let who = (0..CONSUMERS).find(|&who| self.consumer(who) == woken).unwrap();
            self.poll(who, self.waiting[who].expect("P10: only one that waits is named"));
        }
        panic!("P10: consumers are woken without end");
    }

    fn part_with(&mut self, who: usize) {
        let (consumer, how) = (self.consumer(who), self.rng.u8(..5));
        match how {
            0 => return self.group.evict(consumer, 0).unwrap(),
            1 => self.group.leave(consumer, 0).unwrap(),
            2 => self.group.unsubscribe(consumer, self.topic, 0).unwrap(),
            _ => self.group.release(consumer, how == 4, 0).unwrap(),
        }
        self.waiting[who].take_if(|_| how < 3);
        for id in self.model.leases(|holder, _| holder == who) {
            self.model.entry(id).delivery = None;
            if how == 4 { self.model.fail(id, 0) } else { self.model.come_back(id, READY) }
        }
        self.model.working.retain(|_, holder| *holder != who);
    }

    /// The last parked event, or all of its queue.
    fn unpark(&mut self) {
        let parked = || self.model.entries.iter().filter(|(_, entry)| entry.state == State::Parked);
        let Some((&last, &Entry { key: (at, _), .. })) = parked().next_back() else { return };
        let (queue, discards, in_bulk) = (self.queues[at], self.rng.bool(), self.rng.bool());
        let chosen = parked().filter(|&(&id, entry)| id == last || in_bulk && entry.key.0 == at);
        let chosen: Vec<u64> = chosen.map(|(&id, _)| id).collect();
        let count = match (discards, in_bulk) {
            (true, true) => self.group.discard_all(queue, 0),
            (false, true) => self.group.retry_all(queue, 0),
            (true, false) => self.group.discard(queue, last, 0).map(|()| 1),
            (false, false) => self.group.retry(queue, last, 0).map(|()| 1),
        };
        assert_eq!(count, Ok(chosen.len() as u64), "F1");
        for id in chosen {
            (self.model.entry(id).state, self.model.entry(id).failures) = (READY, 0);
            if discards {
                self.model.settle(id);
            }
        }
    }

    fn discard_key(&mut self, queue: usize) {
        let key = self.rng.u64(..KEYS);
        let unacked = self
            .model
            .of_key((queue, Some(key)))
            .filter(|(_, entry)| entry.state != State::AckedEarly);
        assert_eq!(self.group.discard_key(self.queues[queue], key, 0), Ok(unacked.count() as u64));
        self.model.entries.retain(|_, entry| entry.key != (queue, Some(key)));
    }

    fn withdraw_key(&mut self, queue: usize) {
        let key = self.rng.u64(..KEYS);
        let ids = self.model.of_key((queue, Some(key))).map(|(id, _)| id).collect();
        assert_eq!(self.group.withdraw_key(self.queues[queue], key, 0), Ok(ids));
        assert!(self.group.next_notice().is_none());
        self.model.entries.retain(|_, entry| entry.key != (queue, Some(key)));
    }

    /// An event in any state.
    fn discard(&mut self) {
        let Some(at) = self.rng.choice(0..self.model.entries.len()) else { return };
        let (&id, &Entry { key: (queue, _), .. }) = self.model.entries.iter().nth(at).unwrap();
        self.group.discard(self.queues[queue], id, 0).unwrap();
        self.model.settle(id);
    }

    fn set_done_at_poll(&mut self, who: usize) {
        let (consumer, done) = (self.consumer(who), self.rng.u8(..4) > 0);
        if self.group.consumer_status(consumer, 0).unwrap().live {
            self.group.set_done_at_poll(consumer, done).unwrap();
            self.model.done_at_poll[who] = done;
            for id in self.model.leases(|holder, _| holder == who && done) {
                self.model.entry(id).awaits_commit = false;
            }
        }
    }

    fn check(&mut self) {
        while self.group.next_notice().is_some() {}
        for who in 0..CONSUMERS {
            let consumer = self.consumer(who);
            let status = self.group.consumer_status(consumer, 0).unwrap();
            assert_eq!(status.leased, self.model.leases(|holder, _| holder == who).len() as u64);
            if !status.live {
                self.model.working.retain(|_, holder| *holder != who);
                (self.waiting[who], self.model.done_at_poll[who]) = (None, false);
            }
        }
        for (at, &queue) in self.queues.iter().enumerate() {
            let status = self.group.queue_status(queue, 0).unwrap();
            self.model.check_counts(at, status.counts.unwrap());
            let mut keys = 0;
            for key in 0..KEYS {
                let first = self.model.of_key((at, Some(key))).next().map(|(id, _)| id);
                assert_eq!(self.group.first_unsettled(queue, key), Ok(first), "K4");
                keys +=
                    u64::from(first.is_some() || self.model.working.contains_key(&(at, Some(key))));
            }
            assert_eq!(status.keys.count, keys, "K6");
            let oldest = self.model.entries.iter().find(|(_, entry)| entry.key.0 == at);
            assert!(
                oldest.is_none_or(|(&id, _)| self.group.frontier(queue).unwrap() < Some(id)),
                "Q6"
            );
        }
    }

    /// With the faults over, every event gets through.
    fn drain(&mut self) {
        for round in 0.. {
            assert!(round < 2_000, "K5: {:?} are left", self.model.entries);
            if self.model.entries.is_empty() {
                return;
            }
            self.unpark();
            self.receipts.clear();
            self.poll(round % CONSUMERS, Budget::new(1_000));
            for (token, id, _) in std::mem::take(&mut self.receipts) {
                assert!(self.group.ack(token, 0).is_accepted());
                self.model.ack(id);
            }
            self.advance(3);
            self.check();
        }
    }
}
