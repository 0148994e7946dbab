//! Refusing growth that memory cannot hold, before anything has changed.
//!
//! Tables are grown with `try_reserve`. Names, boxes and tree nodes have no such call, so a growing
//! call first allocates, and frees again, more than they can take.

use std::hint::black_box;

use crate::Result;

/// Events, Regions and topics are refused first, so that consumers can still come and drain them.
const BACKLOG_HEADROOM: usize = 96 << 10;
const CONSUMER_HEADROOM: usize = 16 << 10;

/// More than one Region or consumer takes outside the tables, in a rebalance too, less its name.
pub(crate) const ITEM_BYTES: usize = 256;

/// For a call that adds a group, topics, Regions or events.
pub(crate) fn check_for_backlog(bytes: usize) -> Result<()> {
    check(bytes.saturating_add(BACKLOG_HEADROOM))
}

/// For a call that adds consumers, their topic sets or their polls, or reports what has happened.
pub(crate) fn check_for_consumers(bytes: usize) -> Result<()> {
    check(bytes.saturating_add(CONSUMER_HEADROOM))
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
