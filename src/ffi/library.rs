//! Calls that need no group.

use std::ffi::c_char;

use super::arguments::{amount, signed, signed_or_none};
use super::errors::{self, entry};
use super::pointers::{self, Out};
use super::{WEIR_ABI_VERSION, weir_report, weir_result};
use crate::{Budget, Direction, Health, LossCause, MoveCause, Reason, WaitCause, boundary};

const UNKNOWN: *const c_char = c"unknown".as_ptr();

/// The ABI of the library that is loaded. It rises with each release that adds to the ABI.
#[unsafe(no_mangle)]
pub extern "C" fn weir_abi_version() -> u32 {
    WEIR_ABI_VERSION
}

/// The library's release, as static text.
#[unsafe(no_mangle)]
pub extern "C" fn weir_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last refused call was refused, or "" if none was. The text lasts until the
/// thread's next refused call.
#[unsafe(no_mangle)]
pub extern "C" fn weir_last_error() -> *const c_char {
    errors::last_message()
}

/// Reads the clock that WEIR_NOW stands for. It never steps, and is set to the Unix time once.
#[unsafe(no_mangle)]
pub extern "C" fn weir_now_ms() -> i64 {
    signed(boundary::now_ms())
}

/// A WEIR_HEALTH_* number as static text, such as "caught_up"; "unknown" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn weir_health_name(health: i64) -> *const c_char {
    Health::from_number(health).map_or(UNKNOWN, Health::c_name)
}

/// A WEIR_REASON_* number as static text, such as "handover"; "unknown" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn weir_reason_name(reason: i64) -> *const c_char {
    Reason::from_number(reason).map_or(UNKNOWN, Reason::c_name)
}

/// A WEIR_LOSS_* number as static text, such as "retention"; "unknown" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn weir_loss_cause_name(cause: i64) -> *const c_char {
    LossCause::from_number(cause).map_or(UNKNOWN, LossCause::c_name)
}

/// A WEIR_MOVE_* number as static text, such as "joined"; "unknown" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn weir_move_cause_name(cause: i64) -> *const c_char {
    MoveCause::from_number(cause).map_or(UNKNOWN, MoveCause::c_name)
}

/// A WEIR_WAIT_* number as static text, such as "rejoin"; "unknown" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn weir_wait_cause_name(cause: i64) -> *const c_char {
    WaitCause::from_number(cause).map_or(UNKNOWN, WaitCause::c_name)
}

/// A WEIR_DIRECTION_* number as static text, such as "steady"; "unknown" for any other number.
#[unsafe(no_mangle)]
pub extern "C" fn weir_direction_name(direction: i64) -> *const c_char {
    Direction::from_number(direction).map_or(UNKNOWN, Direction::c_name)
}

/// Nine tenths of a consumer's limit, rounded down: the budget as IoTDB reckons it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_budget_nine_tenths(
    limit_bytes: i64,
    budget_bytes_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let out = unsafe { Out::one("budget_bytes_out", budget_bytes_out) }?;
        out.set(signed(Budget::nine_tenths_of(amount("limit_bytes", limit_bytes)?).bytes));
        Ok(())
    })
}

/// The lag that a report stands for, or WEIR_NONE if it says that the lag is unknown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weir_report_get_lag(
    report: *const weir_report,
    lag_out: *mut i64,
) -> weir_result {
    entry(|| {
        // SAFETY: the header's rule on pointers.
        let (report, out) = unsafe {
            (pointers::record("report", report)?.to_core()?, Out::one("lag_out", lag_out)?)
        };
        out.set(signed_or_none(report.lag()));
        Ok(())
    })
}
