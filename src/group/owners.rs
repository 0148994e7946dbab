//! Keeping ownership in line with who is live, and with the waits that make it differ.

use itertools::Itertools;

use super::ready::changed;
use super::{Group, Queue};
use crate::collections::{Key, Slot};
use crate::name::{self, Name};
use crate::ownership::{Move, Waiting};
use crate::{Error, Mode, MoveCause, Notice, QueueId, Result, memory};

impl Group {
    /// States who last owned a Region, to restore an assignment after the host's own restart. The
    /// Region goes to the consumer of that name as soon as it is live for the topic, as far as
    /// balance allows, and waits for it as `rejoin-wait-ms` says. A later statement replaces this.
    ///
    /// # Errors
    /// The queue is unknown, shared or inactive; the name is empty or too long; or the group has
    /// too many consumers.
    pub fn set_last_owner(&mut self, queue: QueueId, name: &str, now_ms: u64) -> Result<()> {
        let queue = self.queues.resolve(queue)?;
        if self.queues[queue].mode == Mode::Shared || !self.queues[queue].active {
            return Err(Error::WrongState("a shared or inactive queue has no owner"));
        }
        name::check("consumer", name)?;
        memory::check_for_consumers(0)?;
        let (topic, wait_ms) = (self.queues[queue].topic, self.config_of(queue).rejoin_wait_ms);
        if wait_ms > 0 && !self.consumers_by_name.contains_key(name) {
            self.reserve_consumer()?;
        }
        self.tick(now_ms);

        let mut consumer = self.consumers_by_name.get(name).copied();
        let is_live = consumer.is_some_and(|known| self.membership.is_live_for(known, topic));
        if wait_ms > 0 && !is_live && !self.waits.runs(Waiting::Start { topic }) {
            let consumer = *consumer.get_or_insert_with(|| self.insert_consumer(name).slot());
            self.waits.begin(Waiting::Rejoin { consumer, topic }, wait_ms, &mut self.time);
        }
        self.ownership.state_last_owner(queue, &Name::from(name), consumer);
        self.enrol(consumer.as_slice(), &[], MoveCause::Restored);
        Ok(())
    }

    /// Brings ownership in line with the sets that these consumers are now live for.
    pub(super) fn resubscribe(&mut self, consumers: &[Slot], cause: MoveCause) {
        if !consumers.is_empty() {
            self.enrol(consumers, &[], cause);
        }
    }

    /// As [`resubscribe`](Self::resubscribe), also for all whom the ended waits concern.
    pub(super) fn after_waits(&mut self, evicted: &[Slot], mut ended: Vec<Waiting>) {
        ended.sort_unstable();
        let mut concerned = ended.iter().filter_map(|wait| wait.consumer()).collect_vec();
        for wait in ended.iter().filter(|wait| wait.consumer().is_none()) {
            concerned.extend(self.membership.subscribers(wait.topic()));
        }
        concerned.sort_unstable_by_key(|&consumer| name::sort_key(&self.consumers[consumer].name));
        let consumers = evicted.iter().copied().chain(concerned).unique().collect_vec();
        let cause = if evicted.is_empty() { MoveCause::WaitEnded } else { MoveCause::Evicted };
        self.enrol(&consumers, &ended, cause);
    }

    pub(super) fn rebalance(&mut self, cause: MoveCause) {
        let report_moves = self.config().report_moves;
        let mut reported = Vec::new();
        self.ownership.report_first_owners(report_moves || !self.ready.is_empty());
        self.ownership.rebalance(|change| {
            let Queue { topic, storage, .. } = self.queues[change.region];
            if self.ready.remove(change.region, topic, change.from) {
                changed(storage, &mut self.built_in, &mut self.host_queues).mark(change.region);
            }
            if change.from.is_some() && change.to.is_some() {
                self.counters.moves += 1;
                self.last_moves.put(change.region, Some(cause));
            }
            if let Some(from) = change.from {
                let Queue { topic, ref turn, .. } = self.queues[change.region];
                let grace_ms = self.settings.of(topic).handover_grace_ms;
                if grace_ms > 0
                    && turn.served_after(self.consumers[from].polled_tick)
                    && self.membership.is_live_for(from, topic)
                {
                    self.graces.begin(change.region, from, grace_ms, &mut self.time);
                }
            }
            if report_moves {
                reported.push(change);
            }
        });
        self.place_changed_built_in();
        for Move { region, from, to } in reported {
            let [from, to] = [from, to].map(|owner| owner.map(|slot| self.consumer_name_at(slot)));
            let queue = self.queue_name_at(region);
            self.notices.push_with_cause(Notice::Moved { queue, from, to }, Some(cause));
        }
    }

    fn enrol(&mut self, consumers: &[Slot], ended: &[Waiting], cause: MoveCause) {
        consumers.iter().for_each(|&consumer| self.follow_liveness(consumer, ended));
        let mut rest = consumers;
        while let Some((&first, others)) = rest.split_first() {
            // One look-up of the topics serves a whole run of consumers that are alike.
            let has_no_wait = |consumer| !self.waits.concern(consumer);
            let is_alike = |&&other: &&Slot| {
                has_no_wait(first) && has_no_wait(other) && self.membership.same_sets(first, other)
            };
            let run;
            (run, rest) = rest.split_at(1 + others.iter().take_while(is_alike).count());
            self.make_members(run, cause);
        }
        // A stuck owner is better than none.
        for wait in self.waits.suspensions(0..=Slot::MAX) {
            if let (0, Some(consumer)) = (self.ownership.subscribers(wait.topic()), wait.consumer())
            {
                self.waits.end(wait, &mut self.time);
                self.make_members(&[consumer], MoveCause::WaitEnded);
            }
        }
        self.rebalance(cause);
        self.reserve_leases();
        for &consumer in consumers {
            self.idle_consumers.remove(&consumer);
            if self.membership.set_count(consumer) == 0 {
                self.graces.end_all_of(consumer, &mut self.time);
            }
            self.note_if_idle(consumer);
            // One that comes back, or is tried again, starts afresh.
            if cause != MoveCause::Suspended {
                self.consumers[consumer].debt = None;
            }
        }
    }

    /// Begins and ends the waits that the consumer's coming or going calls for.
    fn follow_liveness(&mut self, consumer: Slot, ended: &[Waiting]) {
        let live = self.membership.exclusive_topics(consumer);
        for &topic in self.ownership.topics_of(consumer) {
            let rejoin = Waiting::Rejoin { consumer, topic };
            if live.binary_search(&topic).is_ok() {
                self.waits.end(rejoin, &mut self.time);
            } else if ended.binary_search(&rejoin).is_err() {
                self.waits.begin(rejoin, self.settings.of(topic).rejoin_wait_ms, &mut self.time);
            }
        }
        for wait in self.waits.suspensions(consumer..=consumer) {
            if live.binary_search(&wait.topic()).is_err() {
                self.waits.end(wait, &mut self.time);
            }
        }
    }

    /// Makes consumers that are alike members of their topics, as far as the waits allow.
    fn make_members(&mut self, alike: &[Slot], cause: MoveCause) {
        let consumer = alike[0];
        let mut live = self.membership.exclusive_topics(consumer).into_owned();
        live.retain(|&topic| {
            let start = Waiting::Start { topic };
            let delay_ms = self.settings.of(topic).start_delay_ms;
            if cause == MoveCause::Joined && delay_ms > 0 && self.ownership.subscribers(topic) == 0
            {
                self.waits.begin(start, delay_ms, &mut self.time);
            }
            !self.waits.runs(start) && !self.waits.runs(Waiting::Suspension { consumer, topic })
        });
        let topics = live.into_iter().merge(self.waits.awaiting(consumer)).collect_vec();
        self.ownership.subscribe(alike, &topics);
    }
}
