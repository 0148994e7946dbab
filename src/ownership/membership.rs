//! Rules O4, O8 and O11: a consumer is live for each topic set that it was heard of within the timeout.

use std::borrow::Cow;
use std::num::NonZeroU64;

use itertools::Itertools;

use super::TopicSets;
use crate::collections::{Links, List, Pool, Slot, Table};
use crate::deadlines::{Deadlines, Due};
use crate::limits::{self, MAX_SETS_PER_CONSUMER, MAX_SUBSCRIPTIONS};
use crate::{Config, Result, memory};

/// One consumer's being live for one set.
#[derive(Debug, Default)]
struct Subscription {
    consumer: Slot,
    set: Slot,
    timer: Slot,
    /// When the latest poll of the set began, if there was one.
    polled_tick: Option<NonZeroU64>,
    of_consumer: Links,
}

#[derive(Debug, Default)]
struct Member {
    /// In the order of their last polls.
    subscriptions: List,
    /// The set that it polled last and that subscription's timer, which spares most polls a search.
    latest: Option<(Slot, Slot)>,
}

#[derive(Debug, Default)]
pub(crate) struct Membership {
    pub sets: TopicSets,
    subscriptions: Pool<Subscription>,
    members: Table<Member>,
}

impl Membership {
    pub fn reserve_consumers(&mut self, slots: usize) -> Result<()> {
        self.members.reserve(slots)
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.members.put(consumer, Member::default());
    }

    pub fn set_count(&self, consumer: Slot) -> u32 {
        self.members[consumer].subscriptions.len()
    }

    pub fn is_live_for_set(&self, consumer: Slot, set: Slot) -> bool {
        self.members[consumer].latest.is_some_and(|(latest, _)| latest == set)
            || self.find(consumer, set).is_some()
    }

    /// Checks that these consumers may all become live for the set.
    #[cold]
    pub fn make_room(&mut self, consumers: &[Slot], set: Slot, time: &mut Deadlines) -> Result<()> {
        let mut newcomers = 0;
        for &consumer in consumers.iter().filter(|&&consumer| self.find(consumer, set).is_none()) {
            let sets = self.set_count(consumer) as usize + 1;
            limits::check("topic sets for one consumer", sets, MAX_SETS_PER_CONSUMER)?;
            newcomers += 1;
        }
        limits::check("subscriptions", self.subscriptions.len() + newcomers, MAX_SUBSCRIPTIONS)?;
        if newcomers > 0 {
            self.subscriptions.reserve(newcomers)?;
            time.reserve(newcomers)?;
            memory::check_for_consumers(
                (newcomers + self.sets[set].exclusive.len()) * memory::ITEM_BYTES,
            )?;
        }
        Ok(())
    }

    /// Returns whether the consumer has only now become live for the set.
    pub fn touch(
        &mut self,
        consumer: Slot,
        set: Slot,
        timeout_ms: u64,
        time: &mut Deadlines,
    ) -> bool {
        // Silence of exactly the timeout is still allowed.
        let length_ms = timeout_ms.saturating_add(1);
        match self.members[consumer].latest {
            Some((latest, timer)) if latest == set => time.restart(timer, length_ms),
            _ => return self.turn_to(consumer, set, length_ms, time),
        }
        false
    }

    /// The last [`touch`](Self::touch) of the consumer was for a poll.
    pub fn note_poll(&mut self, consumer: Slot, tick: u64) {
        if let Some(latest) = self.members[consumer].subscriptions.last() {
            self.subscriptions[latest].polled_tick = NonZeroU64::new(tick);
        }
    }

    /// When the consumer's latest poll of the topic began, as far as it is still live by that.
    pub fn polled_tick(&self, consumer: Slot, topic: Slot) -> Option<u64> {
        let all = self.subscriptions_of(consumer).map(|slot| &self.subscriptions[slot]);
        let of_topic = all.filter(|one| self.sets[one.set].contains(topic));
        of_topic.filter_map(|one| one.polled_tick).max().map(u64::from)
    }

    /// Counts as a poll of the set by which the consumer last polled the topic. Its other sets go on
    /// ageing, or one that it has given up would keep Regions that nobody reads.
    pub fn keep_alive(&self, consumer: Slot, topic: Slot, timeout_ms: u64, time: &mut Deadlines) {
        let latest =
            self.members[consumer].latest.filter(|&(set, _)| self.sets[set].contains(topic));
        let timer = latest
            .map(|(_, timer)| timer)
            .or_else(|| self.last_timer(consumer, |set| self.sets[set].contains(topic)));
        if let Some(timer) = timer {
            time.restart(timer, timeout_ms.saturating_add(1));
        }
    }

    /// Counts as a poll of the set that the consumer polled last, if that poll gave it events at
    /// `served_ms`. Heartbeats go on when the work hangs, so they count for one lease at most.
    pub fn heartbeat(
        &self,
        consumer: Slot,
        served_ms: Option<u64>,
        config: &Config,
        time: &mut Deadlines,
    ) {
        if served_ms.is_some_and(|served_ms| time.now_ms() - served_ms < config.lease_ms)
            && let Some(timer) =
                self.last_timer(consumer, |set| self.sets[set].topics().next().is_some())
        {
            time.restart(timer, config.consumer_timeout_ms.saturating_add(1));
        }
    }

    /// Returns whether the consumer was live.
    pub fn remove_all(&mut self, consumer: Slot, time: &mut Deadlines) -> bool {
        let was_live = self.set_count(consumer) > 0;
        while let Some(slot) = self.members[consumer].subscriptions.first() {
            self.remove(slot, time);
        }
        was_live
    }

    /// Narrows the consumer's sets, so that it stays live for their other topics.
    pub fn remove_topic_of(&mut self, consumer: Slot, topic: Slot, time: &mut Deadlines) {
        for slot in self.subscriptions_of(consumer).collect::<Vec<Slot>>() {
            let set = self.subscriptions[slot].set;
            if self.sets[set].topics().eq([topic]) {
                self.remove(slot, time);
            } else if self.sets[set].contains(topic) {
                let rest = self.sets.without(set, topic);
                self.sets.subscribe(rest);
                self.sets.unsubscribe(set);
                self.subscriptions[slot].set = rest;
                self.members[consumer].latest = None;
            }
        }
    }

    /// Ends a subscription that is due. Says whose it was, and whether that consumer lost a topic:
    /// one that went on to poll a wider set did not.
    pub fn expire(&mut self, slot: Slot, time: &mut Deadlines) -> (Slot, bool) {
        let Subscription { consumer, set, polled_tick, .. } = self.subscriptions[slot];
        // Narrowing can leave two of the same topics, and the other must not seem to have missed
        // this poll.
        let mut next = self.members[consumer].subscriptions.first();
        while let Some(other) = next.map(|other| &mut self.subscriptions[other]) {
            if self.sets[other.set].topics().eq(self.sets[set].topics()) {
                other.polled_tick = other.polled_tick.max(polled_tick);
            }
            next = other.of_consumer.next();
        }
        let covered = self.sets[set].topics().all(|topic| {
            let others = self.subscriptions_of(consumer).filter(|&other| other != slot);
            others.map(|other| self.subscriptions[other].set).any(|s| self.sets[s].contains(topic))
        });
        self.remove(slot, time);
        (consumer, !covered)
    }

    /// The exclusive topics of all the consumer's sets, sorted.
    pub fn exclusive_topics(&self, consumer: Slot) -> Cow<'_, [Slot]> {
        let parts = self.sets_of(consumer).map(|set| &self.sets[set].exclusive);
        match parts.exactly_one() {
            Ok(only) => Cow::Borrowed(only),
            Err(parts) => parts.kmerge().dedup().copied().collect(),
        }
    }

    pub fn same_sets(&self, one: Slot, other: Slot) -> bool {
        self.sets_of(one).eq(self.sets_of(other))
    }

    /// All the topics that the consumer is live for.
    pub fn topics_of(&self, consumer: Slot) -> impl Iterator<Item = Slot> {
        self.sets_of(consumer).map(|set| self.sets[set].topics()).kmerge().dedup()
    }

    /// The same in no order, and once for each of its sets.
    pub fn each_topic_of(&self, consumer: Slot) -> impl Iterator<Item = Slot> {
        self.sets_of(consumer).flat_map(|set| self.sets[set].topics())
    }

    pub fn is_live_for(&self, consumer: Slot, topic: Slot) -> bool {
        self.sets_of(consumer).any(|set| self.sets[set].contains(topic))
    }

    /// The live consumers of a topic, once for each of their sets. This walks the group.
    pub fn subscribers(&self, topic: Slot) -> impl Iterator<Item = Slot> {
        let all = self.subscriptions.slots();
        all.map(|slot| &self.subscriptions[slot])
            .filter(move |subscription| self.sets[subscription.set].contains(topic))
            .map(|subscription| subscription.consumer)
    }

    fn subscriptions_of(&self, consumer: Slot) -> impl Iterator<Item = Slot> {
        self.members[consumer].subscriptions.iter(&self.subscriptions, |s| s.of_consumer)
    }

    fn sets_of(&self, consumer: Slot) -> impl Iterator<Item = Slot> {
        self.subscriptions_of(consumer).map(|slot| self.subscriptions[slot].set)
    }

    fn find(&self, consumer: Slot, set: Slot) -> Option<Slot> {
        self.subscriptions_of(consumer).find(|&slot| self.subscriptions[slot].set == set)
    }

    #[cold]
    fn last_timer(&self, consumer: Slot, is_wanted: impl Fn(Slot) -> bool) -> Option<Slot> {
        let all = self.subscriptions_of(consumer).map(|slot| &self.subscriptions[slot]);
        all.filter(|one| is_wanted(one.set)).last().map(|one| one.timer)
    }

    #[cold]
    fn turn_to(&mut self, consumer: Slot, set: Slot, length_ms: u64, time: &mut Deadlines) -> bool {
        let known = self.find(consumer, set);
        let slot = known.unwrap_or_else(|| self.add(consumer, set, length_ms, time));
        let list = &mut self.members[consumer].subscriptions;
        list.remove(&mut self.subscriptions, slot, |s| &mut s.of_consumer);
        list.push_back(&mut self.subscriptions, slot, |s| &mut s.of_consumer);
        let timer = self.subscriptions[slot].timer;
        time.restart(timer, length_ms);
        self.members[consumer].latest = Some((set, timer));
        known.is_none()
    }

    fn add(&mut self, consumer: Slot, set: Slot, length_ms: u64, time: &mut Deadlines) -> Slot {
        let timer = time.start(Due::Subscription(self.subscriptions.next_slot()), length_ms);
        let subscription =
            Subscription { consumer, set, timer, polled_tick: None, of_consumer: Links::default() };
        let slot = self.subscriptions.insert(subscription);
        self.members[consumer]
            .subscriptions
            .push_back(&mut self.subscriptions, slot, |s| &mut s.of_consumer);
        self.sets.subscribe(set);
        slot
    }

    fn remove(&mut self, slot: Slot, time: &mut Deadlines) {
        let Subscription { consumer, timer, .. } = self.subscriptions[slot];
        time.stop(timer);
        self.members[consumer].latest = None;
        self.members[consumer]
            .subscriptions
            .remove(&mut self.subscriptions, slot, |s| &mut s.of_consumer);
        self.sets.unsubscribe(self.subscriptions.remove(slot).set);
    }
}
