//! The header's integer types and constants. cbindgen reads only literals, so those that the core
//! defines are held to it at compile time.

use crate::{ErrorCode, LossCause, Verdict, limits};

/// WEIR_OK, or a WEIR_ERROR_* number. Numbers are fixed and never reused.
pub type weir_result = i32;
/// The handle of one consumer group on one node.
pub type weir_group = u64;
/// A topic.
pub type weir_topic_id = u64;
/// An interned set of topics.
pub type weir_topic_set_id = u64;
/// One Region of one topic.
pub type weir_queue_id = u64;
/// A consumer.
pub type weir_consumer_id = u64;
/// A poll that the host is driving.
pub type weir_poll_id = u64;
/// One delivery of one event from a built-in queue.
pub type weir_token = u64;

/// The ABI of this header. A library whose weir_abi_version() is at least this has all of it.
pub const WEIR_ABI_VERSION: u32 = 3;

/// The most bytes in a name, without its NUL.
pub const WEIR_MAX_NAME_BYTES: usize = 1024;
/// Room for any name and its NUL.
pub const WEIR_NAME_CAPACITY: usize = 1032;
/// Room for the message of an error or a notice. One that quotes very long names is cut.
pub const WEIR_MESSAGE_CAPACITY: usize = 2048;
/// The most events in one response, whatever its budget.
pub const WEIR_MAX_RESPONSE_EVENTS: usize = 65536;
/// Every WEIR_LOSS_* number of any release is below this.
pub const WEIR_LOSS_CAUSE_CAPACITY: usize = 16;

/// As `now_ms`: read the library's clock.
pub const WEIR_NOW: i64 = -1;
/// A count, size or time that is unknown or does not apply.
pub const WEIR_NONE: i64 = -1;
/// As `max_attempts`: no limit.
pub const WEIR_UNLIMITED: i64 = -1;

/// The call took effect.
pub const WEIR_OK: weir_result = 0;
/// An argument or setting has a value that makes no sense.
pub const WEIR_ERROR_INVALID_ARGUMENT: weir_result = 1;
/// An id was removed, or is another group's.
pub const WEIR_ERROR_UNKNOWN_ID: weir_result = 2;
/// Nothing has this name.
pub const WEIR_ERROR_NOT_FOUND: weir_result = 3;
/// The name is taken.
pub const WEIR_ERROR_ALREADY_EXISTS: weir_result = 4;
/// One of Weir's limits would be passed, or there is not enough memory for the call.
pub const WEIR_ERROR_LIMIT: weir_result = 5;
/// The offer does not fit the queue's capacity. Offer again after some acks.
pub const WEIR_ERROR_QUEUE_FULL: weir_result = 6;
/// The call is out of order, or does not apply to this kind of queue.
pub const WEIR_ERROR_WRONG_STATE: weir_result = 7;
/// The handle names no open group.
pub const WEIR_ERROR_CLOSED: weir_result = 8;
/// Weir failed inside this group. Close it and open a new one.
pub const WEIR_ERROR_PANICKED: weir_result = 9;

/// Each Region of the topic has one owner.
pub const WEIR_MODE_EXCLUSIVE: i64 = 0;
/// Any subscriber may take from any Region of the topic.
pub const WEIR_MODE_SHARED: i64 = 1;

/// Weir keeps the topic's queues, and the host offers event descriptors.
pub const WEIR_STORAGE_BUILT_IN: i64 = 0;
/// The host keeps the topic's queues, and drives each poll from weir_poll_begin() on.
pub const WEIR_STORAGE_HOST: i64 = 1;

/// After its last attempt an event is kept; in a host's queue it goes on being delivered.
pub const WEIR_EXHAUSTED_PARK: i64 = 0;
/// After its last attempt an event is discarded, and reported.
pub const WEIR_EXHAUSTED_DISCARD: i64 = 1;

/// Queues that no poll left waiting go by greatest lag, then by name.
pub const WEIR_ORDER_LAG: i64 = 0;
/// Queues that no poll left waiting go by least recently served, then by name.
pub const WEIR_ORDER_ROUND_ROBIN: i64 = 1;

/// Add the event to the response.
pub const WEIR_VERDICT_ADMIT: i64 = 0;
/// Put the event back unchanged: it goes out later.
pub const WEIR_VERDICT_DEFER: i64 = 1;
/// Put the event back unchanged: it is over the consumer's hard limit.
pub const WEIR_VERDICT_BLOCKED: i64 = 2;
/// Give the event up: its attempts are used, and the group is set to discard such events.
pub const WEIR_VERDICT_DISCARD: i64 = 3;

// The constants of each `numbered!` enum, such as WEIR_REASON_*.
include!(concat!(env!("OUT_DIR"), "/numbered.rs"));

/// No notice was waiting.
pub const WEIR_NOTICE_NONE: i64 = 0;

const _: () = {
    assert!(WEIR_MAX_RESPONSE_EVENTS == limits::MAX_RESPONSE_EVENTS as usize);
    assert!(WEIR_MAX_NAME_BYTES == limits::MAX_NAME_BYTES);
    assert!(WEIR_ERROR_INVALID_ARGUMENT == ErrorCode::InvalidArgument as weir_result);
    assert!(WEIR_ERROR_UNKNOWN_ID == ErrorCode::UnknownId as weir_result);
    assert!(WEIR_ERROR_NOT_FOUND == ErrorCode::NotFound as weir_result);
    assert!(WEIR_ERROR_ALREADY_EXISTS == ErrorCode::AlreadyExists as weir_result);
    assert!(WEIR_ERROR_LIMIT == ErrorCode::Limit as weir_result);
    assert!(WEIR_ERROR_QUEUE_FULL == ErrorCode::QueueFull as weir_result);
    assert!(WEIR_ERROR_WRONG_STATE == ErrorCode::WrongState as weir_result);
    assert!(WEIR_ERROR_CLOSED == ErrorCode::Closed as weir_result);
    assert!(WEIR_ERROR_PANICKED == ErrorCode::Panicked as weir_result);
    assert!(WEIR_VERDICT_ADMIT == Verdict::Admit as i64);
    assert!(WEIR_VERDICT_DEFER == Verdict::Defer as i64);
    assert!(WEIR_VERDICT_BLOCKED == Verdict::Blocked as i64);
    assert!(WEIR_VERDICT_DISCARD == Verdict::Discard as i64);
    assert!(LossCause::ALL.len() <= WEIR_LOSS_CAUSE_CAPACITY);
};
