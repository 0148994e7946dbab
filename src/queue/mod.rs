//! The built-in queues of one group (rules Q1 to Q7 and L4).
//!
//! A queue is a list of blocks of events. An event stays in its block from its offer until the
//! whole block is settled; leases and backoffs point into blocks.

mod attempts;
mod block;
mod event;
mod exhausted;
mod holds;
mod inspect;
mod keys;
mod lane;
mod leases;
mod ordering;
mod partial_reads;
mod passing;
mod strides;

pub(crate) use block::Place;
pub use event::{Counts, Delivery, Event, Outcome, Parked};
pub(crate) use keys::Claim;
pub(crate) use leases::{Fate, Released};
pub(crate) use strides::ack_by_leases;

use crate::collections::{Key, Marks, Slab, Slot, Stamps, Tracked};
use crate::deadlines::Deadlines;
use crate::{Error, Report, Result, limits, memory};
use block::{BLOCK_EVENTS, Block, Entry};
use holds::Holds;
use lane::{Contents, Lane};

/// An empty Region must stay small, and a busy one must not allocate each time it refills. So
/// queues give their buffers up when they drain, and this many are kept for the next that fill.
const SPARE_BUFFERS: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct Queues {
    lanes: Tracked<Lane>,
    blocks: Slab<u64, Block>,
    holds: Holds,
    keys: keys::Keys,
    earlier: ordering::EarlierTokens,
    exhausted: exhausted::ExhaustedEvents,
    furthest_reads: partial_reads::FurthestReads,
    passing: passing::PassingByQueue,
    pub stamps: Stamps,
    unsettled: usize,
    #[expect(clippy::vec_box, reason = "the boxes themselves are what is reused")]
    spare_contents: Vec<Box<Contents>>,
    spare_entries: Vec<Vec<Entry>>,
}

impl Queues {
    pub fn reserve_queues(&mut self, slots: usize) -> Result<()> {
        self.lanes.reserve(slots)
    }

    pub fn reserve_consumers(&mut self, slots: usize) -> Result<()> {
        self.holds.reserve_consumers(slots)
    }

    pub fn add_queue(&mut self, queue: Slot) {
        self.lanes.put(queue, Lane::default());
        self.forget_discards(queue);
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.holds.add_consumer(consumer);
    }

    /// The queues that may have changed since they were last taken from here.
    pub fn changed(&mut self) -> &mut Marks {
        &mut self.lanes.changed
    }

    /// Checks a whole offer, so that it is taken whole or not at all.
    pub fn check_offer(
        &self,
        queue: Slot,
        events: &[Event],
        capacity: u64,
        also_held: usize,
    ) -> Result<()> {
        let (held, offered) = (self.lanes[queue].unsettled(), events.len() as u64);
        if held + offered > capacity {
            return Err(Error::QueueFull { held, capacity, offered });
        }
        let wanted = self.unsettled + also_held + events.len();
        limits::check("queued events and unread discard notices", wanted, limits::MAX_EVENTS)?;
        events.iter().find(|event| event.validate().is_err()).map_or(Ok(()), Event::validate)
    }

    /// Makes sure that there is memory for that many more events. A steady queue needs none.
    #[inline]
    pub fn reserve_events(&mut self, queue: Slot, events: usize, first: bool) -> Result<()> {
        let contents = self.lanes[queue].contents();
        let last = contents.and_then(|contents| contents.blocks.last()).filter(|_| !first);
        if last.is_some_and(|block| self.blocks[block].has_buffer_for(events)) {
            return Ok(());
        }
        let has_contents = contents.is_some() || !self.spare_contents.is_empty();
        let room = last.map_or(0, |block| self.blocks[block].room());
        let blocks = events.saturating_sub(room).div_ceil(BLOCK_EVENTS);
        self.blocks.reserve(blocks)?;
        if events == 0 || has_contents && self.has_buffers(last, events) {
            return Ok(());
        }
        memory::check_for_backlog(blocks * (BLOCK_EVENTS + 1) * size_of::<Entry>())
    }

    /// Whether the events fit the buffers of the queue's last block and of the spare ones.
    fn has_buffers(&self, last: Option<Slot>, mut events: usize) -> bool {
        let last = last.map(|block| (self.blocks[block].room(), &self.blocks[block].entries));
        let spares = self.spare_entries.iter().rev().map(|entries| (BLOCK_EVENTS, entries));
        for (room, entries) in last.into_iter().chain(spares) {
            if room.min(events) > entries.capacity() - entries.len() {
                return false;
            }
            events -= room.min(events);
            if events == 0 {
                return true;
            }
        }
        false
    }

    pub fn push_back(&mut self, queue: Slot, mut events: &[Event], now_ms: u64) {
        while !events.is_empty() {
            let last = self.open(queue).blocks.last();
            let block = last.filter(|&last| self.blocks[last].room() > 0).unwrap_or_else(|| {
                let block = self.new_block(queue, last.map_or(0, |b| self.blocks[b].position + 1));
                let blocks = &mut self.lanes[queue].contents_mut().blocks;
                blocks.push_back(&mut self.blocks, block, |block| &mut block.links);
                block
            });
            let (these, rest) = events.split_at(self.blocks[block].room().min(events.len()));
            self.append(block, these, now_ms);
            events = rest;
        }
    }

    /// Puts the event before every unsettled one.
    pub fn push_front(&mut self, queue: Slot, event: Event, now_ms: u64) {
        // The first block may begin with settled events, which the frontier has already passed.
        let frontier = self.settled_through(queue);
        self.lanes[queue].set_frontier(frontier);
        let first = self.open(queue).blocks.first();
        let block = self.new_block(queue, first.map_or(0, |b| self.blocks[b].position - 1));
        if let Some(first) = first {
            self.blocks[first].forget_settled_start();
        }
        let contents = self.lanes[queue].contents_mut();
        contents.blocks.push_front(&mut self.blocks, block, |block| &mut block.links);
        contents.out_of_time_order = true;
        self.append(block, &[event], now_ms);
    }

    /// Puts the event before the first that was never delivered. Those end their block and have
    /// no tokens, so they can shift.
    pub fn push_next(&mut self, queue: Slot, event: Event, now_ms: u64) {
        let first_new = |block: Slot| {
            let index = self.blocks[block].entries.iter().position(|entry| entry.stamp == 0)?;
            Some((block, index))
        };
        let Some((block, index)) = self.plain_blocks_of(queue).find_map(first_new) else {
            return self.push_back(queue, &[event], now_ms);
        };
        if self.blocks[block].entries.len() == BLOCK_EVENTS {
            self.spill_last(block);
        }
        self.append(block, &[event], now_ms);
        self.blocks[block].entries[index..].rotate_right(1);
        self.lanes[queue].contents_mut().out_of_time_order = true;
    }

    pub fn set_unoffered(&mut self, queue: Slot, entries: Option<u64>) {
        self.lanes[queue].set_unoffered(entries);
    }

    /// The queue is a buffer from now on.
    pub fn take_report(&mut self, queue: Slot, report: &Report) {
        self.lanes[queue].take_report(report);
    }

    /// Empties the queue, which makes its tokens stale. Returns who held events of it.
    pub fn clear(&mut self, queue: Slot, time: &mut Deadlines) -> Vec<Slot> {
        let mut holders = Vec::new();
        while let Some(block) = self.lanes[queue].contents().and_then(|c| c.blocks.first()) {
            let mut holder = None;
            for place in (Place { block, events: self.blocks[block].held }).one_by_one() {
                holder = self.release_hold(place, time);
                holders.extend(holder.filter(|held| holders.last() != Some(held)));
            }
            let unsettled = Place { block, events: self.blocks[block].unsettled };
            self.earlier.forget(unsettled);
            self.forget_reads(unsettled);
            self.unpark(unsettled);
            if self.blocks[block].is_keyed {
                self.clear_keyed(block, holder);
            }
            let blocks = &mut self.lanes[queue].contents_mut().blocks;
            blocks.remove(&mut self.blocks, block, |block| &mut block.links);
            self.blocks.remove(block);
        }
        self.unsettled -= self.lanes[queue].clear() as usize;
        self.forget_held_frontier(queue);
        self.passing.remove(&queue);
        self.blocks.shrink_if_empty(SPARE_BUFFERS);
        holders
    }

    fn blocks_of(&self, queue: Slot) -> impl Iterator<Item = Slot> {
        let blocks = self.lanes[queue].contents().map(|contents| contents.blocks);
        blocks.unwrap_or_default().iter(&self.blocks, |block| block.links)
    }

    /// Those whose events have no keys.
    fn plain_blocks_of(&self, queue: Slot) -> impl Iterator<Item = Slot> {
        self.blocks_of(queue).filter(|&block| !self.blocks[block].is_keyed)
    }

    fn open(&mut self, queue: Slot) -> &mut Contents {
        self.lanes[queue].open(|| self.spare_contents.pop().unwrap_or_default())
    }

    #[inline]
    fn new_block(&mut self, queue: Slot, position: i64) -> Slot {
        let entries = self.spare_entries.pop().unwrap_or_default();
        self.blocks.insert(Block::new(entries, queue, position)).slot()
    }

    /// Moves a full block's last event, which was never delivered, to a new block behind it.
    fn spill_last(&mut self, full: Slot) {
        let Block { queue, position, .. } = self.blocks[full];
        let mut earlier = Some(full);
        while let Some(block) = earlier {
            self.blocks[block].position -= 1;
            earlier = self.blocks[block].links.previous();
        }
        let new = self.new_block(queue, position);
        let block = &mut self.blocks[full];
        let (last, settled_through) = (block.entries.pop(), block.settled_through.take());
        self.blocks[new].append(last.map(|entry| entry.event).into_iter());
        self.blocks[new].settled_through = settled_through;
        let blocks = &mut self.lanes[queue].contents_mut().blocks;
        blocks.insert_after(&mut self.blocks, full, new, |block| &mut block.links);
    }

    fn append(&mut self, slot: Slot, events: &[Event], now_ms: u64) {
        let block = &mut self.blocks[slot];
        let before = block.entries.len();
        block.append(events.iter().map(|event| event.filled_in(now_ms)));
        self.lanes[block.queue].count_offer(block.entries[before..].iter().map(|one| one.event));
        self.unsettled += events.len();
        self.note_ready(slot);
    }

    /// The block has a ready event, which may now be the queue's first.
    #[inline]
    fn note_ready(&mut self, block: Slot) {
        let Block { queue, position, .. } = self.blocks[block];
        let first_ready = &mut self.lanes[queue].contents_mut().first_ready;
        if first_ready.is_none_or(|first| position < self.blocks[first].position) {
            *first_ready = Some(block);
        }
    }

    /// Some of the queue's ready events are ready no more.
    #[inline]
    fn note_fewer_ready(&mut self, queue: Slot, fewer: u32) {
        let contents = self.lanes[queue].contents_mut();
        contents.ready -= fewer;
        let start = contents.first_ready.filter(|_| contents.ready > 0);
        let mut onward = std::iter::successors(start, |&block| self.blocks[block].links.next());
        contents.first_ready =
            onward.find(|&block| self.blocks[block].ready != 0 && !self.blocks[block].is_keyed);
    }

    /// Drops a settled block. The frontier passes it now if it was the first, or else later.
    fn drop_block(&mut self, slot: Slot) {
        let lane = &mut self.lanes[self.blocks[slot].queue];
        lane.contents_mut().blocks.remove(&mut self.blocks, slot, |block| &mut block.links);
        let Block { mut entries, settled_through, links, is_keyed, .. } = self.blocks.remove(slot);
        let through = settled_through.or(entries.last().map(|entry| entry.event.id));
        match links.previous() {
            Some(previous) => self.blocks[previous].settled_through = through,
            None => lane.set_frontier(through),
        }
        entries.clear();
        let spares = if is_keyed { &mut self.keys.spare_entries } else { &mut self.spare_entries };
        keep_spare(spares, entries);
        if let Some(mut contents) = lane.take_if_drained() {
            *contents = Contents::default();
            keep_spare(&mut self.spare_contents, contents);
            self.blocks.shrink_if_empty(SPARE_BUFFERS);
        }
    }
}

fn keep_spare<T>(spares: &mut Vec<T>, spare: T) {
    if spares.len() < SPARE_BUFFERS && spares.try_reserve(1).is_ok() {
        spares.push(spare);
    }
}
