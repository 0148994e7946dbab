//! Names from the host. They are always printed quoted and escaped, so that they stay text.

use std::fmt;
use std::hash::Hasher;
use std::sync::Arc;

use crate::{ConsumerId, Error, QueueId, Result, limits};

pub(crate) type Name = Arc<str>;

pub(crate) fn check(what: &str, name: &str) -> Result<()> {
    if name.is_empty() {
        return Err(Error::invalid(format!("the {what} name is empty")));
    }
    limits::check("bytes in a name", name.len(), limits::MAX_NAME_BYTES)?;
    // A C host could not read such a name back.
    if name.contains('\0') {
        return Err(Error::invalid(format!("the {what} name {name:?} holds a NUL")));
    }
    Ok(())
}

/// Puts names in one order on every machine, much faster than comparing their text does.
pub(crate) fn sort_key(name: &str) -> (u64, &str) {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(name.as_bytes());
    (hasher.finish(), name)
}

/// A queue and its names, which stay readable after the queue is removed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueueName {
    /// The queue.
    pub id: QueueId,
    /// Its topic's name.
    pub topic: Arc<str>,
    /// Its Region's name.
    pub region: Arc<str>,
}

impl fmt::Display for QueueName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Region {:?} of topic {:?}", self.region, self.topic)
    }
}

/// A consumer and its name, which stays readable after the consumer has left.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConsumerName {
    /// The consumer.
    pub id: ConsumerId,
    /// Its name.
    pub name: Arc<str>,
}

impl fmt::Display for ConsumerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "consumer {:?}", self.name)
    }
}
