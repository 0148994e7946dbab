//! Rules K1 to K6: events that keep their order for each key, and not for their whole Region.
//!
//! A keyed event is a block of its own, so it shares tokens, leases and the frontier with the
//! others, and one that waits long keeps no settled neighbour in memory. A key's events form a
//! *chain*, which is listed wherever a poll would look for it.

mod choice;
mod events;
mod holders;
mod status;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use choice::Claim;

use super::{Block, Entry, Queues};
use crate::collections::{Links, List, Pool, Slot, Table};

/// The room for this many keyed events outlasts them, so that steady work allocates nothing.
pub(super) const SPARE_EVENTS: usize = 2_048;

/// A keyed event, beside its block.
#[derive(Debug, Default)]
struct Member {
    chain: Slot,
    links: Links,
    offered_ms: u64,
    /// The hand of its holder, while it is leased.
    hand: Slot,
    /// Whether it is leased to one whose poll does not show that it is done with it.
    awaits_commit: bool,
}

/// One key of one queue.
#[derive(Debug, Default)]
struct Chain {
    key: u64,
    queue: Slot,
    region: Slot,
    /// The blocks of its unsettled events.
    events: List,
    /// The next to go out. Those before it are leased, or acked before an earlier one. Those from
    /// it on are all to go out, even if they are leased still (K4).
    next: Option<Slot>,
    /// How many are before `next`.
    sent: u32,
    most_sent: u32,
    leased: u32,
    hand: Option<Slot>,
    /// Whether its holder has not polled since it was last given one of the events.
    awaits_poll: bool,
    /// How many of its events await a commit.
    awaited_commits: u32,
    /// Whether the next event was over a consumer's hard limit.
    too_large: bool,
    listing: Listing,
    /// The size under which it is set aside.
    set_aside_bytes: Option<u64>,
    in_hand: Links,
    in_free: Links,
    in_awaiting: Links,
}

impl Chain {
    /// Rule K3.
    fn holder_is_done(&self) -> bool {
        !self.awaits_poll && self.awaited_commits == 0
    }
}

/// Where a chain is listed.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
struct Listing {
    in_hand: bool,
    free: bool,
    backs_off: bool,
}

/// The keys of one queue.
#[derive(Debug, Default)]
struct Region {
    chains: u32,
    hands: List,
    /// Chains that have an event to give and may change hands, roughly the oldest event first.
    free: List,
    /// Those that would be free if their next event were smaller, by its size.
    set_aside: BTreeSet<(u64, Slot)>,
    backing_off: u32,
    /// A consumer that leaves the keys to a faster one, and until when.
    left_by: Option<(Slot, u64)>,
    /// How many events were last offered at once. The host's next offer is likely to be as large.
    last_offer: u32,
}

/// The keys that one consumer has of one queue.
#[derive(Debug, Default)]
struct Hand {
    queue: Slot,
    region: Slot,
    consumer: Slot,
    chains: u32,
    /// Those with an event to give.
    ready: List,
    /// Those that wait for the consumer's next poll.
    awaiting_poll: List,
    /// Its leased events, also of keys that have passed on. The hand lasts as long as they do.
    leased: u32,
    /// Events given since the consumer's last poll began.
    taken: u32,
    of_region: Links,
    of_taker: Links,
    in_awaiting: Links,
}

/// A consumer, as far as keys are concerned.
#[derive(Debug, Default)]
struct Taker {
    hands: List,
    /// The hands that have chains which wait for its next poll.
    awaiting_poll: List,
    /// Its recent responses: the time that they took it, and their events.
    busy_ms: f32,
    events: f32,
    /// Whether keys were left to it since its last poll.
    invited: bool,
    barred_until_ms: u64,
}

#[derive(Debug, Default)]
pub(super) struct Keys {
    members: Table<Member>,
    chains: Pool<Chain>,
    chain_of: FxHashMap<(Slot, u64), Slot>,
    regions: Pool<Region>,
    region_of: FxHashMap<Slot, Slot>,
    hands: Pool<Hand>,
    /// By queue and consumer.
    hand_of: FxHashMap<(Slot, Slot), Slot>,
    takers: Table<Taker>,
    /// The queues for which a timer runs.
    timed: FxHashSet<Slot>,
    /// Buffers for one event.
    pub spare_entries: Vec<Vec<Entry>>,
}

impl Keys {
    /// For when no event is left, and there have been many.
    pub fn free_members(&mut self) {
        (self.members, self.spare_entries) = Default::default();
    }

    fn region(&self, queue: Slot) -> Option<&Region> {
        self.region_of.get(&queue).map(|&region| &self.regions[region])
    }

    fn waits_since_ms(&self, chain: Slot) -> u64 {
        self.chains[chain].next.map_or(u64::MAX, |block| self.members[block].offered_ms)
    }

    fn list(&mut self, slot: Slot, new: Listing, blocks: &Pool<Block>) {
        let Self { chains, hands, regions, .. } = self;
        let Chain { region, hand, ref mut listing, .. } = chains[slot];
        let old = std::mem::replace(listing, new);
        if let Some(hand) = hand.filter(|_| old.in_hand != new.in_hand) {
            match new.in_hand {
                true => hands[hand].ready.push_back(chains, slot, in_hand),
                false => hands[hand].ready.remove(chains, slot, in_hand),
            }
        }
        let Region { free, backing_off, .. } = &mut regions[region];
        let position = |chain: Slot| chains[chain].next.map(|next| blocks[next].position);
        let is_oldest = || free.first().is_some_and(|first| position(slot) < position(first));
        match (old.free, new.free) {
            (false, true) if is_oldest() => free.push_front(chains, slot, in_free),
            (false, true) => free.push_back(chains, slot, in_free),
            (true, false) => free.remove(chains, slot, in_free),
            _ => {}
        }
        *backing_off = *backing_off + u32::from(new.backs_off) - u32::from(old.backs_off);
    }

    #[cold]
    fn set_aside_under(&mut self, slot: Slot, bytes: Option<u64>) {
        let chain = &mut self.chains[slot];
        let set_aside = &mut self.regions[chain.region].set_aside;
        if let Some(old) = std::mem::replace(&mut chain.set_aside_bytes, bytes) {
            set_aside.remove(&(old, slot));
        }
        set_aside.extend(bytes.map(|bytes| (bytes, slot)));
    }

    /// Rule K6.
    fn remove_chain(&mut self, slot: Slot) {
        let Chain { key, queue, region, .. } = self.chains.remove(slot);
        self.chain_of.remove(&(queue, key));
        self.regions[region].chains -= 1;
        if self.regions[region].chains == 0 {
            self.regions.remove(region);
            self.region_of.remove(&queue);
            if self.chains.shrink_if_empty(SPARE_EVENTS) {
                (self.chain_of, self.regions, self.region_of) = Default::default();
            }
        }
    }
}

impl Queues {
    /// Lists a chain as its state now is. It may end here.
    fn relist(&mut self, slot: Slot) {
        let chain = &self.keys.chains[slot];
        self.lanes.changed.mark(chain.queue);
        let next = chain.next.map(|block| &self.blocks[block]);
        let backs_off = next.is_some_and(|next| next.ready & next.held != 0);
        let next =
            next.filter(|next| next.parked == 0 && !backs_off && chain.sent < chain.most_sent);
        let (gives, is_done) = (next.is_some() && !chain.too_large, chain.holder_is_done());
        let set_aside = next.filter(|_| chain.too_large && is_done);
        let set_aside_bytes = set_aside.map(|next| next.entries[0].event.size_bytes);
        let listing =
            Listing { in_hand: gives && chain.hand.is_some(), free: gives && is_done, backs_off };
        let is_listed = listing == chain.listing;
        if set_aside_bytes != chain.set_aside_bytes {
            self.keys.set_aside_under(slot, set_aside_bytes);
        }
        if !is_listed {
            self.keys.list(slot, listing, &self.blocks);
        }
        if is_done && !gives {
            self.keys.take_from_hand(slot);
            if self.keys.chains[slot].events.len() == 0 {
                self.keys.remove_chain(slot);
            }
        }
    }
}

fn in_hand(chain: &mut Chain) -> &mut Links {
    &mut chain.in_hand
}

fn in_free(chain: &mut Chain) -> &mut Links {
    &mut chain.in_free
}
