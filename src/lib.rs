//! Weir does a subscription broker's thinking: who owns each Region, how far behind each queue is,
//! and which events go into one poll response. The host keeps the payloads, the storage and the
//! network. Start at [`Group`].
//!
//! ```
//! use weir::{Budget, Config, Event, Group, Mode, Request, Storage};
//!
//! let mut group = Group::new(Config::default())?;
//! let topic = group.add_topic("metrics", Mode::Exclusive, Storage::BuiltIn)?;
//! let queue = group.add_queue(topic, "region-1")?;
//! let consumer = group.add_consumer("alice")?;
//! let topics = group.topic_set(&[topic])?;
//!
//! let now_ms = 1_000;
//! group.offer(queue, &[Event::new(1, 600), Event::new(2, 600)], now_ms)?;
//!
//! let request = Request { consumer, topics, budget: Budget::new(1_000) };
//! let response = group.poll(&request, now_ms)?;
//! assert_eq!(response.deliveries.len(), 1); // the second event waits, at no cost
//!
//! let token = response.deliveries[0].token;
//! group.ack(token, now_ms);
//! assert_eq!(group.queue_status(queue, now_ms)?.lag, Some(1));
//! # Ok::<(), weir::Error>(())
//! ```
//!
//! The repository's `docs/internals/architecture.md` is a map of the code.

#[macro_use]
mod numbered;

mod boundary;
mod collections;
mod deadlines;
mod error;
// Public only for the fuzz target.
#[allow(unsafe_code)]
#[doc(hidden)]
pub mod ffi;
mod group;
mod id;
// Public only for the test that generates the Java side.
#[cfg(feature = "jni")]
#[allow(unsafe_code)]
#[doc(hidden)]
pub mod jni;
mod lag;
pub mod limits;
mod memory;
mod name;
mod notice;
mod ownership;
mod poll;
mod queue;
mod registry;
mod settings;
mod status;

pub use error::{Error, ErrorCode, Result};
pub use group::Group;
pub use id::{ConsumerId, PollId, QueueId, Token, TopicId, TopicSetId};
pub use lag::{Backlog, Direction, Health, LossCause, Losses, Totals, Trend};
pub use name::{ConsumerName, QueueName};
pub use notice::Notice;
pub use ownership::{Leader, MoveCause};
pub use poll::{
    Budget, Candidate, Reason, Report, Request, Response, Summary, Verdict, Visit, WaitCause,
};
pub use queue::{Counts, Delivery, Event, Outcome, Parked};
pub use registry::{Mode, Storage};
pub use settings::{Config, Exhausted, Handover, Order, Ordering, Scope, Setting, SettingValue};
pub use status::{Blocked, ConsumerStatus, Counters, Failing, KeyStatus, QueueStatus, Wait};
