//! Errors, and the numbers by which C and Java know them.

use std::collections::TryReserveError;

/// The result of a call that can be refused.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument or setting has a value that makes no sense.
    #[error("{0}")]
    InvalidArgument(String),
    /// An id was removed, or was never given out by this group.
    #[error("{what} id {id:#x} is not known to this group: it was removed, or is another group's")]
    UnknownId {
        /// The kind of id.
        what: &'static str,
        /// Its value.
        id: u64,
    },
    /// Nothing has this name.
    #[error("there is no {what} {name:?}")]
    NotFound {
        /// What was looked for.
        what: &'static str,
        /// The name given.
        name: String,
    },
    /// The name is taken.
    #[error("there is already a {what} {name:?}")]
    AlreadyExists {
        /// What was to be added.
        what: &'static str,
        /// The name given.
        name: String,
    },
    /// One of the [`limits`](crate::limits) would be passed.
    #[error("too many {what}: {wanted}, and the limit is {limit}")]
    Limit {
        /// What is limited.
        what: &'static str,
        /// How many the call would have made.
        wanted: u64,
        /// The most allowed.
        limit: u64,
    },
    /// The offer does not fit the queue's capacity. Offer again after some acks.
    #[error("the queue is full: it holds {held} of {capacity} events, and {offered} were offered")]
    QueueFull {
        /// Unsettled events in the queue.
        held: u64,
        /// [`Config::queue_capacity`](crate::Config::queue_capacity).
        capacity: u64,
        /// Events in the refused offer.
        offered: u64,
    },
    /// The call is out of order, or does not apply to this kind of queue.
    #[error("{0}")]
    WrongState(&'static str),
    /// The handle of a C or Java host names no open group.
    #[error("the group is closed, or the handle was never a group's")]
    Closed,
    /// The handle of a C host is from before a fork. Its code is that of a closed group.
    #[error("the group is from before a fork, and only the parent can use it; open a new one")]
    Inherited,
    /// Weir has a bug. The group of a C or Java host refuses further calls; other groups go on.
    #[error("Weir failed inside this group ({0}); close the group and open a new one")]
    Panicked(String),
    /// The call needs more memory than the process can get. Its code is that of a limit.
    #[error(
        "there is not enough memory for this call; settle events or free memory, and try again"
    )]
    OutOfMemory,
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// The number of an [`Error`]. Numbers are fixed and never reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// [`Error::InvalidArgument`]
    InvalidArgument = 1,
    /// [`Error::UnknownId`]
    UnknownId = 2,
    /// [`Error::NotFound`]
    NotFound = 3,
    /// [`Error::AlreadyExists`]
    AlreadyExists = 4,
    /// [`Error::Limit`] and [`Error::OutOfMemory`]
    Limit = 5,
    /// [`Error::QueueFull`]
    QueueFull = 6,
    /// [`Error::WrongState`]
    WrongState = 7,
    /// [`Error::Closed`] and [`Error::Inherited`]
    Closed = 8,
    /// [`Error::Panicked`]
    Panicked = 9,
}

impl Error {
    /// This error's fixed number.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::InvalidArgument(_) => ErrorCode::InvalidArgument,
            Self::UnknownId { .. } => ErrorCode::UnknownId,
            Self::NotFound { .. } => ErrorCode::NotFound,
            Self::AlreadyExists { .. } => ErrorCode::AlreadyExists,
            Self::Limit { .. } | Self::OutOfMemory => ErrorCode::Limit,
            Self::QueueFull { .. } => ErrorCode::QueueFull,
            Self::WrongState(_) => ErrorCode::WrongState,
            Self::Closed | Self::Inherited => ErrorCode::Closed,
            Self::Panicked(_) => ErrorCode::Panicked,
        }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidArgument(message.into())
    }
}
