//! The native methods of `io.weir.Native`.
//!
//! Ids and records cross as `long` and `long[]`, names come in as UTF-8 bytes, and an error becomes
//! an exception. The `jni` crate's wrapper costs more than a whole poll step, so it is entered only
//! to make Java objects and to throw.

/// Exports each function as the static native method of that name, under the panic guard.
/// `make generated` declares it in Java.
macro_rules! natives {
    ($(fn $name:ident($env:pat_param $(, $arg:ident: $type:ty)* $(,)?) -> $result:ty $body:block)*) => {
        pub(super) const NATIVES: &[$crate::jni::interface::Native] = &[$(
            $crate::jni::interface::Native {
                name: stringify!($name),
                arguments: &[$((stringify!($arg), stringify!($type))),*],
                result: stringify!($result),
            }
        ),*];

        $(#[allow(non_snake_case, clippy::too_many_arguments)]
        #[unsafe(export_name = concat!("Java_io_weir_Native_", stringify!($name)))]
        extern "system" fn $name(
            env: $crate::jni::env::Jvm,
            _class: ::jni::sys::jclass,
            $($arg: $type),*
        ) -> $result {
            let $env = env;
            $crate::boundary::guard(|| $body).unwrap_or_else(|failure| env.throw(&failure.into_error()))
        })*
    };
}

/// Declares numbers that `io.weir.Native` has too.
macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $value:expr;)+) => {
        $($(#[$doc])* pub(super) const $name: $type = $value;)+

        pub(super) const CONSTANTS: &[(&str, i64)] = &[$((stringify!($name), $name as i64)),+];
    };
}

mod arguments;
mod env;
mod events;
mod facts;
mod fields;
pub mod interface;
mod polls;
mod records;
mod registration;
mod settings;
