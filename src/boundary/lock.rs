//! The lock of a group, and of the list of groups.

use std::ops::{Deref, DerefMut};
use std::sync::{self, PoisonError};

use parking_lot::{Mutex, MutexGuard};

const SPINS_IN_A_WAIT: u32 = 256;
const WAITS_BEFORE_SLEEP: u32 = 8;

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
        Guard { guard: self.mutex.try_lock().unwrap_or_else(|| self.lock_later()), _turn }
    }

    /// A call is shorter than the move of a group's data to another core. So a thread that finds
    /// the lock taken keeps away for some microseconds, in which the holder makes many calls.
    #[cold]
    fn lock_later(&self) -> MutexGuard<'_, T> {
        let after_a_wait = |_| {
            (0..SPINS_IN_A_WAIT).for_each(|_| std::hint::spin_loop());
            self.mutex.try_lock()
        };
        (0..WAITS_BEFORE_SLEEP).find_map(after_a_wait).unwrap_or_else(|| self.mutex.lock())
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
