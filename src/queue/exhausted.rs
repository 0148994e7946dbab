//! Rules Q4 and Q6: events past their last attempt, which are parked or discarded.

use rustc_hash::FxHashMap;

use super::block::{self, Place};
use super::{Fate, Parked, Queues, Released};
use crate::collections::Slot;
use crate::deadlines::Deadlines;

/// A queue's discards that the host has yet to hear of.
#[derive(Debug, Default)]
struct Unheard {
    discards: u64,
    /// The frontier before the first of them that the host did not ask for itself.
    held_frontier: Option<Option<u64>>,
}

#[derive(Debug, Default)]
pub(super) struct ExhaustedEvents {
    /// By queue and event id. It lacks an event whose id another has, or for which memory was short.
    parked: FxHashMap<(Slot, u64), Place>,
    unheard: FxHashMap<Slot, Unheard>,
}

impl Queues {
    pub fn parked(&self, queue: Slot) -> impl Iterator<Item = (Place, Parked)> {
        let places = self
            .blocks_of(queue)
            .flat_map(|block| Place { block, events: self.blocks[block].parked }.one_by_one());
        places.map(|place| {
            let entry = &self.blocks[place.block].entries[place.first()];
            (place, Parked { event: entry.event, attempts: entry.failed_attempts })
        })
    }

    pub fn find_parked(&self, queue: Slot, event_id: u64) -> Option<Place> {
        let search = || self.parked(queue).find(|(_, one)| one.event.id == event_id);
        self.listed_as_parked(queue, event_id).or_else(|| Some(search()?.0))
    }

    pub(super) fn listed_as_parked(&self, queue: Slot, event_id: u64) -> Option<Place> {
        self.exhausted.parked.get(&(queue, event_id)).copied()
    }

    /// Gives up an event at the host's word.
    pub fn discard(&mut self, place: Place, time: &mut Deadlines) -> Released {
        self.exhausted.unheard.entry(self.queue_of(place)).or_default().discards += 1;
        self.settle(place, Fate::Discarded, time)
    }

    pub fn discard_was_heard(&mut self, queue: Slot) {
        if let Some(unheard) = self.exhausted.unheard.get_mut(&queue) {
            unheard.discards -= 1;
            if unheard.discards == 0 {
                self.exhausted.unheard.remove(&queue);
            }
        }
    }

    /// The position for the host to store. Were it past a discard that the host has not heard of,
    /// a crash would leave no trace of that event.
    pub fn frontier(&self, queue: Slot) -> Option<u64> {
        let held = self.exhausted.unheard.get(&queue).and_then(|unheard| unheard.held_frontier);
        held.unwrap_or_else(|| self.settled_through(queue))
    }

    /// Returns whether there was the memory for it.
    pub(super) fn hold_frontier(&mut self, queue: Slot) -> bool {
        let (frontier, unheard) = (self.frontier(queue), &mut self.exhausted.unheard);
        let has_room = unheard.try_reserve(1).is_ok();
        if has_room {
            unheard.entry(queue).or_default().held_frontier = Some(frontier);
        }
        has_room
    }

    /// The queue has been emptied.
    pub(super) fn forget_held_frontier(&mut self, queue: Slot) {
        if let Some(unheard) = self.exhausted.unheard.get_mut(&queue) {
            unheard.held_frontier = unheard.held_frontier.and(Some(None));
        }
    }

    /// The queue's slot is used again.
    pub(super) fn forget_discards(&mut self, queue: Slot) {
        self.exhausted.unheard.remove(&queue);
    }

    pub(super) fn park(&mut self, place: Place) {
        let block = &mut self.blocks[place.block];
        block.parked |= place.events;
        self.lanes[block.queue].contents_mut().parked += 1;
        if self.exhausted.parked.try_reserve(1).is_ok() {
            let key = (block.queue, block.entries[place.first()].event.id);
            self.exhausted.parked.insert(key, place);
        }
        if block.is_keyed {
            self.came_back_keyed(place.block);
        }
    }

    /// Those of the events that are parked are so no more. Returns how many that is.
    #[inline]
    pub(super) fn unpark(&mut self, place: Place) -> u32 {
        let events = self.blocks[place.block].parked & place.events;
        if events == 0 { 0 } else { self.remove_parked(Place { events, ..place }) }
    }

    #[cold]
    fn remove_parked(&mut self, parked: Place) -> u32 {
        let block = &mut self.blocks[parked.block];
        block.parked &= !parked.events;
        self.lanes[block.queue].contents_mut().parked -= block::count(parked.events);
        for entry in block.entries_in(parked.events) {
            self.exhausted.parked.remove(&(block.queue, entry.event.id));
        }
        if self.exhausted.parked.is_empty() {
            self.exhausted.parked.shrink_to_fit();
        }
        block::count(parked.events)
    }
}
