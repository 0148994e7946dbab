//! Somebody else's Rust library, which allocates and unwinds.

#[no_mangle]
pub extern "C" fn other_catches_its_panic() -> bool {
    let caught = std::panic::catch_unwind(|| std::panic::panic_any(vec![7_u8; 100]));
    caught.is_err_and(|payload| payload.is::<Vec<u8>>())
}
