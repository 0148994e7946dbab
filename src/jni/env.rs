//! Everything that touches the JVM: its arrays, strings and exceptions.

use std::cell::Cell;
use std::marker::PhantomData;

use jni::objects::{JByteArray, JByteBuffer, JLongArray, JObject, JObjectArray};
use jni::strings::JNIString;
use jni::sys::{JNIEnv, jbyteArray, jlongArray, jobject, jobjectArray, jsize, jstring};
use jni::{Env, EnvUnowned, Outcome};

use super::fields::Field;
use crate::{Error, ErrorCode, Event, Result, Token};

/// A thread keeps a buffer that held up to this many items from one call to the next.
const KEPT_ITEMS: usize = 1 << 14;

thread_local! {
    pub(super) static WORDS: Cell<Vec<i64>> = const { Cell::new(Vec::new()) };
}

// Only the JVM makes values of these types, as arguments of a native method. So each is valid on
// this thread for the length of that call, and is null or of the Java type named.

/// The calling thread's environment.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Jvm(*mut JNIEnv);

/// A `long[]`.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(super) struct Longs(jlongArray);

/// A `byte[]`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Bytes(jbyteArray);

impl Bytes {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }
}

/// An `Object[]` of the words of some records, and then their texts.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(super) struct Records(jobjectArray);

/// A `String`.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(super) struct Text(jstring);

/// A direct `ByteBuffer`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Buffer(jobject);

/// The address of an `io.weir.SharedWords` of this thread. Its first word counts those that follow.
#[repr(transparent)]
pub(super) struct SharedWords<'call>(*mut i64, PhantomData<&'call mut [i64]>);

impl<'call> SharedWords<'call> {
    #[inline]
    pub fn words(self) -> &'call mut [i64] {
        // SAFETY: Java passes only an address from `Jvm::address`, of an aligned buffer of that
        // length which no other thread has, and which this thread keeps alive over the call.
        unsafe { std::slice::from_raw_parts_mut(self.0.add(1), self.0.read() as usize) }
    }
}

/// A record that the JVM may fill directly.
///
/// # Safety
/// The type is nothing but 64-bit integers, in the order in which Java writes them.
pub(super) unsafe trait Words: Copy {
    const ZERO: Self;
}

// SAFETY: it is one integer.
unsafe impl Words for i64 {
    const ZERO: Self = 0;
}

// SAFETY: it is one integer.
unsafe impl Words for u64 {
    const ZERO: Self = 0;
}

// SAFETY: it is `repr(transparent)` over one integer.
unsafe impl Words for Token {
    const ZERO: Self = Token::from_raw(0);
}

// SAFETY: it is `repr(C)`, with four integers.
unsafe impl Words for Event {
    const ZERO: Self = Event { id: 0, size_bytes: 0, entries: 0, timestamp_ms: 0 };
}

impl Jvm {
    /// Makes `records` the array's first `len`. Past its end, the JVM throws on return.
    #[inline]
    pub fn read<T: Words>(self, array: Longs, len: usize, records: &mut Vec<T>) -> Result<()> {
        let count = checked_len(array, len * (size_of::<T>() / size_of::<i64>()))?;
        records.try_reserve(len.saturating_sub(records.len()))?;
        records.resize(len, T::ZERO);
        let start = records.as_mut_ptr().cast();
        // SAFETY: the environment and the array are valid, `records` is `count` words long, and
        // any words make a `T`.
        unsafe { ((**self.0).v1_1.GetLongArrayRegion)(self.0, array.0, 0, count, start) };
        Ok(())
    }

    /// Copies `words` to the array's start. Past its end, the JVM throws on return.
    #[inline]
    pub fn write(self, array: Longs, words: &[i64]) -> Result<()> {
        let count = checked_len(array, words.len())?;
        // SAFETY: the environment and the array are valid, and `words` holds `count` items.
        unsafe { ((**self.0).v1_1.SetLongArrayRegion)(self.0, array.0, 0, count, words.as_ptr()) };
        Ok(())
    }

    pub fn read_all(self, array: Longs) -> Result<Vec<i64>> {
        // SAFETY: the reference is a valid `long[]` or null, which the wrapper refuses.
        let len = self.wrapped(|env| unsafe { JLongArray::from_raw(env, array.0) }.len(env))?;
        let mut words = Vec::new();
        self.read(array, len, &mut words)?;
        Ok(words)
    }

    pub fn new_longs(self, words: &[i64]) -> Result<Longs> {
        let array = Longs(self.wrapped(|env| Ok(JLongArray::new(env, words.len())?.into_raw()))?);
        self.write(array, words)?;
        Ok(array)
    }

    /// For records that have no text.
    pub fn new_words<T: Field>(self, records: &[T]) -> Result<Longs> {
        self.encode(records, &mut Vec::new())
    }

    pub fn new_records<T: Field>(self, records: &[T]) -> Result<Records> {
        let mut texts = Vec::new();
        let words = self.encode(records, &mut texts)?;
        self.wrapped(|env| {
            // SAFETY: the reference was made just now.
            let words = unsafe { JObject::from_raw(env, words.0) };
            let array = JObjectArray::<JObject>::new(env, 1 + texts.len(), words)?;
            for (index, text) in texts.iter().enumerate() {
                let text = env.new_string(text)?;
                array.set_element(env, 1 + index, &text)?;
                env.delete_local_ref(text);
            }
            Ok(Records(array.into_raw()))
        })
    }

    /// The words of the records, one after another.
    fn encode<T: Field>(self, records: &[T], texts: &mut Vec<String>) -> Result<Longs> {
        with_buffer(&WORDS, |words| {
            words.clear();
            words.try_reserve(records.len() * T::WORDS)?;
            words.resize(records.len() * T::WORDS, 0);
            for (record, own) in records.iter().zip(words.chunks_exact_mut(T::WORDS)) {
                record.write(own, texts);
            }
            self.new_longs(words)
        })
    }

    pub fn address(self, buffer: Buffer) -> Result<usize> {
        let address = self.wrapped(|env| {
            // SAFETY: the reference is a valid `ByteBuffer` or null, which the wrapper refuses.
            env.get_direct_buffer_address(&unsafe { JByteBuffer::from_raw(env, buffer.0) })
        })?;
        if !address.cast::<i64>().is_aligned() {
            return Err(Error::invalid("a direct buffer is not aligned"));
        }
        Ok(address.expose_provenance())
    }

    pub fn read_text(self, utf8: Bytes) -> Result<String> {
        // SAFETY: the reference is a valid `byte[]` or null, which the wrapper refuses.
        let bytes = self
            .wrapped(|env| env.convert_byte_array(unsafe { JByteArray::from_raw(env, utf8.0) }))?;
        String::from_utf8(bytes).map_err(|error| Error::invalid(format!("a name: {error}")))
    }

    pub fn new_text(self, text: &str) -> Result<Text> {
        self.wrapped(|env| Ok(Text(env.new_string(text)?.into_raw())))
    }

    /// Throws the error's exception. Java never sees the value returned.
    #[cold]
    pub fn throw<T: Default>(self, error: &Error) -> T {
        let class = JNIString::from(format!("io/weir/{}Exception", exception_name(error.code())));
        // This reports an error even when it succeeds. If it fails, another exception is pending.
        let _ = self.wrapped(|env| env.throw_new(&*class, JNIString::from(error.to_string())));
        T::default()
    }

    fn wrapped<T>(self, call: impl FnOnce(&mut Env) -> jni::errors::Result<T>) -> Result<T> {
        // SAFETY: the pointer is the one that the JVM passed to the running native method.
        match unsafe { EnvUnowned::from_raw(self.0) }.with_env(call).into_outcome() {
            Outcome::Ok(value) => Ok(value),
            Outcome::Err(error) => Err(Error::invalid(format!("a call into the JVM: {error}"))),
            Outcome::Panic(_) => Err(Error::Panicked("in a call into the JVM".into())),
        }
    }
}

/// Lends the thread's buffer, as its last call left it, so that a steady poll allocates nothing.
#[inline]
pub(super) fn with_buffer<T, R>(
    buffer: &'static std::thread::LocalKey<Cell<Vec<T>>>,
    call: impl FnOnce(&mut Vec<T>) -> R,
) -> R {
    buffer.with(|buffer| {
        let mut items = buffer.take();
        let result = call(&mut items);
        if items.len() <= KEPT_ITEMS {
            buffer.set(items);
        }
        result
    })
}

#[inline]
fn checked_len(array: Longs, len: usize) -> Result<jsize> {
    match jsize::try_from(len) {
        Ok(len) if !array.0.is_null() => Ok(len),
        _ => Err(Error::invalid("an array is null or too long")),
    }
}

fn exception_name(code: ErrorCode) -> &'static str {
    match code {
        ErrorCode::InvalidArgument => "InvalidArgument",
        ErrorCode::UnknownId => "UnknownId",
        ErrorCode::NotFound => "NotFound",
        ErrorCode::AlreadyExists => "AlreadyExists",
        ErrorCode::Limit => "LimitExceeded",
        ErrorCode::QueueFull => "QueueFull",
        ErrorCode::WrongState => "WrongState",
        ErrorCode::Closed => "Closed",
        ErrorCode::Panicked => "GroupFailed",
    }
}
