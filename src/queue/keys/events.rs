//! Rules K1 and K4: a keyed event from its offer until it is settled.

use super::{Chain, Member, region_mut};
use crate::collections::{Key, List, Slot};
use crate::deadlines::Deadlines;
use crate::queue::block::{Block, Entry, Place};
use crate::queue::{Fate, Queues, Released};
use crate::{Config, Event, Ordering, Result, memory};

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
        keys.regions.try_reserve(1)?;
        keys.reserve_hands()?;
        if events <= keys.spare_entries.len() && !self.spare_contents.is_empty() {
            return Ok(());
        }
        memory::check_for_backlog(events * 2 * size_of::<Entry>())
    }

    pub fn push_keyed(&mut self, queue: Slot, event: Event, key: u64, now_ms: u64) {
        let last = self.open(queue).blocks.last();
        let position = last.map_or(0, |last| self.blocks[last].position + 1);
        let entries = self.keys.spare_entries.pop().unwrap_or_default();
        let (mut block, event) = (Block::new(entries, queue, position), event.filled_in(now_ms));
        block.is_keyed = true;
        block.append([event].into_iter());
        let block = self.blocks.insert(block).slot();
        self.unsettled += 1;
        self.lanes[queue].count_offer([event].into_iter());
        let contents = self.lanes[queue].contents_mut();
        contents.blocks.push_back(&mut self.blocks, block, |block| &mut block.links);
        contents.ready -= 1;
        contents.keyed.ready += 1;
        contents.keyed.unsettled += 1;

        let keys = &mut self.keys;
        let slot = *keys.chain_of.entry((queue, key)).or_insert_with(|| {
            keys.regions.entry(queue).or_default().chains += 1;
            keys.chains.insert(Chain { key, queue, most_sent: 1, ..Chain::default() }).slot()
        });
        keys.members.put(block, Member { chain: slot, offered_ms: now_ms, ..Member::default() });
        let chain = &mut keys.chains[slot];
        chain.events.push_back(&mut keys.members, block, |member| &mut member.links);
        if chain.next.is_none() {
            chain.next = Some(block);
            self.relist(slot);
        }
    }

    /// So many events were just offered at once. The host's next offer is likely to be as large.
    pub fn note_keyed_offer(&mut self, queue: Slot, events: usize) {
        region_mut(&mut self.keys.regions, queue).last_offer = events as u32;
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
        let Block { is_keyed, held, ready, .. } = self.blocks[place.block];
        (is_keyed && held & !ready != 0 && !self.is_sent(place.block)).then(|| {
            self.revoke(place);
            Released { fate: Fate::Overtaken, ..self.hand_back(place, None, time) }
        })
    }

    /// The key's next event was just leased.
    #[inline(never)]
    pub(in crate::queue) fn leased_keyed(
        &mut self,
        block: Slot,
        consumer: Slot,
        is_done_at_poll: bool,
        config: &Config,
    ) {
        let slot = self.keys.members[block].chain;
        let counts = &mut self.lanes[self.blocks[block].queue].contents_mut().keyed;
        (counts.ready, counts.leased) = (counts.ready - 1, counts.leased + 1);
        self.pass_next(slot);
        self.keys.await_commit(block, !config.trusts_poll(is_done_at_poll));
        let chain = &mut self.keys.chains[slot];
        chain.leased += 1;
        // One key must leave room in flight for the others (K5).
        chain.most_sent = config.max_in_flight.map_or(u32::MAX, |most| most.div_ceil(2));
        if self.blocks[block].entries[0].failed_attempts >= FAILURES_OF_POISON {
            chain.most_sent = chain.sent;
        }
        self.keys.give(slot, consumer);
        self.relist(slot);
    }

    /// The event was in one of these states, and is now in none.
    #[inline(never)]
    pub(in crate::queue) fn left_keyed(
        &mut self,
        block: Slot,
        ready: u32,
        parked: u32,
        holder: Option<Slot>,
    ) {
        let queue = self.blocks[block].queue;
        let counts = &mut self.lanes[queue].contents_mut().keyed;
        counts.ready -= ready;
        counts.leased -= 1 - ready - parked;
        if let Some(holder) = holder {
            self.keys.chains[self.keys.members[block].chain].leased -= 1;
            self.keys.await_commit(block, false);
            self.keys.lease_ended(queue, holder);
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
        place: Place,
        fate: Fate,
        time: &mut Deadlines,
    ) -> Released {
        if fate == Fate::Acked
            && let Some(overtaken) = self.end_overtaken(place, time)
        {
            return overtaken;
        }
        let slot = self.keys.members[place.block].chain;
        if self.keys.chains[slot].next == Some(place.block) {
            self.pass_next(slot);
        }
        let released = self.release(place, fate, time);
        if fate == Fate::Acked && self.keys.chains[slot].events.first() != Some(place.block) {
            self.revoke(place);
            self.lanes[released.queue].contents_mut().keyed.leased += 1;
        } else {
            self.remove_keyed(place.block, fate);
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
    pub(in crate::queue) fn clear_keyed(&mut self, block: Slot, holder: Option<Slot>) {
        holder
            .into_iter()
            .for_each(|holder| self.keys.lease_ended(self.blocks[block].queue, holder));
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
