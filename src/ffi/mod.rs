//! The C ABI. cbindgen makes `include/weir.h` of this module and its doc comments; the rules for
//! pointers, threads and panics stand once, in `cbindgen.toml`, and head the header.
//!
//! Each function first checks all its arguments and outputs, and only then enters the group, so
//! that a refused call changes nothing.

#![allow(non_camel_case_types)]

// The header follows this order; the blank lines keep rustfmt from sorting it.
mod numbers;

mod options;

mod records;

mod results;

mod library;

mod groups;

mod topics;

mod queues;

mod consumers;

mod events;

mod polls;

mod keys;

mod lag;

mod settings;

mod arguments;
mod errors;
mod pointers;

pub use self::{
    consumers::*, events::*, groups::*, keys::*, lag::*, library::*, numbers::*, options::*,
    polls::*, queues::*, records::*, results::*, settings::*, topics::*,
};
