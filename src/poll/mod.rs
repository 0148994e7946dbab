//! Which events go into one response: who may take, the order of the queues, the budget, and the reasons.

mod access;
mod budget;
mod cursor;
mod explain;
mod foresight;
mod grace;
mod host_queue;
mod keys;
mod order;
mod pace;
mod protocol;
mod ready;
mod reason;
mod rounds;
mod seating;
mod shares;
mod state;
mod wait_cause;
mod wakes;

pub(crate) use access::Access;
pub use budget::Budget;

pub(crate) use cursor::{Cursor, Seat};
pub(crate) use explain::LastPoll;
pub(crate) use grace::{Grace, Graces};
pub(crate) use host_queue::HostQueue;
pub(crate) use order::Turn;
pub(crate) use pace::{Answers, Pace};
pub use protocol::{Candidate, Report, Request, Response, Summary, Verdict, Visit};
pub(crate) use ready::ReadyQueues;
pub use reason::Reason;
pub(crate) use shares::TopicTurn;
pub(crate) use state::{Phase, Poll};
pub use wait_cause::WaitCause;
pub(crate) use wakes::Wakes;
