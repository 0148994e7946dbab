//! The core's promises, case by case and as seeded properties, through the public API.

mod bad_input;
#[path = "../support/balance.rs"]
mod balance;
mod broker;
mod defaults;
mod failures;
mod flow;
mod handovers;
mod host_polls;
mod key_teams;
mod keys;
mod lag;
mod liveness;
mod load;
mod losses;
mod node;
mod ordering;
mod ownership;
mod passing;
mod poll;
mod properties;
mod queue;
mod reporting;
mod restarts;
mod settings;
mod tokens;
mod trend;
mod wakes;
mod weights;
