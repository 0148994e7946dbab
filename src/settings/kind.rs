//! The types of settings, and how people write their values. Inside, each value is one number.

use itertools::Itertools;

/// The number of a word such as "unlimited", in a kind that has one.
pub(super) const NO_NUMBER: u64 = u64::MAX;

/// The number of "auto", in a kind that has it.
pub(super) const AUTO: u64 = u64::MAX - 1;

const FLAG_WORDS: [[&str; 4]; 2] = [["false", "no", "off", "0"], ["true", "yes", "on", "1"]];

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    Amount {
        millis: bool,
        least: u64,
        most: u64,
        no_number: Option<&'static str>,
        auto: bool,
    },
    /// The number is the word's index.
    Choice(&'static [&'static str]),
    Flag,
}

impl Kind {
    pub const fn millis(least: u64) -> Self {
        Self::Amount { millis: true, least, most: u64::MAX, no_number: None, auto: false }
    }

    pub const fn count(least: u64, most: u64) -> Self {
        Self::Amount { millis: false, least, most, no_number: None, auto: false }
    }

    /// Lets this word stand in place of an amount.
    pub const fn or(self, word: &'static str) -> Self {
        let Self::Amount { millis, least, most, .. } = self else { panic!("not an amount") };
        Self::Amount { millis, least, most, no_number: Some(word), auto: false }
    }

    /// As [`or`](Self::or), and "auto" too.
    pub const fn or_auto_or(self, word: &'static str) -> Self {
        let Self::Amount { millis, least, most, .. } = self else { panic!("not an amount") };
        Self::Amount { millis, least, most, no_number: Some(word), auto: true }
    }

    pub fn no_number(self) -> Option<&'static str> {
        if let Self::Amount { no_number, .. } = self { no_number } else { None }
    }

    pub fn allows(self, number: u64) -> bool {
        let Self::Amount { least, most, no_number, .. } = self else { return true };
        (least..=most).contains(&number) || no_number.is_some() && number == NO_NUMBER
    }

    pub fn parse(self, text: &str) -> Option<u64> {
        let word = plain(text);
        match self {
            Self::Amount { no_number: Some(name), .. } if word == name => Some(NO_NUMBER),
            Self::Amount { auto: true, .. } if word == "auto" => Some(AUTO),
            Self::Amount { millis, least, most, .. } => {
                let text = text.trim().to_lowercase();
                let amount = whole_number(&text).or_else(|| duration_ms(&text).filter(|_| millis));
                amount.filter(|amount| (least..=most).contains(amount))
            }
            Self::Choice(words) => words.iter().position(|&one| one == word).map(|at| at as u64),
            Self::Flag => FLAG_WORDS.iter().position(|w| w.contains(&&*word)).map(|at| at as u64),
        }
    }

    /// The number as [`parse`](Self::parse) reads it.
    pub fn show(self, number: u64) -> String {
        match self {
            Self::Amount { no_number: Some(word), .. } if number == NO_NUMBER => word.into(),
            Self::Amount { auto: true, .. } if number == AUTO => "auto".into(),
            Self::Amount { .. } => number.to_string(),
            Self::Choice(words) => words[number as usize].into(),
            Self::Flag => FLAG_WORDS[number as usize][0].into(),
        }
    }

    /// It completes "the value must be".
    pub fn range(self) -> String {
        let range = match self {
            Self::Amount { millis: true, least, .. } => format!("a time of at least {least} ms"),
            Self::Amount { least, most, .. } => format!("a whole number from {least} to {most}"),
            Self::Choice(words) => words.join(" or "),
            Self::Flag => "true or false".into(),
        };
        let auto = matches!(self, Self::Amount { auto: true, .. }).then_some("auto");
        [range.as_str()].into_iter().chain(auto).chain(self.no_number()).join(", or ")
    }
}

/// A name or word as the table spells it.
pub(super) fn plain(text: &str) -> String {
    text.trim().to_lowercase().replace(['_', ' '], "-")
}

/// Digits may be grouped in threes. Any other comma may be a decimal one, and is not guessed at.
fn whole_number(text: &str) -> Option<u64> {
    let grouped = text.split([',', '_']).skip(1).all(|group| group.len() == 3);
    text.replace([',', '_'], "").parse().ok().filter(|_| grouped)
}

fn duration_ms(text: &str) -> Option<u64> {
    let duration = humantime::parse_duration(text).ok()?;
    duration.as_millis().try_into().ok().filter(|_| duration.subsec_nanos() % 1_000_000 == 0)
}

/// The type of a field of [`Config`](crate::Config).
pub(super) trait Number: Sized {
    fn to_number(self) -> u64;

    fn from_number(number: u64) -> Option<Self>;
}

impl Number for u64 {
    fn to_number(self) -> u64 {
        self
    }

    fn from_number(number: u64) -> Option<Self> {
        Some(number)
    }
}

impl<T: Into<u64> + TryFrom<u64>> Number for Option<T> {
    fn to_number(self) -> u64 {
        self.map_or(NO_NUMBER, Into::into)
    }

    fn from_number(number: u64) -> Option<Self> {
        (number != NO_NUMBER).then(|| number.try_into()).transpose().ok()
    }
}

/// Numbers the values of each type, in the order of its kind's words.
macro_rules! choices {
    ($($type:ty: $values:expr;)+) => {$(
        impl Number for $type {
            fn to_number(self) -> u64 {
                self as u64
            }

            fn from_number(number: u64) -> Option<Self> {
                $values.into_iter().find(|&value| value as u64 == number)
            }
        }
    )+};
}
