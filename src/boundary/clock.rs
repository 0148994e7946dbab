//! The clock of hosts that supply no time, and the check of those times that they do supply.
//!
//! A group's time never runs back, so one time in the wrong unit would stop its timers for good.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use crate::{Error, Result};

/// Over 3,000 years, which the Unix time in microseconds passed in 1973.
const LATEST_MS: u64 = 100_000_000_000_000;
/// How far ahead of this clock a time may be in a group that runs on it: a day.
const MOST_AHEAD_MS: u64 = 86_400_000;

/// A time that the host has given, unless it cannot be one in milliseconds.
pub(crate) fn checked_time(given_ms: u64, is_on_this_clock: bool) -> Result<u64> {
    let why = if given_ms > LATEST_MS {
        "which no clock shows"
    } else if is_on_this_clock && given_ms > now_ms() + MOST_AHEAD_MS {
        "over a day ahead of the library's clock, on which this group runs"
    } else {
        return Ok(given_ms);
    };
    Err(Error::invalid(format!("the time is {given_ms}, {why}; it must be in milliseconds")))
}

/// Milliseconds on a clock that never steps. It is set to the Unix time once, so that a host's own
/// timestamps give sensible ages.
pub(crate) fn now_ms() -> u64 {
    // No lock guards it, since a forked child could inherit that held.
    static OFFSET_MS: AtomicU64 = AtomicU64::new(0);
    if OFFSET_MS.load(Relaxed) == 0 {
        let unix_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let offset_ms = unix_ms.saturating_sub(monotonic_ms()).max(1);
        _ = OFFSET_MS.compare_exchange(0, offset_ms, Relaxed, Relaxed);
    }
    monotonic_ms() + OFFSET_MS.load(Relaxed)
}

/// The coarse clock lags by a few milliseconds, and costs a fifth of the fine one.
#[cfg(target_os = "linux")]
fn monotonic_ms() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live timespec, which is all that the call writes.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_COARSE, &raw mut time) };
    time.tv_sec as u64 * 1_000 + time.tv_nsec as u64 / 1_000_000
}

#[cfg(not(target_os = "linux"))]
fn monotonic_ms() -> u64 {
    static START: once_cell::race::OnceBox<std::time::Instant> = once_cell::race::OnceBox::new();
    START.get_or_init(|| std::time::Instant::now().into()).elapsed().as_millis() as u64
}
