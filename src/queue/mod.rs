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

use crate::collections::{Marks, Pool, Slot, Stamps, Tracked};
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
    blocks: Pool<Block>,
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
        let has_contents = contents.is_some() || !self.spare_contents.is_empty();
        let last = last.map(|block| &self.blocks[block]);
        let (room, has_buffers) = (last.map_or(0, Block::room), self.has_buffers(last, events));
        let blocks = events.saturating_sub(room).div_ceil(BLOCK_EVENTS);
        self.blocks.reserve(blocks)?;
        if events == 0 || has_contents && has_buffers {
            return Ok(());
        }
        memory::check_for_backlog(blocks * (BLOCK_EVENTS + 1) * size_of::<Entry>())
    }

    /// Whether the events fit the buffers of the queue's last block and of the spare ones.
    fn has_buffers(&self, last: Option<&Block>, mut events: usize) -> bool {
        let mut spares = self.spare_entries.iter().rev().map(|entries| (BLOCK_EVENTS, entries));
        let mut next = last.map(|block| (block.room(), &block.entries));
        while let Some((room, entries)) = next.take().or_else(|| spares.next()) {
            if room.min(events) > entries.capacity() - entries.len() {
                return false;
            } else if room >= events {
                return true;
            }
            events -= room;
        }
        false
    }

    pub fn push_back(&mut self, queue: Slot, mut events: &[Event], now_ms: u64) {
        let Self { lanes, blocks, spare_contents, spare_entries, unsettled, .. } = self;
        let lane = &mut lanes[queue];
        *unsettled += events.len();
        while !events.is_empty() {
            let contents = lane.open(spare_contents);
            let last = contents.blocks.last();
            let slot = last
                .filter(|&last| blocks[last].room() > 0)
                .unwrap_or_else(|| contents.add_block(blocks, spare_entries, queue));
            contents.first_ready.get_or_insert(slot);
            let (these, rest) = events.split_at(blocks[slot].room().min(events.len()));
            lane.append(&mut blocks[slot], these, now_ms);
            events = rest;
        }
    }

    /// Puts the event before every unsettled one.
    pub fn push_front(&mut self, queue: Slot, event: Event, now_ms: u64) {
        // The first block may begin with settled events, which the frontier has already passed.
        let frontier = self.settled_through(queue);
        self.lanes[queue].set_frontier(frontier);
        let first = self.lanes[queue].open(&mut self.spare_contents).blocks.first();
        let position = first.map_or(0, |first| self.blocks[first].position - 1);
        let block = self.blocks.insert(Block::new(&mut self.spare_entries, queue, position));
        if let Some(first) = first {
            self.blocks[first].forget_settled_start();
        }
        let contents = self.lanes[queue].contents_mut();
        contents.blocks.push_front(&mut self.blocks, block, |block| &mut block.links);
        contents.out_of_time_order = true;
        self.insert_event(block, event, now_ms);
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
        self.insert_event(block, event, now_ms);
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
                self.clear_keyed(block, holder.is_some());
            }
            let blocks = &mut self.lanes[queue].contents_mut().blocks;
            blocks.remove(&mut self.blocks, block, |block| &mut block.links);
            self.blocks.remove(block);
        }
        self.unsettled -= self.lanes[queue].clear() as usize;
        self.forget_held_frontier(queue);
        self.passing.remove(&queue);
        self.shrink_if_empty(SPARE_BUFFERS);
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

    /// Moves a full block's last event, which was never delivered, to a new block behind it.
    fn spill_last(&mut self, full: Slot) {
        let Block { queue, position, .. } = self.blocks[full];
        let mut earlier = Some(full);
        while let Some(block) = earlier {
            self.blocks[block].position -= 1;
            earlier = self.blocks[block].links.previous();
        }
        let new = self.blocks.insert(Block::new(&mut self.spare_entries, queue, position));
        let block = &mut self.blocks[full];
        let (last, settled_through) = (block.entries.pop(), block.settled_through.take());
        self.blocks[new].append(&[last.expect("the block is full").event], |event| event);
        self.blocks[new].settled_through = settled_through;
        let blocks = &mut self.lanes[queue].contents_mut().blocks;
        blocks.insert_after(&mut self.blocks, full, new, |block| &mut block.links);
    }

    /// The block need not be its queue's last.
    fn insert_event(&mut self, slot: Slot, event: Event, now_ms: u64) {
        let block = &mut self.blocks[slot];
        self.lanes[block.queue].append(block, &[event], now_ms);
        self.unsettled += 1;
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
        let (spares, most) = match is_keyed {
            true => (&mut self.keys.spare_entries, keys::SPARE_EVENTS),
            false => (&mut self.spare_entries, SPARE_BUFFERS),
        };
        keep_spare(spares, entries, most);
        if let Some(mut contents) = lane.take_if_drained() {
            *contents = Contents::default();
            keep_spare(&mut self.spare_contents, contents, SPARE_BUFFERS);
            self.shrink_if_empty(most);
        }
    }

    fn shrink_if_empty(&mut self, blocks_worth_keeping: usize) {
        if self.blocks.shrink_if_empty(blocks_worth_keeping) {
            self.keys.free_members();
        }
    }
}

fn keep_spare<T>(spares: &mut Vec<T>, spare: T, most: usize) {
    if spares.len() < most && spares.try_reserve(1).is_ok() {
        spares.push(spare);
    }
}
