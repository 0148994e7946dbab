//! Settings by name: what each one is, and its value for a group and for each topic.

#[macro_use]
mod kind;
mod table;
mod values;

pub use table::{Config, Exhausted, Handover, Order, Ordering};
pub use values::SettingValue;
pub(crate) use values::Settings;

use crate::{Error, Result, limits};
use kind::{Kind, NO_NUMBER};

/// What a setting can be given for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Only a whole group.
    Group,
    /// A whole group, and each topic that is to differ.
    Topic,
}

/// One row of the table of settings.
#[derive(Debug)]
pub struct Setting {
    /// Its name in every language, such as `lease-ms`.
    pub name: &'static str,
    /// One sentence on what it does.
    pub doc: &'static str,
    /// What it can be given for.
    pub scope: Scope,
    field: &'static str,
    kind: Kind,
    get: fn(&Config) -> u64,
    /// `None` if the number does not fit the field.
    set: fn(&mut Config, u64) -> Option<()>,
}

impl Setting {
    /// The values that it takes, in words.
    pub fn range(&self) -> String {
        self.kind.range()
    }

    /// Its value in a group that does not set it.
    pub fn default_value(&self) -> String {
        self.value_in(&Config::default())
    }

    /// Sets the field from a typed option of a C or Java host, where -1 is "unlimited".
    pub(crate) fn set_option(&self, config: &mut Config, option: i64) -> Result<()> {
        let word = self.kind.no_number().filter(|_| option == -1).map(|_| NO_NUMBER);
        let number = word.or(option.try_into().ok());
        number.and_then(|number| (self.set)(config, number)).ok_or_else(|| self.refusal(option))
    }

    pub(crate) fn option(&self, config: &Config) -> i64 {
        match (self.get)(config) {
            NO_NUMBER if self.kind.no_number().is_some() => -1,
            number => number.try_into().unwrap_or(i64::MAX),
        }
    }

    /// Its position in the table, whatever the name's case, and with `_` for `-`.
    fn find(name: &str) -> Result<usize> {
        limits::check("bytes in a setting's name", name.len(), limits::MAX_NAME_BYTES)?;
        let wanted = kind::plain(name);
        let names = Self::ALL.iter().map(|setting| setting.name);
        names.clone().position(|known| known == wanted).ok_or_else(|| {
            let likeness = |known: &str| strsim::jaro_winkler(known, &wanted);
            let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or("");
            Error::invalid(format!("there is no setting {name:?}; the nearest is {nearest}"))
        })
    }

    fn parse(&self, value: &str) -> Result<u64> {
        limits::check("bytes in a setting's value", value.len(), limits::MAX_NAME_BYTES)?;
        let Self { name, kind, .. } = self;
        kind.parse(value).ok_or_else(|| {
            Error::invalid(format!("{name} is {value:?}, and it must be {}", kind.range()))
        })
    }

    fn value_in(&self, config: &Config) -> String {
        self.kind.show((self.get)(config))
    }

    fn refusal(&self, number: impl std::fmt::Display) -> Error {
        Error::invalid(format!("{} is {number}, and it must be {}", self.field, self.range()))
    }
}

impl Config {
    fn validate(&self) -> Result<()> {
        let most = limits::MAX_EVENTS as u64;
        limits::check_u64("events in queue_capacity", self.queue_capacity, most)?;
        let mut values = Setting::ALL.iter().map(|setting| (setting, (setting.get)(self)));
        let bad = values.find(|(setting, number)| !setting.kind.allows(*number));
        bad.map_or(Ok(()), |(setting, number)| Err(setting.refusal(number)))
    }
}
