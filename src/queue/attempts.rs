//! Rule Q4: how often an event may fail, and what happens then.

use crate::{Config, Exhausted, Storage};

impl Config {
    /// A last attempt travels alone, so that poison takes no neighbour with it. An event of a
    /// built-in queue that is past a lowered limit has one more. A host's queue cannot park, so
    /// there the attempts past the limit are ordinary ones.
    pub(crate) fn is_last_attempt(&self, failed_attempts: u32, storage: Storage) -> bool {
        self.max_attempts.is_some_and(|limit| match storage {
            Storage::BuiltIn => failed_attempts >= limit - 1,
            Storage::Host => failed_attempts == limit - 1,
        })
    }

    /// What becomes of an event that has failed this often, if it has no attempt left.
    pub(crate) fn exhausted_after(&self, failed_attempts: u32) -> Option<Exhausted> {
        self.max_attempts.filter(|&limit| failed_attempts >= limit).map(|_| self.exhausted)
    }
}
