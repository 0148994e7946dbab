//! Rule Q4: how often an event may fail, and what happens then.

use crate::{Config, Exhausted};

/// What an event's next delivery would be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Next {
    Ordinary,
    /// Its last attempt, which travels alone so that poison takes no neighbour with it.
    Last,
    None(Exhausted),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Attempts {
    limit: Option<u32>,
    exhausted: Exhausted,
}

impl Attempts {
    pub fn new(config: &Config) -> Self {
        Self { limit: config.max_attempts, exhausted: config.exhausted }
    }

    #[inline]
    pub fn after(self, failed_attempts: u32) -> Next {
        match self.limit.map(|limit| limit.saturating_sub(failed_attempts)) {
            Some(0) => Next::None(self.exhausted),
            Some(1) => Next::Last,
            _ => Next::Ordinary,
        }
    }
}
