//! Consumers coming and going.

use itertools::Itertools;

use super::{Consumer, Group};
use crate::collections::{Key, Slot};
use crate::name::{self, Name};
use crate::poll::LastPoll;
use crate::queue::Place;
use crate::{
    ConsumerId, ConsumerName, Error, MoveCause, Notice, Result, TopicId, TopicSetId, limits, memory,
};

impl Group {
    /// The id of the consumer of this name, which is added if it is new. It is not live until it
    /// polls or [`join`](Self::join)s. Its id outlasts an eviction: only [`leave`](Self::leave) and
    /// [`forget_idle_consumer`](Self::forget_idle_consumer) end it.
    ///
    /// # Errors
    /// The name is empty or too long, or the group has too many consumers.
    pub fn add_consumer(&mut self, name: &str) -> Result<ConsumerId> {
        name::check("consumer", name)?;
        if let Some(&consumer) = self.consumers_by_name.get(name) {
            // Whoever asks for the id is about to use it.
            self.idle_consumers.remove(&consumer);
            return Ok(self.consumers.id(consumer));
        }
        self.reserve_consumer()?;
        Ok(self.insert_consumer(name))
    }

    /// The consumer of this name.
    ///
    /// # Errors
    /// There is none.
    pub fn find_consumer(&self, name: &str) -> Result<ConsumerId> {
        let consumer = self.consumers_by_name.get(name).map(|&slot| self.consumers.id(slot));
        consumer.ok_or_else(|| Error::NotFound { what: "consumer", name: name.into() })
    }

    /// Makes consumers live for a set of topics, as a poll by each would, with one rebalance. Their
    /// order does not affect the result.
    ///
    /// # Errors
    /// An id is unknown, or a limit on subscriptions would be passed.
    pub fn join(
        &mut self,
        consumers: &[ConsumerId],
        topics: TopicSetId,
        now_ms: u64,
    ) -> Result<()> {
        let set = self.membership.sets.resolve(topics)?;
        let mut by_name = memory::collect(consumers.iter().map(|&consumer| {
            let consumer = self.consumers.resolve(consumer)?;
            Ok((name::sort_key(&self.consumers[consumer].name), consumer))
        }))?;
        by_name.sort_unstable();
        let mut joining = memory::collect(by_name.into_iter().map(|(_, consumer)| Ok(consumer)))?;
        joining.dedup();
        self.membership.make_room(&joining, set, &mut self.time)?;
        self.tick(now_ms);
        joining.retain(|&consumer| self.touch(consumer, set));
        self.resubscribe(&joining, MoveCause::Joined);
        Ok(())
    }

    /// The consumer has committed, nacked or renewed an event of one of the host's queues. If it is
    /// live for the topic, that keeps it so, as a poll would. Built-in queues see to this themselves.
    ///
    /// # Errors
    /// An id is unknown.
    pub fn keep_alive(&mut self, consumer: ConsumerId, topic: TopicId, now_ms: u64) -> Result<()> {
        let consumer = self.consumers.resolve(consumer)?;
        let topic = self.topics.resolve(topic)?;
        self.tick(now_ms);
        self.answered(consumer, topic);
        Ok(())
    }

    /// A sign of life from a thread that does not do the consumer's work. While it may be working
    /// through its last response, for one lease at most, that keeps it live as a poll would.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn heartbeat(&mut self, consumer: ConsumerId, now_ms: u64) -> Result<()> {
        let consumer = self.consumers.resolve(consumer)?;
        self.tick(now_ms);
        let served_ms = self.consumers[consumer].last_poll.as_ref().and_then(LastPoll::served_ms);
        self.membership.heartbeat(consumer, served_ms, &self.settings.of_group, &mut self.time);
        Ok(())
    }

    /// The consumer leaves in good order: its Regions move, its events of built-in queues go back
    /// at no cost in attempts, their tokens go stale, and its id ends. While Regions wait for its
    /// name (`rejoin-wait-ms`), it is still listed, under a new id; if it stays away it is then
    /// idle, like one that was evicted.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn leave(&mut self, consumer: ConsumerId, now_ms: u64) -> Result<()> {
        let consumer = self.consumers.resolve(consumer)?;
        self.tick(now_ms);
        self.take_back_held(consumer, None, false);
        self.built_in.forget_taker(consumer);
        self.consumers[consumer].polled_tick = u64::MAX;
        self.wakes.end_waiting(consumer, &mut self.time);
        if self.membership.remove_all(consumer, &mut self.time) {
            self.resubscribe(&[consumer], MoveCause::Left);
        }
        if self.waits.awaiting(consumer).next().is_none() {
            self.drop_consumer(consumer);
        } else {
            let name = self.consumers[consumer].name.clone();
            self.consumers[consumer] = Consumer::new(name);
            self.consumers.reissue(consumer);
        }
        Ok(())
    }

    /// The consumer gives up one topic in good order, and stays live for its others.
    ///
    /// # Errors
    /// An id is unknown.
    pub fn unsubscribe(&mut self, consumer: ConsumerId, topic: TopicId, now_ms: u64) -> Result<()> {
        let consumer = self.consumers.resolve(consumer)?;
        let topic = self.topics.resolve(topic)?;
        self.tick(now_ms);
        self.take_back_held(consumer, Some(topic), false);
        if self.membership.is_live_for(consumer, topic) {
            self.membership.remove_topic_of(consumer, topic, &mut self.time);
            self.resubscribe(&[consumer], MoveCause::Left);
        }
        Ok(())
    }

    /// Evicts the consumer now, as the timeout would: its Regions move, and its events stay leased.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn evict(&mut self, consumer: ConsumerId, now_ms: u64) -> Result<()> {
        let consumer = self.consumers.resolve(consumer)?;
        self.tick(now_ms);
        if self.membership.remove_all(consumer, &mut self.time) {
            self.announce_eviction(consumer);
            self.resubscribe(&[consumer], MoveCause::Evicted);
        }
        Ok(())
    }

    /// Takes back at once all that the consumer holds of built-in queues. Each event keeps its place
    /// and has no backoff, and its token goes stale. The consumer keeps its Regions, unless it is
    /// [`evict`](Self::evict)ed too. A host puts back the events of its own queues itself.
    ///
    /// After a lost response that costs nothing. After a death say `failed`: then each event uses
    /// an attempt, since it may have been the cause.
    ///
    /// # Errors
    /// The id is unknown.
    pub fn release(&mut self, consumer: ConsumerId, failed: bool, now_ms: u64) -> Result<()> {
        let consumer = self.consumers.resolve(consumer)?;
        self.tick(now_ms);
        self.consumers[consumer].unanswered = None;
        self.take_back_held(consumer, None, failed);
        Ok(())
    }

    /// Ends the id of one consumer that is no longer live and holds no event. A host that is not
    /// told when its consumers die calls this until it gives `None`, to keep memory flat.
    pub fn forget_idle_consumer(&mut self) -> Option<ConsumerName> {
        let consumer = *self.idle_consumers.first()?;
        let name = self.consumer_name_at(consumer);
        self.drop_consumer(consumer);
        Some(name)
    }

    /// Returns whether the consumer has only now become live for the set.
    pub(super) fn touch(&mut self, consumer: Slot, set: Slot) -> bool {
        self.membership.touch(consumer, set, self.config().consumer_timeout_ms, &mut self.time)
    }

    /// The consumer has acked or nacked an event.
    pub(super) fn answered(&mut self, consumer: Slot, topic: Slot) {
        self.consumers[consumer].unanswered = None;
        self.consumers[consumer].answers.latest_ms = Some(self.time.now_ms());
        self.heard_from(consumer, topic);
    }

    pub(super) fn heard_from(&mut self, consumer: Slot, topic: Slot) {
        self.membership.keep_alive(
            consumer,
            topic,
            self.config().consumer_timeout_ms,
            &mut self.time,
        );
    }

    /// Each comes with whether it lost a topic. Returns those that did.
    pub(super) fn evict_the_silent(&mut self, silent: Vec<(Slot, bool)>) -> Vec<Slot> {
        silent.iter().for_each(|&(consumer, _)| self.note_if_idle(consumer));
        let lost = silent.into_iter().filter_map(|(consumer, lost)| lost.then_some(consumer));
        let lost = lost.unique().collect_vec();
        lost.iter().for_each(|&consumer| self.announce_eviction(consumer));
        lost
    }

    pub(super) fn note_if_idle(&mut self, consumer: Slot) {
        if self.membership.set_count(consumer) == 0 {
            self.note_not_live(consumer);
        }
    }

    #[cold]
    fn note_not_live(&mut self, consumer: Slot) {
        self.trust_polls(consumer, false);
        self.end_work(consumer, |_, _| true);
        if self.built_in.held(consumer).next().is_none()
            && self.waits.awaiting(consumer).next().is_none()
        {
            self.idle_consumers.insert(consumer);
        }
    }

    pub(super) fn reserve_consumer(&mut self) -> Result<()> {
        limits::check("consumers", self.consumers.len() + 1, limits::MAX_CONSUMERS)?;
        let slots = self.consumers.reserve(1)?;
        self.consumers_by_name.try_reserve(1)?;
        self.membership.reserve_consumers(slots)?;
        self.ownership.reserve_members(slots)?;
        self.built_in.reserve_consumers(slots)?;
        self.ready.reserve_consumers(slots)?;
        self.wakes.reserve_consumers(slots)?;
        memory::check_for_consumers(0)
    }

    pub(super) fn insert_consumer(&mut self, name: &str) -> ConsumerId {
        let name = Name::from(name);
        let id = self.consumers.insert(Consumer::new(name.clone()));
        self.consumers_by_name.insert(name.clone(), id.slot());
        self.membership.add_consumer(id.slot());
        self.ownership.add_member(id.slot(), name);
        self.built_in.add_consumer(id.slot());
        self.ready.add_consumer(id.slot());
        self.wakes.add_consumer(id.slot());
        id
    }

    fn announce_eviction(&mut self, consumer: Slot) {
        self.counters.evictions += 1;
        self.notices.push(Notice::Evicted { consumer: self.consumer_name_at(consumer) });
    }

    fn take_back_held(&mut self, consumer: Slot, only_topic: Option<Slot>, failed: bool) {
        loop {
            let is_named = |&place: &Place| only_topic.is_none_or(|t| self.topic_of(place) == t);
            let held = self.built_in.held(consumer).filter(is_named).enumerate();
            let batch = held.take_while(|&(gathered, _)| !memory::is_full_batch(gathered));
            let batch = batch.map(|(_, place)| place).collect_vec();
            if batch.is_empty() {
                break;
            }
            self.take_back(&batch, failed);
        }
        self.end_work(consumer, |_, topic| only_topic.is_none_or(|only| only == topic));
    }

    fn take_back(&mut self, held: &[Place], failed: bool) {
        let mut queues =
            held.iter().map(|&place| self.built_in.queue_of(place)).unique().collect_vec();
        if !failed {
            self.left_unserved_together(&mut queues);
        }
        for &place in held {
            self.built_in.revoke(place);
            let config = self.settings.of(self.topic_of(place));
            let released = match failed {
                true => self.built_in.fail_at_once(place, config, &mut self.time),
                false => self.built_in.hand_back(place, None, &mut self.time),
            };
            self.record(released);
        }
        queues.into_iter().for_each(|queue| self.restore_order(queue));
    }

    fn drop_consumer(&mut self, consumer: Slot) {
        self.built_in.forget_taker(consumer);
        self.wakes.end_waiting(consumer, &mut self.time);
        self.idle_consumers.remove(&consumer);
        self.consumers_by_name.remove(&self.consumers.remove(consumer).name);
    }
}
