//! Generates the C header into `OUT_DIR`, and names the shared library.

use std::env;
use std::error::Error;
use std::fs;
use std::path::PathBuf;

/// Reads the rows of an enum as the source of its C constants.
macro_rules! numbered {
    (
        $(#[$meta:meta])*
        pub enum $name:ident {
            $($(#[doc = $doc:literal])+ $variant:ident = $number:literal, $text:literal;)+
        }
    ) => {
        |prefix: &str| {
            [$((concat!($("///", $doc, "\n"),+), $text.to_uppercase(), $number)),+].map(
                |(doc, name, number)| format!("{doc}pub const WEIR_{prefix}_{name}: i64 = {number};\n"),
            ).concat()
        }
    };
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let constants = [
        include!("src/poll/reason.rs")("REASON"),
        include!("src/lag/health.rs")("HEALTH"),
        include!("src/lag/direction.rs")("DIRECTION"),
        include!("src/lag/cause.rs")("LOSS"),
        include!("src/ownership/move_cause.rs")("MOVE"),
        include!("src/poll/wait_cause.rs")("WAIT"),
        include!("src/boundary/notice_kind.rs")("NOTICE"),
    ];
    fs::write(out.join("numbered.rs"), constants.concat())?;
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .with_src(out.join("numbered.rs"))
        .generate()?
        .write_to_file(out.join("weir.h"));

    // The ABI only grows, so the name that hosts record never changes. Threads keep buffers that the
    // library's own code frees when they end, so it must stay mapped, which macOS sees to itself.
    // `rustc-cdylib-link-arg` would pass these on to the libraries of Rust hosts.
    if env::var("CARGO_CFG_TARGET_VENDOR")? == "apple" {
        println!("cargo::rustc-link-arg=-Wl,-install_name,@rpath/libweir.1.dylib");
    } else if env::var("CARGO_CFG_TARGET_FAMILY")? == "unix" {
        println!("cargo::rustc-link-arg=-Wl,-soname,libweir.so.1");
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}
