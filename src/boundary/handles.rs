//! Groups behind integer handles, each under its own lock.
//!
//! A cell is never freed, so finding a group takes no lock that other groups share, and a call that
//! races with a close finds either the group or nothing. A forked child has cells of its own.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use once_cell::race::OnceBox;

use super::fork::PerProcess;
use super::lock::Lock;
use super::{Failure, checked_time, guard, now_ms};
use crate::{Config, Error, Group, Result, limits, memory};

const CELLS_PER_CHUNK: usize = 64;
const INDEX_BITS: u32 = limits::MAX_GROUPS.ilog2();
/// The first handle, less its cell's index. Small integers, ids and pointers are far from it.
const FIRST_HANDLE: u64 = 0x57 << 56;

/// Aligned so that threads on different groups share no cache line.
#[repr(align(128))]
struct Cell {
    tenant: Lock<Tenant>,
    /// The last handle that was used with the library's clock.
    on_library_clock: AtomicU64,
}

impl Cell {
    fn new() -> Self {
        Self { tenant: Lock::new(TABLE.is_forked()), on_library_clock: AtomicU64::new(0) }
    }
}

#[derive(Default)]
struct Tenant {
    /// The newest handle given out for this cell, or 0.
    handle: u64,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Closed,
    Open(Box<Group>),
    Panicked(String),
}

impl Tenant {
    #[cold]
    fn failed(&mut self, failure: Failure) -> Error {
        let error = failure.into_error();
        if let Error::Panicked(message) = &error {
            self.state = State::Panicked(message.clone());
        }
        error
    }

    #[cold]
    fn refusal(&self, handle: u64) -> Error {
        match &self.state {
            State::Panicked(message) if self.handle == handle => Error::Panicked(message.clone()),
            _ => no_group(handle),
        }
    }
}

#[derive(Default)]
struct Vacancies {
    freed: Vec<usize>,
    never_used: usize,
}

struct Table {
    chunks: [OnceBox<[Cell; CELLS_PER_CHUNK]>; limits::MAX_GROUPS / CELLS_PER_CHUNK],
    vacancies: Lock<Vacancies>,
}

impl Table {
    fn new() -> Self {
        Self {
            chunks: std::array::from_fn(|_| OnceBox::new()),
            vacancies: Lock::new(TABLE.is_forked()),
        }
    }
}

static TABLE: PerProcess<Table> = PerProcess::new();
/// Handles rise across forks too, so a child never gives out one that it has inherited.
static NEXT_HANDLE: AtomicU64 = AtomicU64::new(FIRST_HANDLE);
static FIRST_OWN_HANDLE: AtomicU64 = AtomicU64::new(FIRST_HANDLE);

pub(crate) fn open(config: Config) -> Result<u64> {
    memory::check_for_backlog(size_of::<Group>())?;
    let group = Box::new(Group::new(config)?);
    let table = TABLE.get_or_make(Table::new, after_fork)?;
    let index = take_vacancy(table)?;
    let chunk = table.chunks[index / CELLS_PER_CHUNK]
        .get_or_init(|| Box::new(std::array::from_fn(|_| Cell::new())));
    let mut tenant = chunk[index % CELLS_PER_CHUNK].tenant.lock();
    let handle = NEXT_HANDLE.fetch_add(1 << INDEX_BITS, Relaxed) | index as u64;
    *tenant = Tenant { handle, state: State::Open(group) };
    Ok(handle)
}

/// Waits for a call that is under way. Closing twice is fine; a handle that never was one is not.
pub(crate) fn close(handle: u64) -> Result<()> {
    let mut tenant = cell(handle)?.tenant.lock();
    if !(FIRST_OWN_HANDLE.load(Relaxed)..=tenant.handle).contains(&handle) {
        return Err(no_group(handle));
    }
    if tenant.handle == handle && !matches!(tenant.state, State::Closed) {
        let _freed_outside_the_lock = std::mem::take(&mut tenant.state);
        drop(tenant);
        table_of(handle)?.vacancies.lock().freed.push(index_of(handle));
    }
    Ok(())
}

/// Runs the call under the group's lock. After a panic the group's state cannot be trusted, so it
/// is dropped and the group refuses all further calls.
pub(crate) fn with_group<T>(handle: u64, call: impl FnOnce(&mut Group) -> Result<T>) -> Result<T> {
    let mut tenant = cell(handle)?.tenant.lock();
    match &mut *tenant {
        Tenant { handle: current, state: State::Open(group) } if *current == handle => {
            guard(|| call(group)).map_err(|failure| tenant.failed(failure))
        }
        _ => Err(tenant.refusal(handle)),
    }
}

/// The time of a call to this group: the one that is given, or else the library's.
pub(crate) fn time_for(handle: u64, given_ms: Option<u64>) -> Result<u64> {
    let on_library_clock = &cell(handle)?.on_library_clock;
    let Some(given_ms) = given_ms else {
        on_library_clock.store(handle, Relaxed);
        return Ok(now_ms());
    };
    checked_time(given_ms, on_library_clock.load(Relaxed) == handle)
}

/// A real panic under the group's lock, for hosts to test their way out of one.
pub(crate) fn force_panic(handle: u64) -> Result<()> {
    with_group(handle, |_| panic!("the host asked for this failure"))
}

fn take_vacancy(table: &Table) -> Result<usize> {
    let mut vacancies = table.vacancies.lock();
    if let Some(index) = vacancies.freed.pop() {
        return Ok(index);
    }
    limits::check("open groups", vacancies.never_used + 1, limits::MAX_GROUPS)?;
    vacancies.never_used += 1;
    Ok(vacancies.never_used - 1)
}

fn index_of(handle: u64) -> usize {
    handle as usize % limits::MAX_GROUPS
}

fn cell(handle: u64) -> Result<&'static Cell> {
    let index = index_of(handle);
    match table_of(handle)?.chunks[index / CELLS_PER_CHUNK].get() {
        Some(chunk) => Ok(&chunk[index % CELLS_PER_CHUNK]),
        None => Err(no_group(handle)),
    }
}

fn table_of(handle: u64) -> Result<&'static Table> {
    TABLE.get().ok_or_else(|| no_group(handle))
}

#[cold]
fn no_group(handle: u64) -> Error {
    let is_inherited = (FIRST_HANDLE..FIRST_OWN_HANDLE.load(Relaxed)).contains(&handle);
    if is_inherited { Error::Inherited } else { Error::Closed }
}

extern "C" fn after_fork() {
    TABLE.leave_behind();
    FIRST_OWN_HANDLE.store(NEXT_HANDLE.load(Relaxed), Relaxed);
}
