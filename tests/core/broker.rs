//! A small host, so that one test reads the same whoever keeps the queues.

use std::collections::{BTreeMap, HashMap};

use weir::{
    Backlog, Budget, Candidate, Config, ConsumerId, Event, Group, Mode, Notice, PollId, QueueId,
    QueueStatus, Report, Request, Storage, Summary, Token, TopicId, Verdict,
};

pub const BOTH_HOSTS: [Storage; 2] = [Storage::BuiltIn, Storage::Host];
pub const AMPLE: Budget = Budget::new(1 << 40);

/// One event in a response.
#[derive(Debug, Clone, Copy)]
pub struct Got {
    pub queue: QueueId,
    pub id: u64,
    pub size_bytes: u64,
    pub attempt: u32,
    pub token: Option<Token>,
}

#[derive(Debug)]
pub struct Polled {
    pub events: Vec<Got>,
    pub summary: Summary,
}

impl Polled {
    pub fn sizes(&self) -> Vec<u64> {
        self.events.iter().map(|event| event.size_bytes).collect()
    }

    pub fn ids(&self) -> Vec<u64> {
        self.events.iter().map(|event| event.id).collect()
    }

    #[track_caller]
    pub fn only(&self) -> Got {
        assert_eq!(self.events.len(), 1, "{self:?}");
        self.events[0]
    }
}

/// A queue that the host keeps.
#[derive(Default)]
struct Kept {
    ready: BTreeMap<u64, Candidate>,
    /// Each with the end of its lease.
    in_flight: BTreeMap<u64, (Candidate, u64)>,
}

pub struct Broker {
    pub group: Group,
    pub now_ms: u64,
    kept: HashMap<QueueId, Kept>,
    offered: u64,
}

impl Broker {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    /// For tests of other rules: responses are as full as they can be, and nothing waits.
    pub fn eager(configure: impl FnOnce(&mut Config)) -> Self {
        Self::with(|config| {
            (config.response_target_ms, config.backoff_ms, config.handover_grace_ms) = (None, 0, 0);
            configure(config);
        })
    }

    pub fn with(configure: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config::default();
        configure(&mut config);
        let group = Group::new(config).unwrap();
        Self { group, now_ms: 1_000, kept: HashMap::new(), offered: 0 }
    }

    /// Adds a topic with Regions named `r0`, `r1` and so on.
    pub fn topic<const N: usize>(
        &mut self,
        name: &str,
        mode: Mode,
        storage: Storage,
    ) -> [QueueId; N] {
        let topic = self.group.add_topic(name, mode, storage).unwrap();
        let queues =
            std::array::from_fn(|n| self.group.add_queue(topic, &format!("r{n}")).unwrap());
        if storage == Storage::Host {
            self.kept.extend(queues.map(|queue| (queue, Kept::default())));
        }
        queues
    }

    pub fn exclusive<const N: usize>(&mut self, storage: Storage) -> [QueueId; N] {
        self.topic("t", Mode::Exclusive, storage)
    }

    /// Events are numbered from 1, over all queues.
    pub fn offer(&mut self, queue: QueueId, sizes: &[u64]) {
        for &size_bytes in sizes {
            self.offered += 1;
            let event_id = self.offered;
            if let Some(kept) = self.kept.get_mut(&queue) {
                kept.ready.insert(event_id, Candidate { event_id, size_bytes, failed_attempts: 0 });
            } else {
                self.group.offer(queue, &[Event::new(event_id, size_bytes)], self.now_ms).unwrap();
            }
        }
        self.refresh(queue);
    }

    pub fn consumer(&mut self, name: &str) -> ConsumerId {
        self.group.add_consumer(name).unwrap()
    }

    /// A request for all topics.
    pub fn request(&mut self, name: &str, budget: Budget) -> Request {
        let topics: Vec<TopicId> = self.group.topics().collect();
        let topics = self.group.topic_set(&topics).unwrap();
        Request { consumer: self.consumer(name), topics, budget }
    }

    pub fn poll(&mut self, name: &str, budget: Budget) -> Polled {
        let request = self.request(name, budget);
        let mut events = Vec::new();
        let response = if self.kept.is_empty() {
            self.group.poll(&request, self.now_ms)
        } else {
            let poll = self.plan(&request);
            self.drive(poll, &mut events);
            self.group.finish_poll(poll)
        };
        let response = response.unwrap();
        events.extend(response.deliveries.iter().map(|delivery| Got {
            queue: delivery.queue,
            id: delivery.event_id,
            size_bytes: delivery.size_bytes,
            attempt: delivery.attempt,
            token: Some(delivery.token),
        }));
        Polled { events, summary: response.summary }
    }

    pub fn poll_and_ack(&mut self, name: &str, budget: Budget) -> Polled {
        let polled = self.poll(name, budget);
        polled.events.iter().for_each(|&event| self.ack(event));
        polled
    }

    /// Begins and plans a poll that the caller drives.
    pub fn plan(&mut self, request: &Request) -> PollId {
        let poll = self.group.begin_poll(request, self.now_ms).unwrap();
        let queues = self.group.poll_queues(poll).unwrap();
        let reports: Vec<Report> = queues.iter().map(|queue| self.kept[queue].report()).collect();
        self.group.plan_poll(poll, &reports).unwrap();
        poll
    }

    pub fn ack(&mut self, event: Got) {
        if let Some(token) = event.token {
            return assert!(self.group.ack(token, self.now_ms).is_accepted());
        }
        self.kept.get_mut(&event.queue).unwrap().in_flight.remove(&event.id).unwrap();
        self.group.committed(event.queue, event.id).unwrap();
        self.refresh(event.queue);
    }

    pub fn nack(&mut self, event: Got) {
        match event.token {
            Some(token) => assert!(self.group.nack(token, self.now_ms).is_accepted()),
            None => self.kept.get_mut(&event.queue).unwrap().put_back(event.id, 1),
        }
    }

    pub fn hand_back(&mut self, event: Got) {
        if let Some(token) = event.token {
            return assert!(self.group.hand_back(token, self.now_ms).is_accepted());
        }
        self.kept.get_mut(&event.queue).unwrap().put_back(event.id, 0);
        self.group.handed_back(event.queue).unwrap();
    }

    /// As a host does it: Weir takes back built-in events, and the host its own.
    pub fn release(&mut self, name: &str, held: &Polled, failed: bool) {
        let consumer = self.consumer(name);
        self.group.release(consumer, failed, self.now_ms).unwrap();
        for event in held.events.iter().filter(|event| event.token.is_none()) {
            self.kept.get_mut(&event.queue).unwrap().put_back(event.id, failed.into());
        }
    }

    pub fn advance(&mut self, ms: u64) {
        self.now_ms += ms;
        for kept in self.kept.values_mut() {
            let over = kept.in_flight.iter().filter(|(_, (_, end_ms))| *end_ms <= self.now_ms);
            for id in over.map(|(&id, _)| id).collect::<Vec<u64>>() {
                kept.put_back(id, 1);
            }
        }
    }

    pub fn status(&mut self, queue: QueueId) -> QueueStatus {
        self.refresh(queue);
        self.group.queue_status(queue, self.now_ms).unwrap()
    }

    pub fn next_woken(&mut self) -> Option<String> {
        let consumer = self.group.next_woken(self.now_ms).unwrap()?;
        Some(self.group.consumer_name(consumer).unwrap().name.to_string())
    }

    pub fn notices(&mut self) -> Vec<Notice> {
        std::iter::from_fn(|| self.group.next_notice()).collect()
    }

    pub fn refresh(&mut self, queue: QueueId) {
        if let Some(kept) = self.kept.get(&queue) {
            self.group.report(queue, &kept.report(), self.now_ms).unwrap();
        }
    }

    fn drive(&mut self, poll: PollId, events: &mut Vec<Got>) {
        let lease_end_ms = self.now_ms + self.group.config().lease_ms;
        while let Some(visit) = self.group.next_queue(poll).unwrap() {
            let kept = self.kept.get_mut(&visit.queue).unwrap();
            let Some((id, head)) = kept.ready.pop_first() else { continue };
            match self.group.admit(poll, &head).unwrap() {
                Verdict::Admit => {
                    kept.in_flight.insert(id, (head, lease_end_ms));
                    let (size_bytes, attempt) = (head.size_bytes, head.failed_attempts + 1);
                    events.push(Got { queue: visit.queue, id, size_bytes, attempt, token: None });
                }
                Verdict::Defer | Verdict::Blocked => drop(kept.ready.insert(id, head)),
                Verdict::Discard => {}
            }
        }
    }
}

impl Kept {
    fn report(&self) -> Report {
        let (ready, in_flight) = (self.ready.len() as u64, self.in_flight.len() as u64);
        Report { backlog: Backlog { ready, in_flight, ..Backlog::default() }, ..Report::default() }
    }

    fn put_back(&mut self, id: u64, failures: u32) {
        let (mut event, _) = self.in_flight.remove(&id).unwrap();
        event.failed_attempts += failures;
        self.ready.insert(id, event);
    }
}
