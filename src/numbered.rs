//! Enums that cross into C and Java. `make generated` writes their constants from the same rows.

/// Declares an enum from rows of a variant, its number and its name. A number is fixed for good.
/// The order of the rows is the order of the values, so a new one can rank anywhere.
macro_rules! numbered {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[doc = $doc:literal])+ $variant:ident = $number:literal, $text:literal;)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[doc = $doc])+ $variant = $number,)+
        }

        impl $name {
            /// Every value, the least first.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            #[cfg(feature = "jni")]
            pub(crate) const ROWS: &[(i64, &str, &[&str])] = &[$(($number, $text, &[$($doc),+])),+];

            /// The value with this fixed number, if this release has one.
            pub fn from_number(number: i64) -> Option<Self> {
                Self::ALL.iter().copied().find(|&value| value as i64 == number)
            }

            /// Its name in logs and metrics, in lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }

            pub(crate) const fn c_name(self) -> *const std::ffi::c_char {
                match self {
                    $(Self::$variant => concat!($text, "\0").as_ptr().cast(),)+
                }
            }

            const fn rank(self) -> u8 {
                enum Row {
                    $($variant,)+
                }
                match self {
                    $(Self::$variant => Row::$variant as u8,)+
                }
            }
        }

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.rank().cmp(&other.rank())
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }
    };
}
