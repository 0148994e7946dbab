//! The clock of hosts that supply no time.

use std::time::SystemTime;

use once_cell::sync::Lazy;

/// Milliseconds on a clock that never steps. It is set to the Unix time once, so that a host's own
/// timestamps give sensible ages.
#[inline]
pub(crate) fn now_ms() -> u64 {
    static OFFSET_MS: Lazy<u64> = Lazy::new(|| {
        let unix_ms = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        unix_ms.saturating_sub(monotonic_ms())
    });
    monotonic_ms() + *OFFSET_MS
}

/// The coarse clock lags by a few milliseconds, and costs a fifth of the fine one.
#[cfg(target_os = "linux")]
#[inline]
fn monotonic_ms() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live timespec, which is all that the call writes.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC_COARSE, &raw mut time) };
    time.tv_sec as u64 * 1_000 + time.tv_nsec as u64 / 1_000_000
}

#[cfg(not(target_os = "linux"))]
fn monotonic_ms() -> u64 {
    static START: Lazy<std::time::Instant> = Lazy::new(std::time::Instant::now);
    START.elapsed().as_millis() as u64
}
