//! The lock of a group, and of the list of groups.

use std::ops::{Deref, DerefMut};
use std::sync::{self, PoisonError};

use parking_lot::{Mutex, MutexGuard};

pub(super) struct Lock<T> {
    mutex: Mutex<T>,
    /// All of parking_lot's waits go through one table, which a forked child may have inherited
    /// locked. So a child's threads wait here, and find the mutex free.
    turnstile: Option<sync::Mutex<()>>,
}

/// Its fields are released in this order.
pub(super) struct Guard<'a, T> {
    guard: MutexGuard<'a, T>,
    _turn: Option<sync::MutexGuard<'a, ()>>,
}

impl<T: Default> Lock<T> {
    pub fn new(is_forked: bool) -> Self {
        Self { mutex: Mutex::default(), turnstile: is_forked.then(sync::Mutex::default) }
    }

    pub fn lock(&self) -> Guard<'_, T> {
        let _turn = self.turnstile.as_ref().map(wait_at);
        Guard { guard: self.mutex.lock(), _turn }
    }
}

#[cold]
fn wait_at(turnstile: &sync::Mutex<()>) -> sync::MutexGuard<'_, ()> {
    turnstile.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.guard
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.guard
    }
}
