//! How far behind a queue is, what that means, and what will never come.

mod backlog;
mod cause;
mod health;
mod losses;
mod totals;
mod vitals;

pub use backlog::Backlog;
pub use cause::LossCause;
pub use health::Health;
pub(crate) use losses::Ledger;
pub use losses::Losses;
pub use totals::Totals;
pub(crate) use vitals::{Signs, Vitals};
