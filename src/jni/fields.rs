//! How a value crosses to Java: as words of a `long[]`, with its texts beside them.

use super::interface::{Enum, Form};
use crate::boundary::NoticeKind;
use crate::{Direction, Health, LossCause, MoveCause, Reason, WaitCause};

pub(super) trait Field {
    const FORM: Form;
    const WORDS: usize = Self::FORM.words();

    /// `words` has the length `WORDS`.
    fn write(&self, words: &mut [i64], texts: &mut Vec<String>);
}

/// Declares records, each from rows of a Java getter, its type and its value. A row with no doc
/// comment gives a getter that is not public.
macro_rules! records {
    ($($name:ident($value:pat_param => $type:ty) {
        $($(#[doc = $doc:literal])* $getter:ident: $field:ty = $from:expr,)+
    })+) => {
        pub(super) const RECORDS: &[Form] = &[$(<$type>::FORM),+];

        $(impl Field for $type {
            const FORM: Form = Form::Record(stringify!($name), &[$(Getter {
                name: stringify!($getter),
                doc: &[$($doc),*],
                form: <$field>::FORM,
            }),+]);

            #[inline]
            fn write(&self, mut words: &mut [i64], texts: &mut Vec<String>) {
                let $value = self;
                $(
                    let (own, rest) = words.split_at_mut(<$field>::WORDS);
                    <$field>::write(&$from, own, texts);
                    words = rest;
                )+
                debug_assert!(words.is_empty());
            }
        })+
    };
}

pub(super) use records;

macro_rules! single_words {
    ($($type:ty, $form:expr, $word:expr;)+) => {$(
        impl Field for $type {
            const FORM: Form = $form;

            #[inline]
            fn write(&self, words: &mut [i64], _: &mut Vec<String>) {
                words[0] = $word(*self);
            }
        }
    )+};
}

single_words! {
    i64, Form::Long, i64::from;
    // Java has no unsigned long, so a count saturates earlier there.
    u64, Form::Long, |count: u64| count.try_into().unwrap_or(i64::MAX);
    f64, Form::Double, |number: f64| number.to_bits() as i64;
    bool, Form::Flag, i64::from;
}

macro_rules! enums {
    ($($type:ty: $name:literal,)+) => {
        pub(super) const ENUMS: &[Enum] = &[$(Enum { name: $name, rows: <$type>::ROWS }),+];

        single_words! { $($type, Form::Enum($name), |value| value as i64;)+ }
    };
}

enums! {
    Direction: "Direction",
    Health: "Health",
    LossCause: "LossCause",
    MoveCause: "MoveCause",
    NoticeKind: "Notice.Kind",
    Reason: "Reason",
    WaitCause: "WaitCause",
}

/// Its word is its place among the texts.
impl Field for &str {
    const FORM: Form = Form::Text;

    fn write(&self, words: &mut [i64], texts: &mut Vec<String>) {
        words[0] = texts.len() as i64;
        texts.push((*self).into());
    }
}

/// A word that says whether it is present, and then its own.
impl<T: Field> Field for Option<T> {
    const FORM: Form = Form::Optional(&T::FORM);

    fn write(&self, words: &mut [i64], texts: &mut Vec<String>) {
        words[0] = self.is_some().into();
        if let Some(value) = self {
            value.write(&mut words[1..], texts);
        }
    }
}

impl<const N: usize> Field for [u64; N] {
    const FORM: Form = Form::Longs(N);

    fn write(&self, words: &mut [i64], texts: &mut Vec<String>) {
        self.iter().zip(words.chunks_mut(1)).for_each(|(count, word)| count.write(word, texts));
    }
}
