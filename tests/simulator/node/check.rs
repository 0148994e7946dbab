//! After each step: all that the group says of itself must be what the model says.
//!
//! Statuses are read at time 0, which counts as the group's latest and so sets nothing off.

use itertools::Itertools;
use weir::{Blocked, Health, LossCause, Losses, Notice, Totals, Trend};

use super::Node;
use crate::CONSUMERS;
use crate::model::{Loss, Model, Owed, Queue, State};

impl Node {
    pub(super) fn check(&mut self) {
        self.check_owners();
        self.model.owed.sort_unstable();
        self.given.sort_unstable();
        assert_eq!(self.given, self.model.owed, "notices");
        self.given.clear();
        self.model.owed.clear();

        assert_eq!(self.group.counters(), self.model.counters);
        let healths = (0..self.model.queues.len()).map(|at| self.check_queue(at)).collect_vec();
        self.check_totals(&healths);
        (0..CONSUMERS).for_each(|consumer| self.check_consumer(consumer));
        self.check_deadline();
    }

    /// Reads the notices, whose moves must lead from the old owners to the new.
    pub(super) fn check_owners(&mut self) {
        let model = &mut self.model;
        model.adopt_load(&mut self.group);
        for queue in &mut model.queues {
            if let Some(held) = queue.held_frontier.take() {
                assert_eq!(self.group.frontier(queue.id), Ok(held), "Q6: {queue:?}");
            }
        }
        let any = self.group.has_notices();
        let notices = std::iter::from_fn(|| self.group.next_notice()).collect_vec();
        assert_eq!(any, !notices.is_empty());
        for notice in notices {
            match notice {
                Notice::Moved { queue, from, to, .. } => {
                    let [from, to] = [from, to].map(|owner| owner.map(|owner| owner.id));
                    let at = model.find_queue(queue.id).unwrap();
                    assert!(model.config.report_moves && from != to);
                    assert_eq!(std::mem::replace(&mut model.queues[at].announced_owner, to), from);
                    model.counters.moves += u64::from(from.and(to).is_some());
                    model.begin_grace(at, from);
                }
                Notice::Evicted { consumer } => self.given.push(Owed::Evicted(consumer.id)),
                Notice::Parked { queue, event_id, attempts } => {
                    self.given.push(Owed::Parked { queue: queue.id, event_id, attempts });
                }
                Notice::Discarded { queue, event_id, attempts } => {
                    self.given.push(Owed::Discarded { queue: queue.id, event_id, attempts });
                }
                Notice::Lost { queue, cause, entries, .. } => {
                    self.given.push(Owed::Lost { queue: queue.id, cause, entries });
                }
                _ => {}
            }
        }
        model.end_graces(|_, _, _| false);
        for known in model.consumers.iter_mut().flatten() {
            known.is_done_at_poll &= self.group.consumer_status(known.id, 0).unwrap().live;
        }
        if !model.config.report_moves && model.upheavals > 0 {
            model.counters.moves = self.group.counters().moves;
        }
        model.adopt_owners(&self.group);
    }

    /// Rules L6 and L7.
    fn check_totals(&mut self, healths: &[Health]) {
        let model = &self.model;
        let check = |totals: Totals, topic: Option<usize>| {
            let all = model.queues.iter().zip(healths);
            let parts = all.filter(|(q, _)| q.active && topic.is_none_or(|topic| topic == q.topic));
            let lag: Option<u64> = parts.clone().map(|(queue, _)| queue.lag()).sum();
            let worst = parts.clone().map(|(_, &health)| health).max().unwrap_or(Health::Inactive);
            check_trend(model, totals.trend, &parts.clone().map(|(queue, _)| queue).collect_vec());
            assert_eq!(
                (totals.regions, totals.lag, totals.health),
                (parts.count() as u64, lag, worst)
            );
            let id = topic.map(|topic| model.topics[topic].unwrap().id);
            check_losses(model, totals.losses, |loss| id.is_none_or(|id| id == loss.topic));
        };
        check(self.group.totals(0), None);
        for (number, topic) in model.topics.iter().enumerate() {
            if let Some(topic) = topic {
                check(self.group.topic_totals(topic.id, 0).unwrap(), Some(number));
            }
        }
    }

    fn check_queue(&mut self, at: usize) -> Health {
        let (model, queue) = (&self.model, &self.model.queues[at]);
        let status = self.group.queue_status(queue.id, 0).unwrap();
        let owner = queue.owner.map(|owner| model.consumers[owner].as_ref().unwrap().id);
        assert_eq!(status.owner.map(|owner| owner.id), owner, "O2: {queue:?}");
        assert!(!model.config.report_moves || queue.announced_owner == owner, "{queue:?}");
        assert!(queue.was_unordered || queue.leaseholders().all_equal(), "Q5: {queue:?}");

        let wait = status.wait.map(|wait| (wait.cause, wait.left_ms.map(|ms| model.now_ms + ms)));
        assert_eq!(wait, model.wait(queue), "O10: {queue:?}");
        let (lag, blocked) = (queue.lag(), blocked(model, queue));
        assert_eq!((status.lag, status.blocked), (lag, blocked), "{queue:?}");
        let config = model.config_at(at);
        let failing_since_ms = queue.failing.iter().map(|&(_, since_ms)| since_ms).min();
        let named = status.failing.zip(failing_since_ms);
        let is_named = named.is_some_and(|named| queue.failing.contains(&named));
        assert!(is_named || queue.failing.is_empty() && status.failing.is_none(), "L3: {queue:?}");
        let health = match queue.work_since_ms.into_iter().chain(failing_since_ms).min() {
            _ if !queue.active => Health::Inactive,
            _ if blocked.is_some() => Health::Blocked,
            Some(since) if !config.paused && model.now_ms - since > config.stall_timeout_ms => {
                Health::Stalled
            }
            _ if queue.work_since_ms.is_none() && lag == Some(0) => Health::CaughtUp,
            _ => Health::CatchingUp,
        };
        assert_eq!(status.health, health, "L3: {queue:?}");
        self.seen.healths |= 1 << health as u32;
        self.seen.moves |= status.last_move.map_or(0, |cause| 1 << cause as u32);
        check_trend(model, status.trend, &[queue]);
        self.seen.directions |= status.trend.map_or(0, |trend| 1 << trend.direction as u32);
        check_losses(model, status.losses, |loss| loss.queue == queue.id);
        if !queue.is_built_in() {
            assert_eq!((status.in_flight, status.counts), (queue.reported.1, None));
            return health;
        }

        let counts = queue.counts();
        let (unsettled, settled) =
            (queue.unsettled().count() as u64, counts.acked + counts.discarded);
        assert_eq!((status.counts, status.in_flight), (Some(counts), counts.leased), "{queue:?}");
        assert_eq!(unsettled + settled, counts.offered, "Q1");
        let bytes = queue.unsettled().map(|entry| entry.event.size_bytes).sum();
        let oldest_ms = queue.unsettled().map(|entry| entry.event.timestamp_ms).min();
        let age_ms = oldest_ms.map(|oldest_ms| model.now_ms.saturating_sub(oldest_ms));
        assert_eq!((status.bytes, status.age_ms), (Some(bytes), age_ms), "L4: {queue:?}");
        assert_eq!(self.group.frontier(queue.id).unwrap(), queue.frontier, "Q6: {queue:?}");
        health
    }

    fn check_consumer(&mut self, number: usize) {
        let model = &self.model;
        let Some(consumer) = &model.consumers[number] else { return };
        let status = self.group.consumer_status(consumer.id, 0).unwrap();
        let owned = model.queues.iter().filter(|queue| queue.owner == Some(number)).count();
        let built_in = model.queues.iter().filter(|queue| queue.is_built_in());
        let leased = built_in.flat_map(Queue::leaseholders).filter(|&id| id == consumer.id).count();
        assert_eq!((status.regions, status.leased), (owned as u64, leased as u64));
        assert!(status.live || consumer.sets[1..].iter().all(Option::is_none));
        assert_eq!(
            status.since_last_poll_ms.zip(status.last_reason),
            consumer.last_poll.map(|(at_ms, reason)| (model.now_ms - at_ms, reason))
        );
    }

    /// A host that sleeps until the deadline must miss nothing, and must not spin.
    fn check_deadline(&self) {
        let model = &self.model;
        let polled = model.consumers.iter().flatten().flat_map(|known| &known.sets[1..]).flatten();
        let evictions =
            polled.map(|(_, heard_ms, _)| heard_ms + model.config.consumer_timeout_ms + 1);
        let built_in = model.queues.iter().filter(|queue| queue.is_built_in());
        let ends =
            built_in.flat_map(|queue| &queue.entries).filter_map(|entry| match entry.state {
                State::Leased { until_ms, .. } => Some(until_ms),
                State::Ready { from_ms } if from_ms > model.now_ms => Some(from_ms),
                _ => None,
            });
        let topics = model.topics.iter().flatten();
        let waits =
            topics.flat_map(|topic| topic.awaits_until_ms.into_iter().chain([topic.starts_ms]));
        let graces = model.queues.iter().filter_map(|queue| Some(model.end_ms(queue.grace?)));
        let due_ms =
            evictions.chain(ends).chain(graces).chain(waits.flatten()).min().unwrap_or(u64::MAX);
        let deadline_ms = self.group.next_deadline_ms().unwrap_or(u64::MAX);
        assert!(model.now_ms < deadline_ms && deadline_ms <= due_ms);
    }
}

/// Rule P4: a refused head blocks while nobody who may take it can.
fn blocked(model: &Model, queue: &Queue) -> Option<Blocked> {
    let refused = queue.refused?;
    let head = model.head(queue, None).map(|head| head.event_id);
    let can_take = |number: usize| {
        let limit = model.consumers[number].map_or(0, |consumer| consumer.hard_limit_bytes);
        let owns = queue.owner == Some(number) && !model.is_unordered(queue.topic);
        (owns || model.may_take(number, queue)) && limit >= refused.size_bytes
    };
    let in_the_way = !queue.is_built_in() || head == Ok(refused.event_id);
    (in_the_way && !(0..CONSUMERS).any(can_take)).then_some(refused)
}

fn check_trend(model: &Model, shown: Option<Trend>, queues: &[&Queue]) {
    let shown = shown.map(|one| (one.direction, one.change, one.over_ms, one.catch_up_ms));
    assert_eq!(shown, model.trend(queues), "L5: {queues:?}");
}

fn check_losses(model: &Model, shown: Losses, counts: impl Fn(&Loss) -> bool) {
    let (mut expected, mut by_cause) = ((0, 0, None), [0; LossCause::ALL.len()]);
    for loss in model.losses.iter().filter(|loss| counts(loss)) {
        expected =
            (expected.0 + 1, expected.1 + u64::from(loss.entries.is_none()), Some(loss.cause));
        by_cause[loss.cause as usize] += loss.entries.unwrap_or(0);
    }
    assert_eq!((shown.reports, shown.uncounted, shown.last_cause), expected, "L6");
    assert!(LossCause::ALL.iter().all(|&c| shown.entries_by(c) == by_cause[c as usize]), "L6");
}
