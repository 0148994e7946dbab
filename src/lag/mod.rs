//! How far behind a queue is, what that means, and what will never come.

mod backlog;
mod cause;
mod direction;
mod failures;
mod gauge;
mod health;
mod history;
mod losses;
mod totals;
mod trend;
mod vitals;

pub use backlog::Backlog;
pub use cause::LossCause;
pub use direction::Direction;
pub(crate) use gauge::Gauge;
pub use health::Health;
pub(crate) use history::History;
pub(crate) use losses::Ledger;
pub use losses::Losses;
pub use totals::Totals;
pub use trend::Trend;
use vitals::Signs;
pub(crate) use vitals::Vitals;
