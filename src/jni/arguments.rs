//! What Java passes in, and its forms in the core.

use crate::{Backlog, Budget, ConsumerId, Report, Result, boundary};

constants! {
    /// An absent count or time. As the time of a call, it stands for the library's clock.
    NONE: i64 = -1;
}

/// Names the words of a report once, for its reader and for Java's offsets.
macro_rules! report {
    ($($word:ident),+ => $report:expr) => {
        pub(super) const REPORT: &[&str] = &[$(stringify!($word)),+];

        #[inline]
        pub(super) fn read_report(words: &[i64]) -> Report {
            let [$($word),+] = *words.first_chunk().expect("Java passes a whole report");
            $report
        }
    };
}

report! {
    ready, in_flight, buffered, lingering, pending, wal_index, next_index, lag_unknown, holder
    => Report {
        backlog: Backlog {
            ready: ready as u64,
            in_flight: in_flight as u64,
            buffered: buffered as u64,
            lingering: lingering as u64,
            pending: pending as u64,
            wal_index,
            next_index,
        },
        lag_unknown: lag_unknown != 0,
        holder: (holder != 0).then_some(ConsumerId::from_raw(holder as u64)),
    }
}

/// A Java group keeps to one clock, the library's or its own.
#[inline]
pub(super) fn time(now_ms: i64) -> Result<u64> {
    now_ms
        .try_into()
        .map_or_else(|_| Ok(boundary::now_ms()), |ms| boundary::checked_time(ms, false))
}

#[inline]
pub(super) fn budget(
    bytes: i64,
    hard_limit_bytes: i64,
    max_events: i32,
    max_built_in_events: i32,
    one_per_region: bool,
    timeout_ms: i64,
) -> Budget {
    Budget::new(bytes as u64)
        .with_hard_limit(hard_limit_bytes as u64)
        .with_max_events(max_events as u32)
        .with_max_built_in_events(max_built_in_events as u32)
        .with_one_per_region(one_per_region)
        .with_timeout_ms(timeout_ms as u64)
}
