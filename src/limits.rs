//! How much one group holds. A call that would pass a limit is refused and changes nothing.

use crate::{Error, Result};

/// Bytes of UTF-8 in the name of a topic, Region or consumer.
pub const MAX_NAME_BYTES: usize = 1_024;
/// Groups that the C and Java hosts of one process have open.
pub const MAX_GROUPS: usize = 65_536;
/// Topics.
pub const MAX_TOPICS: usize = 100_000;
/// Regions, over all topics.
pub const MAX_REGIONS: usize = 4_000_000;
/// Consumers, live or not.
pub const MAX_CONSUMERS: usize = 1_000_000;
/// Distinct topic sets.
pub const MAX_TOPIC_SETS: usize = 1_000_000;
/// Topic sets that one consumer is live for.
pub const MAX_SETS_PER_CONSUMER: usize = 1_024;
/// Pairs of a consumer and a topic set that it is live for.
pub const MAX_SUBSCRIPTIONS: usize = 10_000_000;
/// Unsettled events in built-in queues, plus discard notices that the host has not read.
pub const MAX_EVENTS: usize = 50_000_000;
/// Bytes in one event of a built-in queue.
pub const MAX_EVENT_BYTES: u64 = 1 << 36;
/// Entries that one event stands for.
pub const MAX_EVENT_ENTRIES: u64 = 1 << 32;
/// Polls that are begun and not finished.
pub const MAX_OPEN_POLLS: usize = 65_536;
/// Events in one response, whatever its budget. The poll ends there; nothing is refused.
pub const MAX_RESPONSE_EVENTS: u32 = 65_536;
/// Unread notices of moves, and as many others. Later ones are counted and dropped, except reports of discarded events.
pub const MAX_NOTICES: usize = 65_536;

pub(crate) fn check(what: &'static str, wanted: usize, limit: usize) -> Result<()> {
    check_u64(what, wanted as u64, limit as u64)
}

pub(crate) fn check_u64(what: &'static str, wanted: u64, limit: u64) -> Result<()> {
    if wanted > limit {
        return Err(Error::Limit { what, wanted, limit });
    }
    Ok(())
}
