//! The native methods of `io.weir.Native`.
//!
//! Ids and records cross as `long` and `long[]`, names come in as UTF-8 bytes, and an error becomes
//! an exception. The `jni` crate's wrapper costs more than a whole poll step, so it is entered only
//! to make Java objects and to throw.

/// Exports each function as the static native method of that name, under the panic guard.
macro_rules! natives {
    ($(fn $name:ident($env:pat_param $(, $arg:ident: $type:ty)* $(,)?) -> $result:ty $body:block)*) => {$(
        #[allow(non_snake_case, clippy::too_many_arguments)]
        #[unsafe(export_name = concat!("Java_io_weir_Native_", stringify!($name)))]
        extern "system" fn $name(
            env: $crate::jni::env::Jvm,
            _class: ::jni::sys::jclass,
            $($arg: $type),*
        ) -> $result {
            let $env = env;
            $crate::boundary::guard(|| $body).unwrap_or_else(|failure| env.throw(&failure.into_error()))
        }
    )*};
}

mod env;
mod events;
mod facts;
mod polls;
mod records;
mod registration;
mod settings;
