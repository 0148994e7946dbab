//! The lock of a group, and of the list of groups.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{self, PoisonError};

use parking_lot::{Mutex, MutexGuard};

/// What a call adds to the crowding if it finds the lock taken. Any other takes 1 away.
const COLLISION: u32 = 3;
const CROWDED: u32 = 4 * COLLISION;
/// Some tens of microseconds.
const SPINS_AWAY: u32 = 1_024;

pub(super) struct Lock<T> {
    mutex: Mutex<T>,
    /// Only the mutex's holder changes it.
    crowding: AtomicU32,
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
        Self {
            mutex: Mutex::default(),
            crowding: AtomicU32::new(0),
            turnstile: is_forked.then(sync::Mutex::default),
        }
    }

    pub fn lock(&self) -> Guard<'_, T> {
        let _turn = self.turnstile.as_ref().map(wait_at);
        let Some(guard) = self.mutex.try_lock() else {
            return Guard { guard: self.lock_after_collision(), _turn };
        };
        self.crowding.store(self.crowding.load(Relaxed).saturating_sub(1), Relaxed);
        Guard { guard, _turn }
    }

    /// A call is shorter than the move of a group's data to another core. So where threads keep
    /// colliding, one stays away for a while, in which the holder makes many calls.
    #[cold]
    fn lock_after_collision(&self) -> MutexGuard<'_, T> {
        if self.crowding.load(Relaxed) >= CROWDED {
            (0..SPINS_AWAY).for_each(|_| std::hint::spin_loop());
        }
        let guard = self.mutex.lock();
        self.crowding.store((2 * CROWDED).min(self.crowding.load(Relaxed) + COLLISION), Relaxed);
        guard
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
