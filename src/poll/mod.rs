//! Which events go into one response: the order of the queues, the budget, and the reasons.

mod budget;
mod cursor;
mod explain;
mod order;
mod protocol;
mod reason;

pub use budget::Budget;
pub(crate) use budget::Room;
pub(crate) use cursor::{Cursor, Seat};
pub(crate) use explain::LastPoll;
pub(crate) use order::Turn;
pub use protocol::{Candidate, Report, Request, Response, Summary, Verdict, Visit};
pub use reason::Reason;
