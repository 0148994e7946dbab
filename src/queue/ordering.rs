//! Rule Q9 in a built-in queue: what `strict` takes back, and what `none` passes over.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::block::{self, Entry, Place};
use super::{Queues, Released};
use crate::collections::Slot;
use crate::deadlines::Deadlines;
use crate::{Candidate, Config, Ordering, Token};

/// An event may be delivered without end, so only this many of its earlier tokens stay good.
const EARLIER_TOKENS: usize = 8;

/// The stamps of the earlier deliveries of unsettled events, by block and index, the newest first.
#[derive(Debug, Default)]
pub(super) struct EarlierTokens(FxHashMap<(Slot, usize), [u32; EARLIER_TOKENS]>);

impl EarlierTokens {
    /// The events are about to be delivered. Short of memory, their tokens just go stale.
    #[cold]
    pub fn keep(&mut self, place: Place, entries: &[Entry]) {
        for index in place.span() {
            if entries[index].stamp != 0 && self.0.try_reserve(1).is_ok() {
                let stamps = self.0.entry((place.block, index)).or_default();
                stamps.rotate_right(1);
                stamps[0] = entries[index].stamp;
            }
        }
    }

    pub fn revoke(&mut self, token: Token) {
        let (index, stamp) = block::index_and_stamp(token);
        let stamps = self.0.get_mut(&(block::block_of(token), index)).into_iter().flatten();
        stamps.filter(|kept| **kept == stamp).for_each(|kept| *kept = 0);
    }

    pub fn forget(&mut self, place: Place) {
        if !self.0.is_empty() {
            block::indices(place.events).for_each(|index| _ = self.0.remove(&(place.block, index)));
        }
    }
}

impl Queues {
    /// The unsettled event that this token is of an earlier delivery of.
    #[cold]
    pub fn find_earlier(&self, token: Token) -> Option<Place> {
        let (block, (index, stamp)) = (block::block_of(token), block::index_and_stamp(token));
        let stamps = self.earlier.0.get(&(block, index))?;
        (stamp != 0 && stamps.contains(&stamp)).then(|| Place::of(block, index))
    }

    /// As [`head`](Self::head), past the events that are backing off, and past the failed ones that
    /// `passes` says so of, given who failed on each and its size.
    pub fn unordered_head(
        &self,
        queue: Slot,
        passes: impl Fn(Slot, u64) -> bool,
    ) -> Option<(Place, Candidate)> {
        let first = self.lanes[queue].contents()?.first_ready;
        successors(first, |&slot| self.blocks[slot].links.next()).find_map(|slot| {
            let block = Some(&self.blocks[slot]).filter(|block| !block.is_keyed)?;
            let index = block::indices(block.ready & !block.held).find(|&index| {
                let Entry { failed_attempts, failed_by, event, .. } = block.entries[index];
                failed_attempts == 0 || !passes(failed_by, event.size_bytes)
            })?;
            Some((Place::of(slot, index), block.entries[index].candidate()))
        })
    }

    /// An event has come back. In a strict topic so do those that are out behind it, at no cost.
    pub fn restore_order(
        &mut self,
        queue: Slot,
        config: &Config,
        time: &mut Deadlines,
    ) -> Vec<Released> {
        if config.ordering != Ordering::Strict {
            return Vec::new();
        }
        let overtakers = self.overtakers(queue);
        let take_back = |place| {
            self.revoke(place);
            self.hand_back(place, None, time)
        };
        overtakers.into_iter().map(take_back).collect()
    }

    /// The leased events that lie behind a ready one.
    fn overtakers(&self, queue: Slot) -> Vec<Place> {
        let Some(block) = self.lanes[queue].contents().and_then(|c| c.first_ready) else {
            return Vec::new();
        };
        let order = |place: Place| (self.blocks[place.block].position, place.first());
        let head = order(Place { block, events: self.blocks[block].ready });
        self.leases(queue).filter(|&place| order(place) > head).collect()
    }

    /// The queue's leased events in order, each with the time that its lease has left.
    pub fn leases_left_ms(
        &self,
        queue: Slot,
        time: &Deadlines,
    ) -> impl Iterator<Item = (Place, u64)> {
        let hold = |place: Place| self.blocks[place.block].entries[place.first()].hold;
        self.leases(queue).map(move |place| (place, time.left_ms(hold(place))))
    }

    fn leases(&self, queue: Slot) -> impl Iterator<Item = Place> {
        let leased = |block: Slot| {
            Place { block, events: self.blocks[block].held & !self.blocks[block].ready }
                .one_by_one()
        };
        let count = self.lanes[queue].contents().map_or(0, |contents| contents.leased);
        self.plain_blocks_of(queue).flat_map(leased).take(count as usize)
    }
}
