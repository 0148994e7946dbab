//! The built-in queues of one group (rules Q1 to Q7 and L4).
//!
//! A queue is a list of blocks of events. An event stays in its block from its offer until the
//! whole block is settled; leases and backoffs point into blocks.

mod attempts;
mod block;
mod event;
mod holds;
mod inspect;
mod lane;
mod leases;

use attempts::Attempts;
pub(crate) use block::Place;
pub use event::{Counts, Delivery, Event, Outcome, Parked};
pub(crate) use leases::{Fate, Released};

use crate::collections::{Key, Slab, Slot, Stamps, Table};
use crate::{Config, Error, Result, limits};
use block::{Block, Entry};
use holds::Holds;
use lane::{Contents, Lane};

/// An empty Region must stay small, and a busy one must not allocate each time it refills. So
/// queues give their buffers up when they drain, and this many are kept for the next that fill.
const SPARE_BUFFERS: usize = 256;

#[derive(Debug)]
pub(crate) struct Queues {
    lease_ms: u64,
    backoff_ms: u64,
    capacity: u64,
    pub attempts: Attempts,
    lanes: Table<Lane>,
    blocks: Slab<u64, Block>,
    holds: Holds,
    stamps: Stamps,
    unsettled: usize,
    #[expect(clippy::vec_box, reason = "the boxes themselves are what is reused")]
    spare_contents: Vec<Box<Contents>>,
    spare_entries: Vec<Vec<Entry>>,
}

impl Queues {
    pub fn new(config: &Config) -> Self {
        Self {
            lease_ms: config.lease_ms,
            backoff_ms: config.backoff_ms,
            capacity: config.queue_capacity,
            attempts: Attempts::new(config),
            lanes: Table::default(),
            blocks: Slab::default(),
            holds: Holds::default(),
            stamps: Stamps::default(),
            unsettled: 0,
            spare_contents: Vec::new(),
            spare_entries: Vec::new(),
        }
    }

    pub fn add_queue(&mut self, queue: Slot) {
        self.lanes.put(queue, Lane::default());
    }

    pub fn add_consumer(&mut self, consumer: Slot) {
        self.holds.add_consumer(consumer);
    }

    /// Checks a whole offer, so that it is taken whole or not at all.
    pub fn check_offer(&self, queue: Slot, events: &[Event], also_held: usize) -> Result<()> {
        let (held, offered) = (self.lanes[queue].unsettled(), events.len() as u64);
        if held + offered > self.capacity {
            return Err(Error::QueueFull { held, capacity: self.capacity, offered });
        }
        let wanted = self.unsettled + also_held + events.len();
        limits::check("queued events and unread discard notices", wanted, limits::MAX_EVENTS)?;
        events.iter().find(|event| event.validate().is_err()).map_or(Ok(()), Event::validate)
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
        let frontier = self.frontier(queue);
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

    pub fn set_unoffered(&mut self, queue: Slot, entries: Option<u64>) {
        self.lanes[queue].set_unoffered(entries);
    }

    /// Empties the queue, which makes its tokens stale. Returns who held events of it.
    pub fn clear(&mut self, queue: Slot) -> Vec<Slot> {
        let mut holders = Vec::new();
        for block in self.blocks_of(queue).collect::<Vec<Slot>>() {
            for place in (Place { block, events: self.blocks[block].unsettled }).one_by_one() {
                holders.extend(self.release_hold(place));
            }
            self.blocks.remove(block);
        }
        self.unsettled -= self.lanes[queue].clear() as usize;
        self.blocks.shrink_if_empty(SPARE_BUFFERS);
        holders.dedup();
        holders
    }

    fn blocks_of(&self, queue: Slot) -> impl Iterator<Item = Slot> {
        let blocks = self.lanes[queue].contents().map(|contents| contents.blocks);
        blocks.unwrap_or_default().iter(&self.blocks, |block| block.links)
    }

    fn open(&mut self, queue: Slot) -> &mut Contents {
        self.lanes[queue].open(|| self.spare_contents.pop().unwrap_or_default())
    }

    fn new_block(&mut self, queue: Slot, position: i64) -> Slot {
        let entries = self.spare_entries.pop().unwrap_or_default();
        self.blocks.insert(Block::new(entries, queue, position)).slot()
    }

    fn append(&mut self, block: Slot, events: &[Event], now_ms: u64) {
        let stamped = events.iter().map(|event| event.stamped(now_ms));
        self.blocks[block].append(stamped.clone());
        self.lanes[self.blocks[block].queue].count_offer(stamped);
        self.unsettled += events.len();
        self.note_ready(block);
    }

    /// The block has a ready event, which may now be the queue's first.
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
        contents.first_ready = onward.find(|&block| self.blocks[block].ready != 0);
    }

    /// Drops a settled block. The frontier passes it now if it was the first, or else later.
    fn drop_block(&mut self, slot: Slot) {
        let lane = &mut self.lanes[self.blocks[slot].queue];
        lane.contents_mut().blocks.remove(&mut self.blocks, slot, |block| &mut block.links);
        let Block { mut entries, settled_through, links, .. } = self.blocks.remove(slot);
        let through = settled_through.or(entries.last().map(|entry| entry.event.id));
        match links.previous() {
            Some(previous) => self.blocks[previous].settled_through = through,
            None => lane.set_frontier(through),
        }
        entries.clear();
        keep_spare(&mut self.spare_entries, entries);
        if let Some(mut contents) = lane.take_if_drained() {
            *contents = Contents::default();
            keep_spare(&mut self.spare_contents, contents);
            self.blocks.shrink_if_empty(SPARE_BUFFERS);
        }
    }
}

fn keep_spare<T>(spares: &mut Vec<T>, spare: T) {
    if spares.len() < SPARE_BUFFERS {
        spares.push(spare);
    }
}
