//! Generates the C header into `OUT_DIR`, and names the shared library.

use std::env;
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/ffi");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("src/ffi/mod.rs")
        .generate()?
        .write_to_file(Path::new(&env::var("OUT_DIR")?).join("weir.h"));

    // The ABI only grows, so the SONAME never changes. Threads keep buffers that the library's own
    // code frees when they end, so it must stay mapped. `rustc-cdylib-link-arg` would pass both on
    // to the libraries of Rust hosts.
    if env::var("CARGO_CFG_TARGET_FAMILY")? == "unix"
        && env::var("CARGO_CFG_TARGET_VENDOR")? != "apple"
    {
        println!("cargo::rustc-link-arg=-Wl,-soname,libweir.so.1");
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}
