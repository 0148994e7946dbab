//! One built-in queue's own data and totals.

use super::{Block, Counts, Entry, Event};
use crate::Report;
use crate::collections::{List, Pool, Slot};

/// What a queue remembers even when it is empty.
#[derive(Debug, Default)]
pub(super) struct Lane {
    contents: Option<Box<Contents>>,
    offered: u64,
    pub acked: u64,
    pub discarded: u64,
    // Two flags in place of two options save 8 bytes in each of millions of Regions.
    frontier: u64,
    has_frontier: bool,
    unoffered: u64,
    unoffered_unknown: bool,
    /// Whether it only buffers the head of a host's queue, whose reports give its lag (rule L4).
    pub is_buffer: bool,
    /// The entries that a buffer's events were last reported to stand for.
    reported_entries: u32,
}

/// The unsettled events.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub blocks: List,
    /// The block of the queue's head. It, `ready`, `leased` and `holder` leave out keyed events.
    pub first_ready: Option<Slot>,
    pub ready: u32,
    pub leased: u32,
    pub parked: u32,
    pub keyed: KeyedCounts,
    /// Whether events were offered with keys that did not count.
    pub ignores_keys: bool,
    /// Who was leased an event last; in an exclusive queue, who holds them all.
    pub holder: Slot,
    pub entries: u64,
    pub bytes: u64,
    /// Whether timestamps ever fell along the queue, so that its first event may not be its oldest.
    pub out_of_time_order: bool,
    newest_timestamp_ms: u64,
}

#[derive(Debug, Default)]
pub(super) struct KeyedCounts {
    pub unsettled: u32,
    pub ready: u32,
    /// With those that were acked before an earlier event of their key.
    pub leased: u32,
}

impl Contents {
    /// Puts an empty block at the end.
    #[inline]
    pub fn add_block(
        &mut self,
        blocks: &mut Pool<Block>,
        spare_entries: &mut Vec<Vec<Entry>>,
        queue: Slot,
    ) -> Slot {
        let position = self.blocks.last().map_or(0, |last| blocks[last].position + 1);
        let slot = blocks.insert(Block::new(spare_entries, queue, position));
        self.blocks.push_back(blocks, slot, |block| &mut block.links);
        slot
    }
}

impl Lane {
    pub fn contents(&self) -> Option<&Contents> {
        self.contents.as_deref()
    }

    pub fn contents_mut(&mut self) -> &mut Contents {
        self.contents.as_deref_mut().expect("a queue with an event has contents")
    }

    #[expect(clippy::vec_box, reason = "the boxes themselves are what is reused")]
    pub fn open(&mut self, spares: &mut Vec<Box<Contents>>) -> &mut Contents {
        self.contents.get_or_insert_with(|| spares.pop().unwrap_or_default())
    }

    /// Puts the events at the end of one of its blocks.
    #[inline]
    pub fn append(&mut self, block: &mut Block, events: &[Event], now_ms: u64) {
        self.offered += events.len() as u64;
        let contents = self.contents_mut();
        if block.is_keyed {
            contents.keyed.ready += 1;
            contents.keyed.unsettled += 1;
        } else {
            contents.ready += events.len() as u32;
        }
        block.append(events, |event| {
            let event = event.filled_in(now_ms);
            contents.out_of_time_order |= event.timestamp_ms < contents.newest_timestamp_ms;
            contents.newest_timestamp_ms = event.timestamp_ms;
            contents.entries += event.entries;
            contents.bytes += event.size_bytes;
            event
        });
    }

    pub fn take_if_drained(&mut self) -> Option<Box<Contents>> {
        self.contents.take_if(|contents| contents.blocks.len() == 0)
    }

    /// Returns how many events were dropped.
    pub fn clear(&mut self) -> u64 {
        let dropped = self.unsettled();
        let Self { offered, acked, discarded, is_buffer, .. } = *self;
        let discarded = discarded + dropped;
        *self = Self { offered, acked, discarded, is_buffer, ..Self::default() };
        self.unoffered_unknown = is_buffer;
        dropped
    }

    /// These events count as if they had never been offered.
    pub fn count_withdrawal(&mut self, events: u32) {
        self.offered -= u64::from(events);
    }

    pub fn unsettled(&self) -> u64 {
        self.offered - self.acked - self.discarded
    }

    /// The frontier as far as whole blocks have moved it.
    pub fn frontier(&self) -> Option<u64> {
        self.has_frontier.then_some(self.frontier)
    }

    pub fn set_frontier(&mut self, event_id: Option<u64>) {
        (self.frontier, self.has_frontier) = (event_id.unwrap_or(0), event_id.is_some());
    }

    pub fn unoffered(&self) -> Option<u64> {
        (!self.unoffered_unknown).then_some(self.unoffered)
    }

    pub fn set_unoffered(&mut self, entries: Option<u64>) {
        (self.unoffered, self.unoffered_unknown) = (entries.unwrap_or(0), entries.is_none());
    }

    pub fn take_report(&mut self, report: &Report) {
        self.is_buffer = true;
        self.reported_entries = report.backlog.lingering.try_into().unwrap_or(u32::MAX);
        self.set_unoffered(report.lag().map(|lag| lag - u64::from(self.reported_entries)));
    }

    pub fn lag(&self) -> Option<u64> {
        let offered = match self.is_buffer {
            true => self.reported_entries.into(),
            false => self.contents().map_or(0, |contents| contents.entries),
        };
        Some(self.unoffered()?.saturating_add(offered).max(self.contents.is_some().into()))
    }

    pub fn counts(&self) -> Counts {
        let Self { offered, acked, discarded, .. } = *self;
        let settled = Counts { offered, acked, discarded, ..Counts::default() };
        self.contents().map_or(settled, |contents| Counts {
            ready: (contents.ready + contents.keyed.ready).into(),
            leased: (contents.leased + contents.keyed.leased).into(),
            parked: contents.parked.into(),
            ..settled
        })
    }
}
