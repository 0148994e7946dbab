//! Reading a built-in queue: its head, its lag (rule L4) and its frontier (rule Q6).

use std::iter::successors;

use itertools::Itertools;

use super::block::{self, Block, Place};
use super::{Counts, Queues};
use crate::collections::Slot;
use crate::{Candidate, Reason};

impl Queues {
    /// The next event, if one can be delivered now.
    #[inline]
    pub fn head(&self, queue: Slot) -> Option<(Place, Candidate)> {
        let slot = self.lanes[queue].contents()?.first_ready?;
        let block = &self.blocks[slot];
        let index = block.ready.trailing_zeros() as usize;
        let backing_off = block.hold_of(index).is_some();
        (!backing_off).then(|| (Place::of(slot, index), block.entries[index].candidate()))
    }

    /// How many neighbours are ready from the first ready event on, up to `most`. Among keyed
    /// events there is no run.
    pub fn ready_run(&self, queue: Slot, most: usize) -> usize {
        let contents = self.lanes[queue].contents().filter(|all| all.keyed.unsettled == 0);
        contents.and_then(|contents| contents.first_ready).map(|slot| &self.blocks[slot]).map_or(
            0,
            |block| {
                let first = block.ready.trailing_zeros() as usize;
                block::neighbours(block.ready & !block.held, first).len().min(most)
            },
        )
    }

    /// That many events of the [`ready_run`](Self::ready_run).
    #[inline]
    pub fn first_ready(&self, queue: Slot, events: usize) -> Place {
        let slot = self.lanes[queue].contents().and_then(|contents| contents.first_ready);
        let slot = slot.expect("a queue with a run has a ready event");
        let first = self.blocks[slot].ready.trailing_zeros() as usize;
        Place { block: slot, events: block::set_of(first..first + events) }
    }

    /// The size of these neighbours; `None` if one may have to go alone, or to another consumer.
    pub fn plain_bytes(&self, run: Place) -> Option<u64> {
        let entries = self.blocks[run.block].entries[run.span()].iter();
        let (bytes, failures) = entries.fold((0, 0), |(bytes, failures), entry| {
            (bytes + entry.event.size_bytes, failures | entry.failed_attempts)
        });
        (failures == 0).then_some(bytes)
    }

    /// Why there is no head (rule P7). A full queue does not wait for the host, whose next offer it
    /// would refuse. Events in flight are no news to a poll that was just `served` some.
    pub fn why_empty(&self, queue: Slot, capacity: u64, served: bool) -> Reason {
        let (lane, awaits_offers) = (&self.lanes[queue], self.awaits_offers(queue));
        match lane.contents() {
            Some(contents)
                if contents.ready > 0 || contents.keyed.ready > 0 && self.keys_back_off(queue) =>
            {
                Reason::BackingOff
            }
            _ if awaits_offers && lane.unsettled() < capacity => Reason::NotReady,
            Some(contents) if contents.parked > 0 => Reason::Parked,
            Some(_) if awaits_offers || !served => Reason::InFlight,
            _ => Reason::CaughtUp,
        }
    }

    /// Who holds events of an exclusive queue.
    pub fn holder(&self, queue: Slot) -> Option<Slot> {
        self.lanes[queue].contents().filter(|c| c.leased > 0).map(|contents| contents.holder)
    }

    pub fn leased(&self, queue: Slot) -> u64 {
        self.lanes[queue]
            .contents()
            .map_or(0, |contents| (contents.leased + contents.keyed.leased).into())
    }

    pub fn plain_leased(&self, queue: Slot) -> u32 {
        self.lanes[queue].contents().map_or(0, |contents| contents.leased)
    }

    /// How many more events may go out under this limit. Among keyed events that depends on the
    /// consumer, so the queue as a whole has none.
    pub fn room_in_flight(&self, queue: Slot, most: u32) -> u64 {
        match self.lanes[queue].contents() {
            Some(contents) if contents.keyed.unsettled > 0 => u64::MAX,
            contents => most.saturating_sub(contents.map_or(0, |contents| contents.leased)).into(),
        }
    }

    pub fn has_work(&self, queue: Slot) -> bool {
        let lane = &self.lanes[queue];
        lane.contents().is_some() || lane.lag().is_some_and(|lag| lag > 0)
    }

    /// Whether a poll would learn nothing from this queue.
    pub fn is_idle(&self, queue: Slot) -> bool {
        self.lanes[queue].contents().is_none() && !self.awaits_offers(queue)
    }

    pub fn lag(&self, queue: Slot) -> Option<u64> {
        self.lanes[queue].lag()
    }

    /// Whether the queue only buffers the head of a host's own.
    pub fn is_buffer(&self, queue: Slot) -> bool {
        self.lanes[queue].is_buffer
    }

    /// What is yet to be delivered, and a count of deliveries that may wrap.
    pub fn waiting_and_delivered(&self, queue: Slot) -> (u64, u32) {
        let Counts { ready, leased, acked, .. } = self.counts(queue);
        (ready.saturating_add(self.lanes[queue].unoffered().unwrap_or(0)), (leased + acked) as u32)
    }

    pub fn bytes(&self, queue: Slot) -> u64 {
        self.lanes[queue].contents().map_or(0, |contents| contents.bytes)
    }

    pub fn oldest_timestamp_ms(&self, queue: Slot) -> Option<u64> {
        let contents = self.lanes[queue].contents()?;
        let blocks = self.blocks_of(queue).map(|block| &self.blocks[block]);
        let entries = blocks.flat_map(|block| block.entries_in(block.unsettled));
        let mut timestamps = entries.map(|entry| entry.event.timestamp_ms);
        if contents.out_of_time_order { timestamps.min() } else { timestamps.next() }
    }

    pub fn counts(&self, queue: Slot) -> Counts {
        self.lanes[queue].counts()
    }

    /// The last event that is settled together with all before it.
    pub(super) fn settled_through(&self, queue: Slot) -> Option<u64> {
        let first = self.blocks_of(queue).next();
        first.and_then(|block| self.blocks[block].settled_start()).or(self.lanes[queue].frontier())
    }

    /// The events that the consumer holds, one by one.
    pub fn held(&self, consumer: Slot) -> impl Iterator<Item = Place> {
        self.holds.of(consumer).flat_map(Place::one_by_one)
    }

    pub fn queue_of(&self, place: Place) -> Slot {
        self.blocks[place.block].queue
    }

    pub fn event_ids(&self, place: Place) -> impl Iterator<Item = u64> {
        self.blocks[place.block].entries_in(place.events).map(|entry| entry.event.id)
    }

    /// An unsettled event. The search goes from both ends, where a host's next one is likely to be.
    pub fn find_unsettled(&self, queue: Slot, event_id: u64) -> Option<Place> {
        let blocks = self.lanes[queue].contents()?.blocks;
        let backward = successors(blocks.last(), |&block| self.blocks[block].links.previous());
        let find_in = |slot: Slot| {
            let Block { entries, unsettled, .. } = &self.blocks[slot];
            let index = block::indices(*unsettled).find(|&i| entries[i].event.id == event_id)?;
            Some(Place::of(slot, index))
        };
        self.listed_as_parked(queue, event_id).or_else(|| {
            self.blocks_of(queue).interleave(backward).take(blocks.len() as usize).find_map(find_in)
        })
    }

    fn awaits_offers(&self, queue: Slot) -> bool {
        self.lanes[queue].unoffered() != Some(0)
    }
}
