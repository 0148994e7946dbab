//! The integers that stand for names and deliveries.

use crate::collections::Key;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident = $what:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// It is never 0, fits 63 bits, and is refused once stale, by any other group and by any
        /// other process.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(u64);

        impl $name {
            /// The id with this value. Any value is safe: it is checked when used.
            pub const fn from_raw(raw: u64) -> Self {
                Self(raw)
            }

            /// The value, for a host to store or send.
            pub const fn raw(self) -> u64 {
                self.0
            }
        }

        impl Key for $name {
            const WHAT: &'static str = $what;

            fn from_bits(bits: u64) -> Self {
                Self(bits)
            }

            fn bits(self) -> u64 {
                self.0
            }
        }
    )*};
}

ids! {
    /// A topic.
    TopicId = "topic";
    /// One Region of one topic.
    QueueId = "queue";
    /// A consumer.
    ConsumerId = "consumer";
    /// An interned set of topics.
    TopicSetId = "topic set";
    /// A poll that the host is driving.
    PollId = "poll";
    /// One delivery of one event from a built-in queue.
    Token = "delivery";
}
