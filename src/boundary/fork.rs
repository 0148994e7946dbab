//! What a forked child leaves behind. A thread that it lacks may have been halfway through a change,
//! under a lock that now never opens.

use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use crate::Result;

/// A value that is made on demand and never freed. A forked child gets one of its own.
pub(super) struct PerProcess<T> {
    own: AtomicPtr<Generation<T>>,
    inherited: AtomicPtr<Generation<T>>,
}

struct Generation<T> {
    value: T,
    /// So that a leak checker still finds it.
    _inherited: AtomicPtr<Generation<T>>,
}

impl<T: Sync> PerProcess<T> {
    pub const fn new() -> Self {
        Self { own: AtomicPtr::new(null_mut()), inherited: AtomicPtr::new(null_mut()) }
    }

    pub fn get(&self) -> Option<&T> {
        // SAFETY: it is null or a box that `get_or_make` has leaked.
        unsafe { self.own.load(Acquire).as_ref() }.map(|own| &own.value)
    }

    /// It waits for nobody, so threads that race each make one. `in_child` must call
    /// [`leave_behind`](Self::leave_behind), and may be run more than once at a fork.
    pub fn get_or_make(&self, make: fn() -> T, in_child: extern "C" fn()) -> Result<&T> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let inherited = self.inherited.load(Relaxed);
        if inherited.is_null() {
            at_each_fork(in_child)?;
        }
        let new =
            Box::into_raw(Box::new(Generation { value: make(), _inherited: inherited.into() }));
        if self.own.compare_exchange(null_mut(), new, AcqRel, Acquire).is_err() {
            // SAFETY: it is the box from above, which nobody else has seen.
            drop(unsafe { Box::from_raw(new) });
        }
        self.get_or_make(make, in_child)
    }

    pub fn leave_behind(&self) {
        let parents = self.own.swap(null_mut(), Relaxed);
        if !parents.is_null() {
            self.inherited.store(parents, Relaxed);
        }
    }

    /// Whether this process is a fork of one that had the value.
    pub fn is_forked(&self) -> bool {
        !self.inherited.load(Relaxed).is_null()
    }
}

#[cfg(unix)]
fn at_each_fork(in_child: extern "C" fn()) -> Result<()> {
    // SAFETY: the handler is a safe function, and the library is never unloaded.
    match unsafe { libc::pthread_atfork(None, None, Some(in_child)) } {
        0 => Ok(()),
        _ => Err(crate::Error::OutOfMemory),
    }
}

#[cfg(not(unix))]
fn at_each_fork(_: extern "C" fn()) -> Result<()> {
    Ok(())
}
