//! Rules P1 to P7 and Q5: what goes into one response, and why no more.

use std::cmp::Reverse;
use std::collections::VecDeque;

use weir::{
    Blocked, Budget, Candidate, Config, ConsumerId, Exhausted, Failing, Order, Ordering, QueueId,
    Reason, Report, TopicId, Verdict,
};

use super::shares::Shares;
use super::{Model, Owed, Queue, Receipt, Sleeper, State};
use crate::TOPICS;
use crate::action::Topics;

/// Borrowed ones last, by lag. Of the rest, longest waiting first; then the greatest lag, an unknown one above all, or the least recently
/// served; then by name.
type Rank = (bool, u64, Reverse<u64>, u64, usize, usize);

#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub queue: QueueId,
    rank: Rank,
    pub borrowed: bool,
    served: bool,
    reported_held_by_other: bool,
}

#[derive(Debug)]
pub struct Poll {
    pub consumer: ConsumerId,
    pub budget: Budget,
    pub began_ms: u64,
    pub began: u64,
    /// The queues that may still give an event; it is the first one's turn.
    line: VecDeque<Place>,
    shares: Option<Shares>,
    turns_in_round: usize,
    pace: [u64; 2],
    pub host_queues: Vec<QueueId>,
    pub built_in: Vec<Receipt>,
    /// How many of those count towards the budget's limit on them.
    counted: u32,
    pub from_host: Vec<Receipt>,
    pub events: u32,
    pub bytes: u64,
    pub reason: Reason,
    pub awaits_host: bool,
    ended: bool,
    /// Whether the last taker's poll had ended the handover when the visit to a host's queue began.
    /// That stands, though the taker leaves before the verdict.
    let_past_holder: bool,
    held_up: bool,
    topics: [Option<TopicId>; TOPICS],
}

impl Poll {
    pub fn limit_bytes(&self) -> u64 {
        self.budget.bytes.min(self.budget.hard_limit_bytes)
    }

    fn close_queue(&mut self, reason: Reason) {
        self.close_after(false, reason);
    }

    fn close_after(&mut self, gave: bool, reason: Reason) {
        let place = self.line.pop_front().unwrap();
        self.held_up |= reason == Reason::InFlightLimit && !place.borrowed;
        self.awaits_host |= reason == Reason::NotReady;
        self.reason = self.reason.max(reason);
        self.end_turn(gave, reason >= Reason::Paced);
    }

    /// Rule P8.
    fn end_turn(&mut self, gave: bool, is_cut_short: bool) {
        if let Some(shares) = &mut self.shares {
            shares.pass(&mut self.line, gave, is_cut_short);
            let at_pace = u64::from(self.events) >= self.pace[0] || self.bytes > self.pace[1];
            if at_pace && self.line.front().is_some_and(|next| next.served) {
                self.end(Reason::Paced);
            }
            return;
        }
        self.turns_in_round -= 1;
        if self.turns_in_round == 0 && !self.line.is_empty() {
            self.turns_in_round = self.line.len();
            let events = u64::from(self.events) + self.line.len() as u64;
            if events > self.pace[0] || self.bytes > self.pace[1] {
                self.end(Reason::Paced);
            }
        }
    }

    fn end(&mut self, reason: Reason) {
        self.ended = true;
        self.reason = self.reason.max(reason);
    }
}

impl Model {
    /// The consumer must have been heard from, and the owners adopted.
    pub fn begin_poll(&mut self, consumer: usize, topics: Topics, budget: Budget) -> Poll {
        self.counters.polls += 1;
        let began = self.moment();
        let set = self.set_of(topics);
        let known = self.consumers[consumer].as_mut().unwrap();
        (known.polled, known.sets[set].as_mut().unwrap().2) = (began, Some(began));
        let poller = known.id;
        self.end_graces(|_, topic, grace| grace.old_owner == poller && topics[topic]);
        let pace = self.pace(consumer);
        self.sleepers.remove(&self.consumers[consumer].unwrap().id);
        self.consumers[consumer].as_mut().unwrap().hard_limit_bytes = budget.hard_limit_bytes;
        let hers = || self.queues.iter().filter(|q| topics[q.topic] && self.may_take(consumer, q));
        let open = |topic: usize| topics[topic] && self.is_open_to_all(topic);
        let starting =
            (0..TOPICS).any(|t| topics[t] && self.topics[t].is_some_and(|t| t.starts_ms.is_some()));
        let has_any = hers().count() > 0 || (0..TOPICS).any(open);
        let id = self.consumers[consumer].unwrap().id;
        let hold_ups = self.hold_ups(consumer, topics);
        let place = |queue: &Queue| Place {
            queue: queue.id,
            rank: self.rank(queue, self.borrows(consumer, queue)),
            borrowed: self.borrows(consumer, queue),
            served: false,
            reported_held_by_other: false,
        };
        let room = [
            pace[0].max(16).min(budget.max_events.into()),
            budget.max_built_in_events.into(),
            budget.bytes.min(budget.hard_limit_bytes),
        ];
        let built_in = self.built_in_to_visit(consumer, topics, room);
        let reason = if (0..TOPICS).any(|t| topics[t] && self.is_suspended(consumer, t)) {
            Reason::Suspended
        } else if starting {
            Reason::Starting
        } else if has_any {
            Reason::CaughtUp
        } else {
            Reason::OwnsNothing
        };
        Poll {
            consumer: id,
            budget,
            began_ms: self.now_ms,
            began,
            line: hers().filter(|q| !q.is_built_in()).chain(built_in).map(place).collect(),
            shares: None,
            turns_in_round: 0,
            pace,
            host_queues: hers().filter(|q| !q.is_built_in()).map(|queue| queue.id).collect(),
            built_in: Vec::new(),
            counted: 0,
            from_host: Vec::new(),
            events: 0,
            bytes: 0,
            reason: hold_ups.iter().copied().fold(reason, Reason::max),
            awaits_host: hold_ups.contains(&Reason::NotReady),
            ended: false,
            let_past_holder: false,
            held_up: hold_ups.contains(&Reason::InFlightLimit),
            topics: std::array::from_fn(|t| Some(self.topics[t].filter(|_| topics[t])?.id)),
        }
    }

    /// Takes one report for each of the poll's host queues.
    pub fn plan_poll(&mut self, poll: &mut Poll, reports: &[Report]) {
        for (&id, report) in poll.host_queues.iter().zip(reports) {
            let place = poll.line.iter_mut().find(|place| place.queue == id).unwrap();
            let Some(queue) = self.find_queue(id) else {
                // It was removed before it had a rank, and is passed over first.
                place.rank = (false, 0, Reverse(u64::MAX), 0, 0, 0);
                continue;
            };
            self.queues[queue].take_report(report, poll.began, self.now_ms);
            let holder = report.holder.or(self.queues[queue].served.map(|(_, taker)| taker));
            place.rank = self.rank(&self.queues[queue], place.borrowed);
            place.reported_held_by_other =
                report.backlog.in_flight > 0 && holder != Some(poll.consumer);
        }
        poll.line.make_contiguous().sort_unstable_by_key(|place| place.rank);
        poll.turns_in_round = poll.line.len();
        let turns = self
            .topic_turns
            .get(&poll.consumer)
            .filter(|_| self.find_consumer(poll.consumer).is_some());
        poll.shares = self.share_out(&mut poll.line, turns.map_or(&[], Vec::as_slice));
    }

    /// Serves built-in queues until it is the turn of one of the host's.
    pub fn next_queue(&mut self, poll: &mut Poll, busy: impl Fn(&Queue) -> bool) -> Option<usize> {
        self.find_consumer(poll.consumer)?;
        while let Some(&place) = poll.line.front().filter(|_| !poll.ended) {
            let Some(at) = self.open_or_close(poll) else { continue };
            let queue = &self.queues[at];
            let exclusive = self.has_one_holder(queue.topic);
            let waits = exclusive && !self.is_handed_over(queue, poll.consumer);
            if exclusive && queue.grace.is_some() {
                poll.close_queue(Reason::Handover);
            } else if queue.is_built_in() {
                let holder = queue.leaseholders().next().and(queue.served);
                if waits && holder.is_some_and(|(_, holder)| holder != poll.consumer) {
                    poll.close_queue(Reason::Handover);
                } else {
                    self.serve_built_in(poll, at);
                }
            } else if waits && (place.reported_held_by_other || self.overtaken(poll, at)) {
                poll.close_queue(Reason::Handover);
            } else if exclusive && busy(queue) {
                poll.close_queue(Reason::NotReady);
            } else {
                poll.let_past_holder = self.is_handed_over(queue, poll.consumer);
                self.queues[at].visited_by = poll.began;
                return Some(at);
            }
        }
        None
    }

    /// The host's queue whose turn it is had no event.
    pub fn found_empty(&mut self, poll: &mut Poll) {
        let Place { queue, served, .. } = poll.line[0];
        let Some(queue) = self.find_queue(queue).filter(|_| !served) else {
            return poll.close_queue(Reason::CaughtUp);
        };
        let queue = &mut self.queues[queue];
        (queue.waiting_since, queue.refused) = (None, None);
        poll.close_queue(match queue.reported {
            (Some(0), _) => Reason::CaughtUp,
            (Some(lag), in_flight) if lag == in_flight => Reason::InFlight,
            _ => Reason::NotReady,
        });
    }

    /// The verdict on the event that the host has in hand.
    pub fn admit(&mut self, poll: &mut Poll, head: &Candidate) -> Verdict {
        // Rule P11.
        if self.now_ms - poll.began_ms >= poll.budget.timeout_ms / 8 {
            poll.pace = [0; 2];
        }
        let Some(at) = self.open_or_close(poll) else { return Verdict::Defer };
        if self.has_one_holder(self.queues[at].topic) && self.queues[at].visited_by != poll.began {
            poll.close_queue(Reason::NotReady);
            return Verdict::Defer;
        }
        let config = self.config_at(at);
        let used_up = config.max_attempts.is_some_and(|most| head.failed_attempts >= most);
        if !used_up || config.exhausted == Exhausted::Park {
            if let Candidate { event_id, failed_attempts: attempts @ 1.., .. } = *head {
                self.queues[at].note_failure(Failing { event_id, attempts }, self.now_ms);
            }
            return self.weigh(poll, at, head);
        }
        let Candidate { event_id, failed_attempts: attempts, .. } = *head;
        if let Some(index) = self.queues[at].find(event_id) {
            self.discard(at, index);
        } else {
            // A seek has dropped it meanwhile, which Weir cannot know.
            self.counters.discarded += 1;
            self.queues[at].progress(event_id);
            self.owed.push(Owed::Discarded { queue: self.queues[at].id, event_id, attempts });
        }
        Verdict::Discard
    }

    pub fn send_refused(&mut self, poll: &mut Poll, queue: usize, head: &Candidate) {
        self.deliver(poll, queue, head);
        poll.ended = true;
    }

    pub fn finish_poll(&mut self, poll: &Poll) {
        if let Some(shares) = &poll.shares {
            self.topic_turns.insert(poll.consumer, shares.next_turns());
        }
        let left = poll.line.iter().chain(poll.shares.iter().flat_map(Shares::waiting));
        for place in left.filter(|place| !place.served && !place.borrowed) {
            if let Some(queue) = self.find_queue(place.queue) {
                self.leave_unserved(queue);
            }
        }
        if let Some(consumer) = self.find_consumer(poll.consumer) {
            let known = self.consumers[consumer].as_mut().unwrap();
            known.last_poll = Some((self.now_ms, poll.reason));
            known.last_got = [poll.events.into(), poll.bytes];
            self.sleepers
                .insert(poll.consumer, Sleeper { topics: poll.topics, budget: poll.budget });
            if poll.events > 0 {
                self.sleepers.remove(&poll.consumer);
                known.owes_since_ms =
                    Some(known.owes_since_ms.unwrap_or(u64::MAX).min(poll.began_ms));
            }
        }
    }

    fn target_ms(&self) -> Option<u64> {
        let topics = (0..TOPICS).filter(|&topic| self.topics[topic].is_some());
        let leases = topics.map(|topic| self.config_of(topic).lease_ms);
        let times = leases.chain([self.config.lease_ms, self.config.consumer_timeout_ms, 10_000]);
        let fitted_ms = (times.min().unwrap() / 10).max(1);
        self.config
            .response_target_ms
            .map(|ms| if ms == Config::AUTO_TARGET { fitted_ms } else { ms })
    }

    fn pace(&mut self, consumer: usize) -> [u64; 2] {
        let Some(target_ms) = self.target_ms() else { return [u64::MAX; 2] };
        let known = self.consumers[consumer].as_mut().unwrap();
        if known.last_got[0] > 0 {
            let built_in = self.queues.iter().filter(|queue| queue.is_built_in());
            let holds = built_in.flat_map(Queue::leaseholders).any(|holder| holder == known.id);
            let (polled_ms, (answered_ms, before)) = (known.last_poll.unwrap().0, known.answered);
            let done_ms = answered_ms.filter(|&ms| ms >= polled_ms && !holds);
            known.answered = (None, done_ms.is_some());
            let took_ms = done_ms.filter(|_| before).unwrap_or(self.now_ms) - polled_ms;
            for (pace, got) in known.pace.iter_mut().zip(known.last_got) {
                *pace = (4 * got).max(*pace);
                if *pace * took_ms > got * target_ms {
                    *pace = got * target_ms / took_ms;
                }
            }
        }
        known.pace
    }

    pub(super) fn rank(&self, queue: &Queue, borrowed: bool) -> Rank {
        let (lag, served) = match if borrowed { Order::Lag } else { self.config.order } {
            Order::Lag => (queue.lag().unwrap_or(u64::MAX), 0),
            Order::RoundRobin => (0, queue.served.map_or(0, |(moment, _)| moment)),
        };
        let waiting_since = queue.waiting_since.filter(|_| !borrowed).unwrap_or(u64::MAX);
        (borrowed, waiting_since, Reverse(lag), served, queue.topic, queue.region)
    }

    /// The queue whose turn it is, unless it is closed to the poll.
    fn open_or_close(&self, poll: &mut Poll) -> Option<usize> {
        let Place { borrowed, served, .. } = poll.line[0];
        let reason = match self.still_hers(poll) {
            None => Reason::OwnsNothing,
            Some(at) if self.config_at(at).paused => Reason::Paused,
            Some(_) if borrowed && !served && (poll.events > 0 || poll.held_up) => Reason::CaughtUp,
            Some(at) if self.is_at_limit(&self.queues[at]) => Reason::InFlightLimit,
            open => return open,
        };
        poll.close_queue(reason);
        None
    }

    pub(super) fn is_at_limit(&self, queue: &Queue) -> bool {
        let config = self.config_of(queue.topic);
        let alone = config.ordering == Ordering::Strict && !queue.is_built_in();
        let most = if alone { Some(1) } else { config.max_in_flight };
        most.is_some_and(|most| queue.in_flight() >= most.into())
    }

    fn still_hers(&self, poll: &Poll) -> Option<usize> {
        let consumer = self.find_consumer(poll.consumer)?;
        self.find_queue(poll.line[0].queue).filter(|&at| self.may_take(consumer, &self.queues[at]))
    }

    /// Another consumer has had an event of this queue since the poll began.
    fn overtaken(&self, poll: &Poll, at: usize) -> bool {
        self.queues[at]
            .served
            .is_some_and(|(moment, taker)| moment > poll.began && taker != poll.consumer)
    }

    fn serve_built_in(&mut self, poll: &mut Poll, at: usize) {
        let served = poll.line[0].served;
        let awaits_offers = self.queues[at].unoffered != Some(0);
        match self.built_in_head(&self.queues[at], Some(poll.consumer)) {
            Ok(head)
                if self.queues[at].lingering.is_some()
                    || poll.counted < poll.budget.max_built_in_events =>
            {
                self.weigh(poll, at, &head);
            }
            Ok(_) => {
                if !served {
                    self.leave_unserved(at);
                }
                poll.close_queue(Reason::CountLimit);
            }
            Err(Reason::InFlight | Reason::CaughtUp) if served && !awaits_offers => {
                poll.close_queue(Reason::CaughtUp)
            }
            Err(reason) => {
                self.queues[at].waiting_since = None;
                poll.close_queue(reason);
            }
        }
    }

    fn weigh(&mut self, poll: &mut Poll, at: usize, head: &Candidate) -> Verdict {
        let Candidate { event_id, size_bytes, failed_attempts } = *head;
        if size_bytes > poll.budget.hard_limit_bytes {
            self.queues[at].refused = Some(Blocked { event_id, size_bytes });
            poll.close_queue(Reason::Blocked);
            return Verdict::Blocked;
        }
        let last_attempt = failed_attempts > 0
            && self.config_at(at).max_attempts.is_some_and(|most| {
                failed_attempts + 1 == most
                    || failed_attempts >= most && self.queues[at].is_built_in()
            });
        if last_attempt || poll.bytes + size_bytes > poll.limit_bytes() {
            if poll.events > 0 {
                self.counters.deferrals += 1;
                if !poll.line[0].served {
                    self.leave_unserved(at);
                }
                poll.close_queue(Reason::BudgetFull);
                return Verdict::Defer;
            }
            poll.end(Reason::Alone);
        }

        self.deliver(poll, at, head);
        if poll.budget.one_per_region {
            poll.close_after(true, Reason::CountLimit);
        } else {
            poll.line[0].served = true;
            poll.line.rotate_left(1);
            poll.end_turn(true, false);
        }
        let in_first_round = poll.line.front().is_some_and(|next| !next.served) && !poll.ended;
        let at_pace = u64::from(poll.events) >= poll.pace[0] || poll.bytes > poll.pace[1];
        if in_first_round && poll.events >= 16 && at_pace {
            poll.end(Reason::Paced);
        }
        if poll.events == poll.budget.max_events {
            poll.end(Reason::CountLimit);
        } else if poll.bytes >= poll.limit_bytes() {
            poll.end(Reason::BudgetFull);
        }
        Verdict::Admit
    }

    fn deliver(&mut self, poll: &mut Poll, at: usize, head: &Candidate) {
        let Candidate { event_id, size_bytes, failed_attempts } = *head;
        let delivery = self.moment();
        let until_ms = self.now_ms + self.config_at(at).lease_ms;
        let unordered = self.is_unordered(self.queues[at].topic);
        let Queue { topic, served, owner, .. } = self.queues[at];
        let may_overlap = !self.has_one_holder(topic)
            || poll.let_past_holder && !self.queues[at].is_built_in()
            || served.is_some_and(|(_, taker)| self.trusts_poll(taker, topic));
        if let Some(taker) = self.find_consumer(poll.consumer) {
            self.consumers[taker].as_mut().unwrap().leased_ms = self.now_ms;
            if owner == Some(taker) {
                self.queues[at].read_by_owner = Some(delivery);
            }
        }
        let queue = &mut self.queues[at];
        queue.was_unordered |= may_overlap;
        if let Some(index) = queue.find(event_id) {
            if unordered && queue.is_built_in() && queue.entries[index].delivery != 0 {
                queue.entries[index].earlier.rotate_right(1);
                queue.entries[index].earlier[0] = queue.entries[index].delivery;
            }
            queue.entries[index].state = State::Leased { holder: poll.consumer, until_ms };
            queue.entries[index].delivery = delivery;
            queue.entries[index].lease_began = delivery;
            queue.pass_delivery(index);
        }
        queue.served = Some((delivery, poll.consumer));
        queue.served_ms = self.now_ms;
        queue.unreported += 1;
        (queue.waiting_since, queue.refused) = (None, None);
        self.counters.deliveries += 1;

        poll.events += 1;
        poll.counted += u32::from(queue.is_built_in() && queue.lingering.is_none());
        poll.bytes += size_bytes;
        let attempt = failed_attempts + 1;
        let receipts = if queue.is_built_in() { &mut poll.built_in } else { &mut poll.from_host };
        let (queue, token) = (queue.id, None);
        receipts.push(Receipt { queue, event_id, size_bytes, attempt, delivery, token });
    }
}
