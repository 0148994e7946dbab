//! Checks on the integers that C passes, and their way back.

use super::{WEIR_NONE, WEIR_NOW, weir_group};
use crate::{Error, Result, boundary};

pub(super) fn time(group: weir_group, now_ms: i64) -> Result<u64> {
    let given_ms = (now_ms != WEIR_NOW).then(|| amount("now_ms", now_ms));
    boundary::time_for(group, given_ms.transpose()?)
}

/// A size, count or time.
pub(super) fn amount<T: TryFrom<i64>>(name: &str, value: i64) -> Result<T> {
    value.try_into().map_err(|_| {
        refusal(name, value, if value < 0 { "it cannot be negative" } else { "that is too large" })
    })
}

/// An amount for which 0 stands for the default.
pub(super) fn amount_or<T: TryFrom<i64>>(name: &str, value: i64, default: T) -> Result<T> {
    if value == 0 { Ok(default) } else { amount(name, value) }
}

/// An amount that may be unknown.
pub(super) fn amount_or_none(name: &str, value: i64) -> Result<Option<u64>> {
    (value != WEIR_NONE).then(|| amount(name, value)).transpose()
}

/// The one of two choices that 0 or 1 stands for.
pub(super) fn choice<T>(name: &str, value: i64, [zero, one]: [T; 2]) -> Result<T> {
    match value {
        0 => Ok(zero),
        1 => Ok(one),
        _ => Err(refusal(name, value, "it must be 0 or 1")),
    }
}

pub(super) fn flag(name: &str, value: i64) -> Result<bool> {
    choice(name, value, [false, true])
}

pub(super) fn signed(value: u64) -> i64 {
    value.try_into().unwrap_or(i64::MAX)
}

pub(super) fn signed_or_none(value: Option<u64>) -> i64 {
    value.map_or(WEIR_NONE, signed)
}

#[cold]
fn refusal(name: &str, value: i64, why: &str) -> Error {
    Error::invalid(format!("{name} is {value}, and {why}"))
}
