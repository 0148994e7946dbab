//! How far behind a queue is, what that means, and what will never come.

mod backlog;
mod cause;
mod direction;
mod health;
mod history;
mod losses;
mod totals;
mod trend;
mod vitals;

pub use backlog::Backlog;
pub use cause::LossCause;
pub use direction::Direction;
pub use health::Health;
pub(crate) use history::History;
pub(crate) use losses::Ledger;
pub use losses::Losses;
pub use totals::Totals;
pub use trend::Trend;
pub(crate) use vitals::{Signs, Vitals};
