//! Rules K1 and K4: a keyed event from its offer until it is settled.

use super::{Chain, Member, Region};
use crate::collections::{Key, List, Slot};
use crate::deadlines::Deadlines;
use crate::queue::block::{Block, Entry, Place};
use crate::queue::{Fate, Queues, Released};
use crate::{Config, Delivery, Event, Ordering, QueueId, Result, memory};

/// An event that has failed this often goes out with none of its key behind it, since those would
/// take their consumer's time only to come again.
const FAILURES_OF_POISON: u32 = 2;

impl Queues {
    /// Whether an offer's keys count. A change of the setting waits until the earlier offers are
    /// settled, or a key's later events could pass them.
    pub fn takes_keys(&self, queue: Slot, config: &Config) -> bool {
        let ignores = self.lanes[queue].contents().is_some_and(|contents| contents.ignores_keys);
        self.has_keys(queue) || config.ordering == Ordering::Key && !ignores
    }

    /// Events were just offered with keys that do not count.
    pub fn ignore_keys(&mut self, queue: Slot) {
        self.lanes[queue].contents_mut().ignores_keys = true;
    }

    pub fn reserve_keyed(&mut self, events: usize) -> Result<()> {
        let keys = &mut self.keys;
        keys.members.reserve(self.blocks.reserve(events)?)?;
        keys.chains.reserve(events)?;
        keys.chain_of.try_reserve(events)?;
        keys.regions.reserve(1)?;
        keys.region_of.try_reserve(1)?;
        keys.reserve_hands()?;
        if events <= keys.spare_entries.len() && !self.spare_contents.is_empty() {
            return Ok(());
        }
        memory::check_for_backlog(events * 2 * size_of::<Entry>())
    }

    /// There is a key for each event, and at least one.
    pub fn push_keyed(&mut self, queue: Slot, events: &[Event], keys: &[u64], now_ms: u64) {
        let super::Keys { regions, region_of, .. } = &mut self.keys;
        let region = *region_of.entry(queue).or_insert_with(|| regions.insert(Region::default()));
        regions[region].last_offer = events.len() as u32;
        self.unsettled += events.len();
        for (&event, &key) in events.iter().zip(keys) {
            let block = self.push_block(queue, event, now_ms);
            let keys = &mut self.keys;
            let slot = *keys.chain_of.entry((queue, key)).or_insert_with(|| {
                keys.regions[region].chains += 1;
                keys.chains.insert(Chain { key, queue, region, most_sent: 1, ..Chain::default() })
            });
            let member = Member { chain: slot, offered_ms: now_ms, ..Member::default() };
            keys.members.put(block, member);
            let chain = &mut keys.chains[slot];
            chain.events.push_back(&mut keys.members, block, |member| &mut member.links);
            if chain.next.is_none() {
                chain.next = Some(block);
                self.relist(slot);
            }
        }
    }

    fn push_block(&mut self, queue: Slot, event: Event, now_ms: u64) -> Slot {
        let Self { lanes, blocks, keys, spare_contents, .. } = self;
        let lane = &mut lanes[queue];
        let slot = lane.open(spare_contents).add_block(blocks, &mut keys.spare_entries, queue);
        blocks[slot].is_keyed = true;
        lane.append(&mut blocks[slot], &[event], now_ms);
        slot
    }

    /// The key's first unsettled event.
    pub fn first_of_key(&self, queue: Slot, key: u64) -> Option<Place> {
        Some(Place::of(self.events_of_key(queue, key).first()?, 0))
    }

    pub fn last_of_key(&self, queue: Slot, key: u64) -> Option<Place> {
        Some(Place::of(self.events_of_key(queue, key).last()?, 0))
    }

    pub fn events_of_key(&self, queue: Slot, key: u64) -> List {
        let chain = self.keys.chain_of.get(&(queue, key));
        chain.map_or_else(List::default, |&chain| self.keys.chains[chain].events)
    }

    /// Whether the token's event is keyed and unsettled. No offer may have come since it was good.
    #[cfg(feature = "jni")]
    pub fn is_still_keyed(&self, token: crate::Token) -> bool {
        self.blocks.get(crate::queue::block::block_of(token)).is_some_and(|block| block.is_keyed)
    }

    /// Ends the lease of an event that has to go out again, since an earlier one of its key has
    /// come back. `None` for any other event.
    #[inline]
    pub fn end_overtaken(&mut self, place: Place, time: &mut Deadlines) -> Option<Released> {
        let is_overtaken = self.blocks[place.block].is_keyed
            && self.is_leased(place.block)
            && !self.is_sent(place.block);
        is_overtaken.then(|| self.take_back_overtaken(place, time))
    }

    #[cold]
    fn take_back_overtaken(&mut self, place: Place, time: &mut Deadlines) -> Released {
        self.revoke(place);
        Released { fate: Fate::Overtaken, ..self.hand_back(place, None, time) }
    }

    /// Delivers a key's next event, which must be ready.
    pub fn lease_keyed(
        &mut self,
        (queue, Place { block, .. }): (QueueId, Place),
        (consumer, is_done_at_poll): (Slot, bool),
        config: &Config,
        time: &mut Deadlines,
    ) -> Delivery {
        self.begin_lease(Place::of(block, 0), consumer, config, time);
        let delivery = self.blocks[block].entries[0].delivery(queue, block, 0);
        let counts = &mut self.lanes[queue.slot()].contents_mut().keyed;
        (counts.ready, counts.leased) = (counts.ready - 1, counts.leased + 1);
        let slot = self.keys.members[block].chain;
        self.pass_next(slot);
        self.keys.await_commit(block, !config.trusts_poll(is_done_at_poll));
        let chain = &mut self.keys.chains[slot];
        chain.leased += 1;
        // One key must leave room in flight for the others (K5).
        chain.most_sent = config.max_in_flight.map_or(u32::MAX, |most| most.div_ceil(2));
        if delivery.attempt > FAILURES_OF_POISON {
            chain.most_sent = chain.sent;
        }
        self.keys.members[block].hand = self.keys.give(slot, consumer);
        self.relist(slot);
        delivery
    }

    /// The event was in one of these states, and is now in none.
    pub(in crate::queue) fn left_keyed(
        &mut self,
        block: Slot,
        ready: u32,
        parked: u32,
        was_leased: bool,
    ) {
        let queue = self.blocks[block].queue;
        let counts = &mut self.lanes[queue].contents_mut().keyed;
        counts.ready -= ready;
        counts.leased -= 1 - ready - parked;
        if was_leased {
            self.keys.chains[self.keys.members[block].chain].leased -= 1;
            self.keys.await_commit(block, false);
            self.keys.lease_ended(block);
        }
    }

    /// The event is ready again, or parked. The later ones of its key go out again after it.
    #[inline(never)]
    pub(in crate::queue) fn came_back_keyed(&mut self, block: Slot) {
        let (slot, queue) = (self.keys.members[block].chain, self.blocks[block].queue);
        self.lanes[queue].contents_mut().keyed.ready += self.blocks[block].ready as u32;
        while self.is_sent(block) {
            let chain = &mut self.keys.chains[slot];
            let passed = chain.next;
            chain.next =
                passed.map_or(chain.events.last(), |b| self.keys.members[b].links.previous());
            (chain.sent, chain.too_large) = (chain.sent - 1, false);
            let next = chain.next.expect("an event was sent");
            if self.is_acked_early(next) {
                self.blocks[next].ready = 1;
                let counts = &mut self.lanes[queue].contents_mut().keyed;
                (counts.ready, counts.leased) = (counts.ready + 1, counts.leased - 1);
            }
            // A late ack would settle it without its turn after this one.
            if let Some(passed) = passed.filter(|&passed| !self.is_leased(passed)) {
                self.revoke(Place::of(passed, 0));
            }
        }
        self.relist(slot);
    }

    /// The event's backoff has begun or ended.
    pub(in crate::queue) fn backoff_changed(&mut self, place: Place) {
        if self.blocks[place.block].is_keyed {
            self.relist(self.keys.members[place.block].chain);
        }
    }

    /// An acked event stays until the earlier ones of its key are settled, since they may fail.
    #[inline(never)]
    pub(in crate::queue) fn settle_keyed(
        &mut self,
        block: Slot,
        fate: Fate,
        time: &mut Deadlines,
    ) -> Released {
        let place = Place::of(block, 0);
        if fate == Fate::Acked
            && let Some(overtaken) = self.end_overtaken(place, time)
        {
            return overtaken;
        }
        let slot = self.keys.members[block].chain;
        if self.keys.chains[slot].next == Some(block) {
            self.pass_next(slot);
        }
        let released = self.release(place, fate, time);
        if fate == Fate::Acked && self.keys.chains[slot].events.first() != Some(block) {
            self.revoke(place);
            self.lanes[released.queue].contents_mut().keyed.leased += 1;
        } else {
            self.remove_keyed(block, fate);
        }
        while let Some(first) = self.keys.chains[slot].events.first()
            && self.is_acked_early(first)
        {
            self.lanes[released.queue].contents_mut().keyed.leased -= 1;
            self.remove_keyed(first, Fate::Acked);
        }
        self.relist(slot);
        released
    }

    /// The block is about to be dropped with its whole queue. The key's holder keeps the key.
    pub(in crate::queue) fn clear_keyed(&mut self, block: Slot, was_leased: bool) {
        if was_leased {
            self.keys.lease_ended(block);
        }
        self.keys.await_commit(block, false);
        let slot = self.keys.members[block].chain;
        let chain = &mut self.keys.chains[slot];
        chain.events.remove(&mut self.keys.members, block, |member| &mut member.links);
        (chain.next, chain.sent, chain.leased, chain.too_large) = (None, 0, 0, false);
        self.relist(slot);
    }

    fn remove_keyed(&mut self, block: Slot, fate: Fate) {
        let was_sent = self.is_sent(block);
        let chain = &mut self.keys.chains[self.keys.members[block].chain];
        chain.sent -= u32::from(was_sent);
        chain.events.remove(&mut self.keys.members, block, |member| &mut member.links);
        self.lanes[chain.queue].contents_mut().keyed.unsettled -= 1;
        self.remove_settled(Place::of(block, 0), self.blocks[block].queue, fate);
    }

    fn pass_next(&mut self, slot: Slot) {
        let chain = &mut self.keys.chains[slot];
        chain.next = chain.next.and_then(|next| self.keys.members[next].links.next());
        (chain.sent, chain.too_large) = (chain.sent + 1, false);
    }

    /// Whether the event is before its key's next.
    fn is_sent(&self, block: Slot) -> bool {
        let next = self.keys.chains[self.keys.members[block].chain].next;
        next.is_none_or(|next| self.blocks[block].position < self.blocks[next].position)
    }

    fn is_leased(&self, block: Slot) -> bool {
        self.blocks[block].held & !self.blocks[block].ready != 0
    }

    fn is_acked_early(&self, block: Slot) -> bool {
        let Block { ready, held, parked, .. } = self.blocks[block];
        ready | held | parked == 0
    }
}
