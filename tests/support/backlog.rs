//! One consumer before many backlogged Regions, on the default settings, for each way in which its
//! polls can end.

use weir::{Budget, Config, Delivery, Event, Group, Mode, Request, Storage};

const EVENT_BYTES: u64 = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Events,
    Bytes,
    Pace,
    /// What C's `capacity` sets.
    Capacity,
    /// A budget of 1,000 bytes and a capacity of 16, as in the README's C example.
    Readme,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Exclusive,
    Shared,
    /// The consumer's own half of the Regions is empty.
    Borrowing,
}

pub fn shapes() -> impl Iterator<Item = (Kind, Limit)> {
    use Limit::{Bytes, Capacity, Events, Pace, Readme};
    let kinds = [Kind::Exclusive, Kind::Shared, Kind::Borrowing];
    itertools::iproduct!(kinds, [Events, Bytes, Pace, Capacity, Readme])
}

pub struct Backlog {
    pub group: Group,
    pub request: Request,
    pub now_ms: u64,
    limit: Limit,
    polls: u32,
    held: Vec<Delivery>,
}

impl Backlog {
    /// The first polls show that the consumer is fast enough for 16 events.
    pub const FIRST_POLLS: u32 = 4;

    pub fn new(regions: usize, (kind, limit): (Kind, Limit)) -> Self {
        let mut group = Group::new(Config::default()).unwrap();
        let mode = if kind == Kind::Shared { Mode::Shared } else { Mode::Exclusive };
        let topic = group.add_topic("topic", mode, Storage::BuiltIn).unwrap();
        let names: Vec<_> = (0..regions).map(|n| format!("DataRegion[{n}]")).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let mut queues = group.add_queues(topic, &names).unwrap();
        let (consumer, topics) =
            (group.add_consumer("c").unwrap(), group.topic_set(&[topic]).unwrap());
        let mut events = 2;
        if kind == Kind::Borrowing {
            group.configure("ordering", Some("none")).unwrap();
            let peer = group.add_consumer("peer").unwrap();
            group.join(&[consumer, peer], topics, 1).unwrap();
            queues.retain(|&queue| group.owner(queue).unwrap() == Some(peer));
            events = 17;
        }
        if limit == Limit::Pace {
            group.configure("response-target-ms", Some("1")).unwrap();
        }
        for queue in queues {
            group.offer(queue, &vec![Event::new(0, EVENT_BYTES); events], 1).unwrap();
        }
        let request =
            Request { consumer, topics, budget: Budget::new(1 << 20).with_max_events(16) };
        Self { group, request, now_ms: 1, limit, polls: 0, held: Vec::with_capacity(16) }
    }

    pub fn poll(&mut self) {
        self.held
            .extend_from_slice(self.group.poll(&self.request, self.now_ms).unwrap().deliveries);
    }

    /// Acks the response in a millisecond, and offers as many new events.
    pub fn work(&mut self) {
        self.polls += 1;
        if self.polls > Self::FIRST_POLLS {
            assert_eq!(self.held.len(), if self.limit == Limit::Readme { 2 } else { 16 });
        }
        self.now_ms += u64::from(self.polls >= Self::FIRST_POLLS);
        for delivery in self.held.drain(..) {
            self.group.ack(delivery.token, self.now_ms);
            self.group.offer(delivery.queue, &[Event::new(0, EVENT_BYTES)], self.now_ms).unwrap();
        }
        if self.polls >= Self::FIRST_POLLS {
            self.request.budget = match self.limit {
                Limit::Events => self.request.budget,
                Limit::Bytes => Budget::new(16 * EVENT_BYTES + 200),
                Limit::Pace => Budget::new(1 << 20),
                Limit::Capacity => Budget::new(1 << 20).with_max_built_in_events(16),
                Limit::Readme => Budget::new(1_000).with_max_built_in_events(16),
            };
        }
    }
}
