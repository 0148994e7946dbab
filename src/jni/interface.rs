//! All that the jar and the library must agree on. `make generated` writes the Java side from it.

use std::hash::Hasher;
use std::mem::offset_of;

use super::fields::{ENUMS, Field};
use super::{arguments, events, facts, polls, records, registration, settings};
use crate::{Delivery, Event, collections, limits};

/// The type of a field, as far as Java must know it.
#[derive(Debug, Clone, Copy)]
pub enum Form {
    Long,
    Double,
    Flag,
    Text,
    Longs(usize),
    Enum(&'static str),
    Optional(&'static Form),
    Record(&'static str, &'static [Getter]),
}

impl Form {
    pub const fn words(self) -> usize {
        match self {
            Self::Long | Self::Double | Self::Flag | Self::Text | Self::Enum(_) => 1,
            Self::Longs(count) => count,
            Self::Optional(form) => 1 + form.words(),
            Self::Record(_, []) => 0,
            Self::Record(name, [first, rest @ ..]) => {
                first.form.words() + Self::Record(name, rest).words()
            }
        }
    }

    /// The getters of a record, each with its first word.
    pub fn getters(self) -> impl Iterator<Item = (usize, &'static Getter)> {
        let getters = if let Self::Record(_, getters) = self { getters } else { &[] };
        getters.iter().scan(0, |end, getter| {
            Some((std::mem::replace(end, *end + getter.form.words()), getter))
        })
    }
}

#[derive(Debug)]
pub struct Getter {
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub form: Form,
}

#[derive(Debug)]
pub struct Enum {
    pub name: &'static str,
    /// The number, name and doc comment of each value.
    pub rows: &'static [(i64, &'static str, &'static [&'static str])],
}

#[derive(Debug, Clone, Copy)]
pub struct Native {
    pub name: &'static str,
    /// Each one's name and Rust type.
    pub arguments: &'static [(&'static str, &'static str)],
    pub result: &'static str,
}

#[derive(Debug)]
pub struct Interface {
    pub natives: Vec<Native>,
    pub constants: Vec<(String, i64)>,
    pub records: &'static [Form],
    pub enums: &'static [Enum],
}

pub fn interface() -> Interface {
    let natives =
        [registration::NATIVES, settings::NATIVES, events::NATIVES, polls::NATIVES, facts::NATIVES];
    let of_core = [
        ("SLOT_MASK", collections::SLOT_MASK as i64),
        ("MAX_RESPONSE_EVENTS", limits::MAX_RESPONSE_EVENTS.into()),
    ];
    let numbers = [arguments::CONSTANTS, events::CONSTANTS, polls::CONSTANTS, &of_core].concat();
    let mut constants: Vec<_> = numbers.iter().map(|&(name, value)| (name.into(), value)).collect();

    // Java reads or writes these many at a time, by their offsets.
    let event = [
        (offset_of!(Event, id), "id"),
        (offset_of!(Event, size_bytes), "size_bytes"),
        (offset_of!(Event, entries), "entries"),
        (offset_of!(Event, timestamp_ms), "timestamp_ms"),
    ];
    let event = event.map(|(byte, name)| (byte / size_of::<i64>(), name));
    constants.extend(offsets("event", event, size_of::<Event>() / size_of::<i64>()));
    let delivery = Delivery::FORM.getters().map(|(word, getter)| (word, getter.name));
    constants.extend(offsets("delivery", delivery, Delivery::WORDS));
    let report = arguments::REPORT.iter().copied().enumerate();
    constants.extend(offsets("report", report, arguments::REPORT.len()));

    Interface { natives: natives.concat(), constants, records: records::RECORDS, enums: ENUMS }
}

/// The release and a hash of the interface, since builds between two releases share a number.
pub fn version() -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(format!("{:?}", interface()).as_bytes());
    format!("{}+{:08x}", env!("CARGO_PKG_VERSION"), hasher.finish() >> 32)
}

fn offsets(
    record: &str,
    fields: impl IntoIterator<Item = (usize, &'static str)>,
    words: usize,
) -> impl Iterator<Item = (String, i64)> {
    let constant = move |(word, name)| (format!("{record}_{name}").to_uppercase(), word as i64);
    fields.into_iter().chain([(words, "words")]).map(constant)
}
