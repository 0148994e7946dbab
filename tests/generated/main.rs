//! The committed C header, and the generated parts of the Java library, are what the Rust source
//! gives today. `make generated` renews them.

#[cfg(feature = "jni")]
mod java;

use std::path::Path;
use std::{env, fs};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn assert_current(path: &Path, current: &str) {
    if fs::read_to_string(path).unwrap() != current {
        let renew = env::var_os("WEIR_RENEW").is_some();
        assert!(renew, "{path:?} is out of date: run `make generated`");
        fs::write(path, current).unwrap();
    }
}

#[test]
fn the_header_is_current() {
    let header = include_str!(concat!(env!("OUT_DIR"), "/weir.h"));
    assert_current(&root().join("include/weir.h"), header);
}
