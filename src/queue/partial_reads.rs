//! Rule Q11: a consumer may need several deliveries to read an event that comes in parts, as when
//! its own timeout ends each. One that got further than those before it has not failed.

use rustc_hash::FxHashMap;

use super::{Place, Queues, Released};
use crate::Config;
use crate::collections::Slot;
use crate::deadlines::Deadlines;

/// By queue and event id, the furthest position at which an unsettled event was nacked.
pub(super) type FurthestReads = FxHashMap<(Slot, u64), u64>;

impl Queues {
    /// Ends a lease whose holder has read the event up to this position. A plain nack is at 0.
    pub fn nack(
        &mut self,
        place: Place,
        position: u64,
        config: &Config,
        time: &mut Deadlines,
    ) -> Released {
        let key = (self.queue_of(place), self.blocks[place.block].entries[place.first()].event.id);
        let furthest = self.furthest_reads.get(&key).copied().unwrap_or(0);
        if position > furthest && self.furthest_reads.try_reserve(1).is_ok() {
            self.furthest_reads.insert(key, position);
            return self.hand_back(place, None, time);
        }
        self.fail(place, config, time)
    }

    /// The events are gone, or have changed so that their positions mean nothing.
    #[inline]
    pub(super) fn forget_reads(&mut self, place: Place) {
        if !self.furthest_reads.is_empty() {
            let block = &self.blocks[place.block];
            for entry in block.entries_in(place.events) {
                self.furthest_reads.remove(&(block.queue, entry.event.id));
            }
        }
    }
}
