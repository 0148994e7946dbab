//! The typed options by which C opens a group: the first rows of the table of settings.

use super::pointers::Growing;
use crate::{Config, Result, Setting};

/// Settings with which a group opens. A field that is 0 takes its default, which
/// weir_group_list_settings() gives. weir_group_configure() sets these and all others by name.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct weir_options {
    pub struct_size: u64,
    /// How long a consumer may hold an event before it goes to another.
    pub lease_ms: i64,
    /// A consumer that is silent for longer is evicted.
    pub consumer_timeout_ms: i64,
    /// A queue with work and no progress for longer is stalled.
    pub stall_timeout_ms: i64,
    /// How long a failed event waits before it is delivered again; -1 for a wait that grows.
    pub backoff_ms: i64,
    /// How often an event may fail, or WEIR_UNLIMITED.
    pub max_attempts: i64,
    /// A WEIR_EXHAUSTED_* number.
    pub exhausted: i64,
    /// The most unsettled events in one built-in queue.
    pub queue_capacity: i64,
    /// A WEIR_ORDER_* number.
    pub order: i64,
    /// 1 for a notice of each change of owner, which is the default too.
    pub report_moves: i64,
}

// SAFETY: it is all 64-bit integers, and the first is its size.
unsafe impl Growing for weir_options {}

impl weir_options {
    pub(super) fn to_core(mut self) -> Result<Config> {
        let mut config = Config::default();
        for (setting, &mut field) in self.fields().filter(|(_, field)| **field != 0) {
            setting.set_option(&mut config, field)?;
        }
        Ok(config)
    }

    pub(super) fn of(config: &Config) -> Self {
        let mut all = Self::default();
        all.fields().for_each(|(setting, field)| *field = setting.option(config));
        all
    }

    fn fields(&mut self) -> impl Iterator<Item = (&'static Setting, &mut i64)> {
        Setting::ALL.iter().zip([
            &mut self.lease_ms,
            &mut self.consumer_timeout_ms,
            &mut self.stall_timeout_ms,
            &mut self.backoff_ms,
            &mut self.max_attempts,
            &mut self.exhausted,
            &mut self.queue_capacity,
            &mut self.order,
            &mut self.report_moves,
        ])
    }
}
