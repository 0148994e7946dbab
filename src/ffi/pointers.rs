//! Every use of a pointer from C.
//!
//! Each unsafe function here asks for what the header's rule on pointers promises: the pointer is
//! null, or good for its length until the entry point returns, and no output overlaps an input.
//! Outputs are written through raw pointers, since C may leave them uninitialized.

use std::ffi::{CStr, c_char};
use std::fmt::Display;
use std::io::Write;
use std::mem::offset_of;
use std::{ptr, slice};

use super::{weir_event, weir_token};
use crate::{Error, Event, Result, Token};

/// Far above any real struct, so that an uninitialized `struct_size` is very likely refused.
const MAX_STRUCT_BYTES: usize = 1 << 16;
const WORD_BYTES: usize = size_of::<u64>();

/// A struct that may grow at its end.
///
/// # Safety
/// It is `repr(C)`, begins with its size as a `u64`, has no padding, and any bits are a value of it.
pub(super) unsafe trait Growing: Copy {}

pub(super) unsafe fn name<'a>(what: &str, text: *const c_char) -> Result<&'a str> {
    check(what, text, 1)?;
    // SAFETY: it is not null, so it is a C string.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map_err(|error| Error::invalid(format!("{what} is not UTF-8: {error}")))
}

pub(super) unsafe fn optional_name<'a>(what: &str, text: *const c_char) -> Result<Option<&'a str>> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { name(what, text) }).transpose()
}

pub(super) unsafe fn array<'a, T>(what: &str, items: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(what, items, count)?;
    // SAFETY: it is aligned and not null, so it holds `count` items.
    Ok(unsafe { slice::from_raw_parts(items, count) })
}

pub(super) unsafe fn record<'a, T>(what: &str, item: *const T) -> Result<&'a T> {
    // SAFETY: a record is an array of one.
    Ok(&unsafe { array(what, item, 1) }?[0])
}

/// Reads a struct of any release. Fields that the host lacks are 0, which is each one's default.
pub(super) unsafe fn growing<T: Growing>(what: &str, from: *const T) -> Result<T> {
    // SAFETY: the struct is as long as it says, and all-zero bits are a `T`.
    let (bytes, mut value) = unsafe {
        (slice::from_raw_parts(from.cast::<u8>(), struct_size(what, from)?), std::mem::zeroed())
    };
    let (known, newer) = bytes.split_at(bytes.len().min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        return Err(Error::invalid(format!(
            "{what} sets a field that this release of Weir does not have"
        )));
    }
    let to: *mut T = &raw mut value;
    // SAFETY: `known` is no longer than a `T`, of which any bits are a value.
    unsafe { ptr::copy_nonoverlapping(known.as_ptr(), to.cast(), known.len()) };
    Ok(value)
}

/// Lends checked events to the core without copying them.
pub(super) fn core_events(events: &[weir_event]) -> &[Event] {
    const {
        assert!(size_of::<Event>() == size_of::<weir_event>());
        assert!(offset_of!(Event, id) == offset_of!(weir_event, id));
        assert!(offset_of!(Event, size_bytes) == offset_of!(weir_event, size_bytes));
        assert!(offset_of!(Event, entries) == offset_of!(weir_event, entries));
        assert!(offset_of!(Event, timestamp_ms) == offset_of!(weir_event, timestamp_ms));
    }
    // SAFETY: both are four 64-bit integers, in the same places.
    unsafe { slice::from_raw_parts(events.as_ptr().cast(), events.len()) }
}

pub(super) fn core_tokens(tokens: &[weir_token]) -> &[Token] {
    // SAFETY: a `Token` is a transparent `u64`, and any value is one.
    unsafe { slice::from_raw_parts(tokens.as_ptr().cast(), tokens.len()) }
}

/// An array that the host has lent for output. An absent one has no room.
pub(super) struct Out<T> {
    items: *mut T,
    capacity: usize,
}

impl<T> Out<T> {
    pub unsafe fn array(what: &str, items: *mut T, capacity: usize) -> Result<Self> {
        if capacity > 0 {
            check(what, items, capacity)?;
        }
        Ok(Self { items, capacity })
    }

    pub unsafe fn one(what: &str, item: *mut T) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::array(what, item, 1) }
    }

    pub unsafe fn optional(what: &str, items: *mut T, capacity: usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::array(what, items, if items.is_null() { 0 } else { capacity }) }
    }

    pub fn set(&self, value: T) {
        self.fill([value]);
    }

    /// Takes every item, stores those that there is room for, and returns how many there were.
    pub fn fill(&self, items: impl IntoIterator<Item = T>) -> usize {
        items.into_iter().fold(0, |index, item| {
            if index < self.capacity {
                // SAFETY: the array was checked, and the index is within it.
                unsafe { self.items.add(index).write(item) };
            }
            index + 1
        })
    }
}

/// The outputs of a list call.
pub(super) struct ListOut<T>(Out<T>, Out<usize>);

impl<T> ListOut<T> {
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Ok(Self(Out::array("the list", items, capacity)?, Out::one("count_out", count)?)) }
    }

    pub fn set(&self, items: impl IntoIterator<Item = T>) {
        self.1.set(self.0.fill(items));
    }
}

/// The outputs of a text call.
pub(super) struct TextOut(Out<c_char>, Out<usize>);

impl TextOut {
    pub unsafe fn new(text: *mut c_char, capacity: usize, length: *mut usize) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe {
            let text = Out::array("text_out", text, capacity)?;
            Ok(Self(text, Out::optional("length_out", length, 1)?))
        }
    }

    pub fn set(&self, text: &str) {
        self.0.fill(terminated(text, self.0.capacity));
        self.1.set(text.len());
    }
}

/// A result struct of any release.
pub(super) struct GrowingOut<T> {
    to: *mut T,
    size: usize,
}

impl<T: Growing> GrowingOut<T> {
    pub unsafe fn new(what: &str, to: *mut T) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(Self { to, size: unsafe { struct_size(what, to) }? })
    }

    /// Writes the fields that both sides know, and leaves `struct_size` as it is.
    pub fn set(&self, value: T) {
        let (from, to) = ((&raw const value).cast::<u8>(), self.to.cast::<u8>());
        let length = self.size.min(size_of::<T>()) - WORD_BYTES;
        // SAFETY: both structs are at least that long, and `value` has no padding.
        unsafe { ptr::copy_nonoverlapping(from.add(WORD_BYTES), to.add(WORD_BYTES), length) };
    }
}

/// The text as a field of a struct, cut to whole characters. It allocates nothing, so that it can
/// say that memory has run out.
pub(super) fn text_array<const N: usize>(text: &(impl Display + ?Sized)) -> [c_char; N] {
    let mut bytes = [0; N];
    // The only error is that the text is too long.
    let _ = write!(&mut bytes[..N - 1], "{text}");
    let whole = str::from_utf8(&bytes).map_or_else(|cut| cut.valid_up_to(), str::len);
    bytes[whole..].fill(0);
    bytes.map(|byte| byte as c_char)
}

/// As many whole characters as leave room for the NUL, and the NUL.
fn terminated(text: &str, capacity: usize) -> impl Iterator<Item = c_char> {
    let end = (0..capacity.min(text.len() + 1)).rfind(|&end| text.is_char_boundary(end));
    text.bytes().take(end.unwrap_or(0)).chain([0]).map(|byte| byte as c_char)
}

unsafe fn struct_size<T: Growing>(what: &str, item: *const T) -> Result<usize> {
    // SAFETY: the struct begins with its size in every release.
    let size = *unsafe { record(what, item.cast::<u64>()) }?;
    match usize::try_from(size) {
        Ok(size @ WORD_BYTES..=MAX_STRUCT_BYTES) if size.is_multiple_of(WORD_BYTES) => Ok(size),
        _ => Err(Error::invalid(format!("struct_size of {what} is {size}; set it to its sizeof"))),
    }
}

fn check<T>(what: &str, items: *const T, count: usize) -> Result<()> {
    let fault = if items.is_null() {
        "is NULL"
    } else if !items.is_aligned() {
        "is not aligned for its type"
    } else if count > isize::MAX as usize / size_of::<T>() {
        "has a length that is negative or larger than memory"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("{what} {fault}")))
}
