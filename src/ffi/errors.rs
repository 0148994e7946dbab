//! The guard on each entry point, and the thread's last error.

use std::cell::Cell;
use std::ffi::c_char;

use super::pointers::text_array;
use super::{WEIR_MESSAGE_CAPACITY, WEIR_OK, weir_result};
use crate::Result;
use crate::boundary::{self, Failure};

thread_local! {
    // It has no destructor, so it serves calls from the host's own thread-exit handlers too.
    static MESSAGE: Cell<[c_char; WEIR_MESSAGE_CAPACITY]> =
        const { Cell::new([0; WEIR_MESSAGE_CAPACITY]) };
}

/// Runs the body of an entry point.
pub(super) fn entry(body: impl FnOnce() -> Result<()>) -> weir_result {
    boundary::guard(body).map_or_else(refuse, |()| WEIR_OK)
}

pub(super) fn last_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cold]
fn refuse(failure: Failure) -> weir_result {
    let error = failure.into_error();
    MESSAGE.set(text_array(&error));
    error.code() as weir_result
}
