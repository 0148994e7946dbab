//! The committed C header is what cbindgen makes of `src/ffi` today.

use std::{env, fs};

const GENERATED: &str = include_str!(concat!(env!("OUT_DIR"), "/weir.h"));
const COMMITTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/include/weir.h");

#[test]
fn the_committed_header_is_current() {
    if env::var_os("WEIR_RENEW").is_some() {
        fs::write(COMMITTED, GENERATED).unwrap();
    }
    let committed = fs::read_to_string(COMMITTED).unwrap();
    assert!(committed == GENERATED, "include/weir.h is out of date: run `make header`");
}
