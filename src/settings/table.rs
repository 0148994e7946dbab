//! Every setting, once. A row makes a field of [`Config`], its default, its name in each language and
//! its line in the manual (`make snippets`).

use super::kind::{AUTO, Kind, NO_NUMBER, Number};
use super::{Scope, Setting};
use crate::limits::MAX_EVENTS;

macro_rules! settings {
    ($(#[doc = $doc:literal] $field:ident: $type:ty = $default:expr, $name:literal, $scope:ident, $kind:expr;)+) => {
        /// The values of a [`Group`](crate::Group)'s settings. [`configure`](crate::Group::configure)
        /// changes any of them later, and [`Setting::ALL`] gives their names, ranges and defaults.
        ///
        /// ```
        /// let mut config = weir::Config::default();
        /// config.lease_ms = 30_000;
        /// config.max_attempts = Some(5);
        /// assert!(weir::Group::new(config).is_ok());
        /// ```
        #[derive(Debug, Clone, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Config {
            $(#[doc = $doc] pub $field: $type,)+
        }

        impl Default for Config {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl Setting {
            /// Every setting.
            pub const ALL: &[Self] = &[$(Self {
                name: $name,
                field: stringify!($field),
                doc: $doc.trim_ascii(),
                scope: Scope::$scope,
                kind: $kind,
                get: |config| config.$field.to_number(),
                set: |config, number| Number::from_number(number).map(|new| config.$field = new),
            }),+];
        }
    };
}

// The first nine are in the order of `weir_options`, and of the Java library's options.
settings! {
    /// How long a consumer may hold an event of a built-in queue before it is delivered again.
    lease_ms: u64 = 600_000, "lease-ms", Topic, Kind::millis(1);
    /// How long a consumer may go without polling or settling an event before it is evicted.
    consumer_timeout_ms: u64 = 60_000, "consumer-timeout-ms", Group, Kind::millis(1);
    /// How long a queue may have work and make no progress before it is called stalled.
    stall_timeout_ms: u64 = 60_000, "stall-timeout-ms", Topic, Kind::millis(1);
    /// How long a built-in queue waits before it delivers a failed event again. A growing wait doubles with each failure, from 100 ms to 30 s.
    backoff_ms: u64 = Config::GROWING_BACKOFF, "backoff-ms", Topic, Kind::millis(0).or("growing");
    /// How often an event may fail before it is parked or discarded.
    max_attempts: Option<u32> = None, "max-attempts", Topic, Kind::count(1, u32::MAX as u64).or("unlimited");
    /// What becomes of an event after the last of its `max-attempts`.
    exhausted: Exhausted = Exhausted::Park, "exhausted", Topic, Kind::Choice(&["park", "discard"]);
    /// The most unsettled events in one built-in queue.
    queue_capacity: u64 = 1_000_000, "queue-capacity", Topic, Kind::count(1, MAX_EVENTS as u64);
    /// Which Region a poll serves first: the one with most lag, or each in turn. Those that an earlier poll left waiting go before both.
    order: Order = Order::Lag, "order", Group, Kind::Choice(&["lag", "round-robin"]);
    /// Whether each change of a Region's owner gives a notice.
    report_moves: bool = true, "report-moves", Group, Kind::Flag;
    /// How long a host is advised to hold an empty poll whose next event is about to be ready.
    max_wait_ms: u64 = 100, "max-wait-ms", Group, Kind::millis(0);
    /// Whether a topic delivers nothing for now. It keeps its owners, and takes offers and acks.
    paused: bool = false, "paused", Topic, Kind::Flag;
    /// The most events of one Region that consumers may hold at a time. Of those with keys, each consumer may hold as many.
    max_in_flight: Option<u32> = Some(10_000), "max-in-flight", Topic, Kind::count(1, u32::MAX as u64).or("unlimited");
    /// How long a consumer should need to work through one response. Auto is 1 s, or a tenth of the consumer timeout or the shortest lease if that is less.
    response_target_ms: Option<u64> = Some(Config::AUTO_TARGET), "response-target-ms", Group, Kind::millis(1).or_auto_or("off");
    /// How strictly each Region's events keep their order. With `key`, events that have a key keep it for each key, and the others as with `owner`.
    ordering: Ordering = Ordering::Key, "ordering", Topic, Kind::Choice(&["none", "owner", "strict", "key"]);
    /// How long an exclusive topic that had no consumer collects joins before it assigns its Regions.
    start_delay_ms: u64 = 0, "start-delay-ms", Topic, Kind::millis(0);
    /// How long the Regions of a consumer that has gone wait for it to come back under its name.
    rejoin_wait_ms: u64 = 0, "rejoin-wait-ms", Topic, Kind::millis(0);
    /// Whether idle consumers take over backlogged Regions, and peers those of an owner that is stuck.
    follow_load: bool = true, "follow-load", Topic, Kind::Flag;
    /// How often the load is reviewed, where it is followed.
    load_interval_ms: u64 = 1_000, "load-interval-ms", Group, Kind::millis(1);
    /// What a Region's new owner waits for: the old one's commit of all it holds, or only its next poll.
    handover: Handover = Handover::Commit, "handover", Topic, Kind::Choice(&["commit", "poll"]);
    /// How long a Region that moves waits for its old owner's next poll, though all is committed. It never outlasts the lease of what that owner last took.
    handover_grace_ms: u64 = Config::GRACE_OF_THE_LEASE, "handover-grace-ms", Topic, Kind::millis(0).or("lease");
    /// How long a key's next event waits for its Region's owner before an idle consumer may take the key.
    borrow_after_ms: u64 = 200, "borrow-after-ms", Topic, Kind::millis(0);
    /// How often an event with no key may fail before later ones pass it, if they succeed. It is kept, and tried again.
    pass_after: Option<u32> = None, "pass-after", Topic, Kind::count(1, u32::MAX as u64).or("never");
    /// A topic's share of a consumer's responses, in events, beside other topics that have a backlog too.
    weight: u64 = 1, "weight", Topic, Kind::count(1, 1_000);
}

impl Config {
    /// As [`backoff_ms`](Self::backoff_ms): the wait that is written `growing`.
    pub const GROWING_BACKOFF: u64 = NO_NUMBER;
    /// As [`response_target_ms`](Self::response_target_ms): the time that is written `auto`.
    pub const AUTO_TARGET: u64 = AUTO;
    /// As [`handover_grace_ms`](Self::handover_grace_ms): the time that is written `lease`.
    pub const GRACE_OF_THE_LEASE: u64 = NO_NUMBER;

    /// Whether a consumer's poll shows that it is done with its earlier responses.
    pub(crate) fn trusts_poll(&self, is_done_at_poll: bool) -> bool {
        is_done_at_poll || self.handover == Handover::Poll
    }
}

/// What becomes of an event after its last attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exhausted {
    /// It is kept until the host retries or discards it. A host's own queue has nowhere to park,
    /// so there the event goes on being delivered.
    Park,
    /// It is discarded at once, and reported.
    Discard,
}

/// The order in which a poll visits the queues that no earlier poll left waiting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// The greatest lag first, then by name.
    Lag,
    /// The least recently served first, then by name.
    RoundRobin,
}

/// How much order a topic needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ordering {
    /// Nothing waits for order, and a consumer whose own Regions are dry borrows from another's.
    None,
    /// One consumer at a time holds events of an exclusive Region, and gets them in order. Those
    /// that it holds behind a failed one may be settled before it.
    Owner,
    /// As `Owner`, and when an event comes back, so do the later ones of its Region. It holds in a
    /// shared topic too. Weir cannot take back events of a host's queue, so there only one is in
    /// flight at a time.
    Strict,
    /// Events that have a key keep their order for each key, and idle consumers borrow keys. For
    /// other events it is `Owner`. The other three ignore keys.
    Key,
}

/// What a Region's new owner waits for while the old one holds events of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Handover {
    /// Until they are all settled or have come back.
    Commit,
    /// Or until the old owner polls again. That keeps the order if a consumer finishes each
    /// response before it asks for the next, however late it commits.
    Poll,
}

choices! {
    Handover: [Handover::Commit, Handover::Poll];
    Exhausted: [Exhausted::Park, Exhausted::Discard];
    Order: [Order::Lag, Order::RoundRobin];
    Ordering: [Ordering::None, Ordering::Owner, Ordering::Strict, Ordering::Key];
    bool: [false, true];
}
