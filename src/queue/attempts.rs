//! Rule Q4: how often an event may fail, and what happens then.

use crate::{Config, Exhausted};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Attempts {
    limit: Option<u32>,
    exhausted: Exhausted,
}

impl Attempts {
    pub fn new(config: &Config) -> Self {
        Self { limit: config.max_attempts, exhausted: config.exhausted }
    }

    /// A last attempt travels alone, so that poison takes no neighbour with it.
    #[inline]
    pub fn is_last(self, failed_attempts: u32) -> bool {
        self.limit.is_some_and(|limit| failed_attempts == limit - 1)
    }

    /// What becomes of an event that has failed this often, if it has no attempt left.
    #[inline]
    pub fn exhausted(self, failed_attempts: u32) -> Option<Exhausted> {
        self.limit.filter(|&limit| failed_attempts >= limit).map(|_| self.exhausted)
    }
}
