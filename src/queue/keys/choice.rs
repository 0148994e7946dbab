//! Rules K2 and K5: which key a consumer gets next, and when it leaves the keys to others.

use super::{Chain, Hand, Keys, Region, Taker};
use crate::collections::Slot;
use crate::deadlines::{Deadlines, Due};
use crate::queue::{Lane, Place, Queues};
use crate::{Candidate, memory};

/// A key is left to an idle consumer that is this many times as fast as its taker.
const MUCH_FASTER: f32 = 2.0;
/// A consumer's share of a backlog is at least so many events, since each poll has its cost.
const LEAST_SHARE: u32 = 4;
/// While keys have yet to wait for `borrow-after-ms`, their queue is looked at this often in that time.
const LOOKS_IN_A_WAIT: u64 = 4;

/// A consumer's standing towards a queue's keys.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Claim {
    pub queue: Slot,
    pub consumer: Slot,
    /// Whether it takes only keys that it has already, or that have waited.
    pub borrows: bool,
    pub hard_limit_bytes: u64,
    pub most_in_flight: u32,
    pub wait_ms: u64,
    pub now_ms: u64,
}

impl Hand {
    fn is_at_limit(&self, claim: Claim) -> bool {
        self.leased >= claim.most_in_flight
    }
}

impl Keys {
    fn hand(&self, claim: Claim) -> Option<&Hand> {
        self.hand_of.get(&(claim.queue, claim.consumer)).map(|&hand| &self.hands[hand])
    }

    fn has_waited(&self, chain: Slot, wait_ms: u64, now_ms: u64) -> bool {
        now_ms.saturating_sub(self.waits_since_ms(chain)) >= wait_ms
    }

    fn first_has_waited(&self, region: &Region, wait_ms: u64, now_ms: u64) -> bool {
        region.free.first().is_some_and(|first| self.has_waited(first, wait_ms, now_ms))
    }

    fn choose(&self, claim: Claim) -> Option<Slot> {
        let Claim { queue, consumer, borrows, hard_limit_bytes, wait_ms, now_ms, .. } = claim;
        let hand = self.hand(claim);
        let region = hand.map(|hand| &self.regions[hand.region]).or_else(|| self.region(queue))?;
        let has_left = region.left_by.is_some_and(|(by, ms)| by == consumer && now_ms < ms);
        let is_barred = |taker: &Taker| now_ms < taker.barred_until_ms;
        if has_left
            || borrows && self.takers.get(consumer).is_some_and(is_barred)
            || hand.is_some_and(|hand| hand.is_at_limit(claim))
        {
            return None;
        }
        let own = hand.and_then(|hand| hand.ready.first());
        if own.is_some_and(|own| self.chains[own].awaits_poll) {
            return own;
        }
        let large = region.set_aside.first().filter(|&&(bytes, _)| bytes <= hard_limit_bytes);
        let free = large.map(|&(_, chain)| chain).or(region.free.first());
        let free = free
            .filter(|&free| !borrows || large.is_some() || self.has_waited(free, wait_ms, now_ms));
        // Its own keys go first, but not for ever.
        let is_overdue =
            |free: Slot, own: Slot| self.has_waited(free, wait_ms.max(1), self.waits_since_ms(own));
        free.filter(|&free| own.is_none_or(|own| is_overdue(free, own))).or(own)
    }
}

impl Queues {
    /// Whether the queue has unsettled events with keys.
    #[inline]
    pub fn has_keys(&self, queue: Slot) -> bool {
        // A host's queue has no lane.
        self.has_any_keys()
            && self.lanes.get(queue).and_then(Lane::contents).is_some_and(|c| c.keyed.unsettled > 0)
    }

    /// The earlier of the consumer's next keyed event and this one that has no key.
    pub fn next_keyed_or(&self, plain: Option<Place>, claim: Claim) -> Option<(Place, Candidate)> {
        let keyed = self.keys.choose(claim).and_then(|chain| self.keys.chains[chain].next);
        // A keyed event that is too large is set aside, but one with no key would stay in the way.
        let goes_first = |plain: Place, keyed: Slot| {
            let block = &self.blocks[plain.block];
            block.entries[plain.first()].event.size_bytes <= claim.hard_limit_bytes
                && block.position < self.blocks[keyed].position
        };
        let plain = plain.filter(|&plain| keyed.is_none_or(|keyed| goes_first(plain, keyed)));
        let place = plain.or(keyed.map(|block| Place::of(block, 0)))?;
        Some((place, self.blocks[place.block].entries[place.first()].candidate()))
    }

    /// Whether the consumer holds as many keyed events of the queue as it may. The limit is each
    /// consumer's own, or a slow one would use up that of all (K5).
    pub fn is_at_keyed_limit(&self, claim: Claim) -> bool {
        self.keys.hand(claim).is_some_and(|hand| hand.is_at_limit(claim))
    }

    pub fn is_keyed(&self, place: Place) -> bool {
        self.blocks[place.block].is_keyed
    }

    /// At most how many consumers the queue's keys have events for.
    pub fn keys_to_give(&self, queue: Slot) -> u64 {
        let Some(region) = self.keys.region(queue) else { return 0 };
        let hands = self.hands_of(region).filter(|hand| hand.ready.len() > 0).count();
        u64::from(region.free.len()) + (region.set_aside.len() + hands) as u64
    }

    /// Whether the queue's keys may have an event for another consumer than its owner.
    pub fn has_keys_to_lend(&self, queue: Slot, owner: Slot, wait_ms: u64, now_ms: u64) -> bool {
        self.keys.region(queue).is_some_and(|region| {
            self.keys.first_has_waited(region, wait_ms, now_ms)
                || !region.set_aside.is_empty()
                || self.hands_of(region).any(|hand| hand.consumer != owner && hand.ready.len() > 0)
        })
    }

    /// Keeps a key whose next event is too large out of the way of the others. Returns false if
    /// there is no memory for that.
    pub fn set_aside(&mut self, place: Place) -> bool {
        let (slot, has_room) =
            (self.keys.members[place.block].chain, memory::check_for_consumers(0));
        self.keys.chains[slot].too_large = has_room.is_ok();
        self.relist(slot);
        has_room.is_ok()
    }

    /// Whether this event would begin another key in a response that has its share of a backlog.
    /// Shares shrink with the backlog, so that all who work on it end together.
    pub fn has_its_share(&self, place: Place, claim: Claim) -> bool {
        let (keys, slot) = (&self.keys, self.keys.members[place.block].chain);
        if !keys.chains[slot].listing.free || !keys.has_waited(slot, claim.wait_ms, claim.now_ms) {
            return false;
        }
        let hands = keys.regions[keys.chains[slot].region].hands.len();
        let ready = self.lanes[claim.queue].contents().map_or(0, |contents| contents.keyed.ready);
        let share = (ready / hands.max(1)).max(LEAST_SHARE);
        hands > 1 && keys.hand(claim).is_some_and(|hand| hand.taken >= share)
    }

    /// Leaves the queue's keys for a while to one of the `idle` consumers, if they have waited and it
    /// is much faster. One that does not come for them is not waited for again.
    pub fn leave_to_faster(
        &mut self,
        place: Place,
        claim: Claim,
        mut idle: impl Iterator<Item = Slot>,
    ) -> bool {
        let Claim { queue, consumer, wait_ms, now_ms, .. } = claim;
        let keys = &mut self.keys;
        let Chain { region, listing, .. } = keys.chains[keys.members[place.block].chain];
        if !listing.free || !keys.first_has_waited(&keys.regions[region], wait_ms, now_ms) {
            return false;
        }
        let Some(own) = keys.takers.get(consumer) else { return false };
        let is_faster = |other: &Slot| {
            keys.takers.get(*other).is_some_and(|other| {
                // The clock cannot tell less than a millisecond.
                let is_faster =
                    MUCH_FASTER * (other.busy_ms + 1.0) * own.events < own.busy_ms * other.events;
                is_faster && !other.invited && other.barred_until_ms <= now_ms
            })
        };
        let Some(faster) = idle.find(is_faster) else { return false };
        keys.takers[faster].invited = true;
        keys.regions[region].left_by = Some((consumer, now_ms.saturating_add(wait_ms)));
        self.lanes.changed.mark(queue);
        true
    }

    /// The consumer polls, so long after a response of so many events.
    pub fn taker_polls(&mut self, consumer: Slot, (events, busy_ms): (u32, u64)) {
        let Some(taker) = self.keys.taker(consumer) else { return };
        taker.invited = false;
        if events > 0 {
            taker.busy_ms = taker.busy_ms / 2.0 + busy_ms as f32;
            taker.events = taker.events / 2.0 + events as f32;
        }
    }

    /// The consumer borrows no keys until then.
    pub fn bar_from_borrowing(&mut self, consumer: Slot, until_ms: u64) {
        if let Some(taker) = self.keys.taker(consumer) {
            taker.barred_until_ms = until_ms;
        }
    }

    /// Has the queue looked at again soon, if time alone will change who may take its keys.
    pub fn time_keys(&mut self, queue: Slot, wait_ms: u64, time: &mut Deadlines) {
        let (keys, now_ms) = (&mut self.keys, time.now_ms());
        let waits = keys.region(queue).is_some_and(|region| {
            region.free.len() > 0 && !keys.first_has_waited(region, wait_ms, now_ms)
                || region.left_by.is_some_and(|(_, until_ms)| now_ms < until_ms)
        });
        if waits
            && keys.timed.try_reserve(1).is_ok()
            && time.reserve(1).is_ok()
            && keys.timed.insert(queue)
        {
            time.start(Due::Keys(queue), wait_ms.div_ceil(LOOKS_IN_A_WAIT).max(1));
        }
    }

    pub fn keys_are_due(&mut self, queue: Slot) {
        self.keys.timed.remove(&queue);
        self.lanes.changed.mark(queue);
    }

    pub(super) fn hands_of(&self, region: &Region) -> impl Iterator<Item = &Hand> {
        let hands = &self.keys.hands;
        region.hands.iter(hands, |hand| hand.of_region).map(|hand| &hands[hand])
    }
}
