//! Refusing growth that memory cannot hold, before anything has changed.
//!
//! Tables are grown with `try_reserve`. Names, boxes and tree nodes have no such call, so a growing
//! call first allocates, and frees again, more than they can take.
//!
//! A leave or an eviction cannot be refused. So all growth leaves some room for those, they go
//! without what they can spare, and short of memory they work in small batches.

use std::hint::black_box;

use crate::Result;

/// Events, Regions and topics are refused first, so that consumers can still come and drain them.
const BACKLOG_HEADROOM: usize = 96 << 10;
const CONSUMER_HEADROOM: usize = 16 << 10;

/// More than one Region or consumer takes outside the tables, in a rebalance too, less its name.
pub(crate) const ITEM_BYTES: usize = 256;

/// So many fit into the room that is always left.
const SMALL_BATCH: usize = CONSUMER_HEADROOM / ITEM_BYTES;

/// For a call that adds a group, topics, Regions or events.
pub(crate) fn check_for_backlog(bytes: usize) -> Result<()> {
    check(bytes.saturating_add(BACKLOG_HEADROOM))
}

/// For a call that adds consumers, their topic sets or their polls, or reports what has happened.
pub(crate) fn check_for_consumers(bytes: usize) -> Result<()> {
    check(bytes.saturating_add(CONSUMER_HEADROOM))
}

/// For one more item in a list that doubles, and that the group can do without.
pub(crate) fn check_for_list(len: usize, capacity: usize, item_bytes: usize) -> Result<()> {
    if len < capacity { Ok(()) } else { check_for_consumers(2 * len * item_bytes) }
}

/// Whether a call that has gathered this many items should deal with them before it gathers more.
pub(crate) fn is_full_batch(items: usize) -> bool {
    items >= SMALL_BATCH
        && items.is_power_of_two()
        && check_for_consumers(2 * items * ITEM_BYTES).is_err()
}

/// Collects as many items as the host has passed.
pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut collected = Vec::new();
    collected.try_reserve_exact(items.len())?;
    for item in items {
        collected.push(item?);
    }
    Ok(collected)
}

#[cold]
fn check(bytes: usize) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(bytes)?;
    // The compiler would drop an allocation that is never used.
    black_box(&mut trial);
    Ok(())
}
