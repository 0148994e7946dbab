//! The guard on each entry point, and the thread's last error.

use std::cell::Cell;
use std::ffi::c_char;

use super::pointers::text_array;
use super::{WEIR_MESSAGE_CAPACITY, WEIR_OK, weir_result};
use crate::{Error, Result, boundary};

thread_local! {
    // It has no destructor, so it serves calls from the host's own thread-exit handlers too.
    static MESSAGE: Cell<[c_char; WEIR_MESSAGE_CAPACITY]> =
        const { Cell::new([0; WEIR_MESSAGE_CAPACITY]) };
}

/// Runs the body of an entry point.
#[inline]
pub(super) fn entry(body: impl FnOnce() -> Result<()>) -> weir_result {
    boundary::guard(body).map_or_else(|error| refuse(&error), |()| WEIR_OK)
}

pub(super) fn last_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cold]
fn refuse(error: &Error) -> weir_result {
    MESSAGE.set(text_array(&error.to_string()));
    error.code() as weir_result
}
