//! What the C and Java layers share: handles to groups, the panic guard and the clock.

#[allow(unsafe_code)]
mod clock;
#[allow(unsafe_code)]
mod fork;
mod handles;
mod lock;
#[allow(dead_code, reason = "neither language asks for the name of a kind")]
mod notice_kind;
mod notices;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) use clock::{checked_time, now_ms};
pub(crate) use handles::{close, force_panic, open, time_for, with_group};
pub(crate) use notice_kind::NoticeKind;
pub(crate) use notices::NoticeFields;

use crate::{Error, Result, memory};

/// An error, boxed so that a result fits two registers: copying a whole [`Error`] through each layer
/// was a fifth of a poll's time. It is `None` if there is no memory for the box.
pub(crate) struct Failure(Option<Box<[Error; 1]>>);

impl Failure {
    #[cold]
    fn new(error: Error) -> Self {
        let boxed = memory::collect([Ok(error)].into_iter()).ok();
        Self(boxed.and_then(|boxed| boxed.try_into().ok()))
    }

    #[cold]
    pub fn into_error(self) -> Error {
        let Some(boxed) = self.0 else { return Error::OutOfMemory };
        let [error] = *boxed;
        error
    }
}

/// Turns a panic into an error, so that it never unwinds into the host.
pub(crate) fn guard<T>(call: impl FnOnce() -> Result<T>) -> std::result::Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(|| call().map_err(Failure::new))).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
        Err(Failure(Some(Box::new([Error::Panicked(text.unwrap_or("no message").into())]))))
    })
}
