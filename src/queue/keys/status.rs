//! Reading a queue's keys: who holds them, and which are in trouble (rule K5).

use super::Chain;
use crate::Blocked;
use crate::collections::Slot;
use crate::queue::{Lane, Queues};

impl Queues {
    /// The consumers that have keys of the queue, each with how many.
    pub fn key_holders(&self, queue: Slot) -> impl Iterator<Item = (Slot, u64)> {
        let hands = self.keys.region(queue).into_iter().flat_map(|keys| self.hands_of(keys));
        hands.filter(|hand| hand.chains > 0).map(|hand| (hand.consumer, hand.chains.into()))
    }

    pub fn key_count(&self, queue: Slot) -> u64 {
        self.keys.region(queue).map_or(0, |region| region.chains.into())
    }

    /// The key of an unsettled event.
    pub fn key_of(&self, queue: Slot, event_id: u64) -> Option<u64> {
        let mut chains = self.keyed_blocks(queue);
        let found = chains.find(|&(block, _)| self.blocks[block].entries[0].event.id == event_id);
        found.map(|(_, chain)| chain.key)
    }

    /// The largest event that was too large for a consumer, and whose key waits for another.
    pub fn largest_set_aside(&self, queue: Slot) -> Option<Blocked> {
        let &(size_bytes, chain) = self.keys.region(queue)?.set_aside.last()?;
        let event_id = self.blocks[self.keys.chains[chain].next?].entries[0].event.id;
        Some(Blocked { event_id, size_bytes })
    }

    /// The key of the oldest event, if the queue has no room for another offer like the last, and
    /// that key is in trouble or has most of the queue.
    pub fn key_at_bound(&self, queue: Slot, capacity: u64) -> Option<u64> {
        let last_offer = self.keys.region(queue)?.last_offer;
        let unsettled = self.lanes[queue].unsettled();
        if unsettled + u64::from(last_offer) <= capacity {
            return None;
        }
        let (oldest, chain) = self.keyed_blocks(queue).next()?;
        let in_trouble = chain.too_large || self.blocks[oldest].entries[0].failed_attempts > 0;
        (in_trouble || 2 * u64::from(chain.events.len()) > capacity).then_some(chain.key)
    }

    /// Whether all of the queue's events, and at least one, have keys.
    pub fn is_all_keyed(&self, queue: Slot) -> bool {
        let lane = self.lanes.get(queue);
        let keyed = lane.and_then(Lane::contents).map(|all| u64::from(all.keyed.unsettled));
        keyed.is_some() && keyed == lane.map(Lane::unsettled)
    }

    pub(in crate::queue) fn keys_back_off(&self, queue: Slot) -> bool {
        self.keys.region(queue).is_some_and(|region| region.backing_off > 0)
    }

    fn keyed_blocks(&self, queue: Slot) -> impl Iterator<Item = (Slot, &Chain)> {
        let blocks = self.has_keys(queue).then(|| self.blocks_of(queue)).into_iter().flatten();
        let keyed = blocks.filter(|&block| self.blocks[block].is_keyed);
        keyed.map(|block| (block, &self.keys.chains[self.keys.members[block].chain]))
    }
}
