//! How far behind a queue is, and what that means.

mod backlog;
mod health;

pub use backlog::Backlog;
pub use health::Health;
pub(crate) use health::{Signs, Vitals};
