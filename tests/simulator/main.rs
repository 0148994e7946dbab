//! Drives clusters of groups through seeded faults on a virtual clock, and holds each group to a
//! plain model after every step. `WEIR_SEED=n` replays one run and prints its steps.

mod action;
#[path = "../support/balance.rs"]
mod balance;
mod cluster;
mod keys;
mod model;
mod node;
mod seen;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, panic, thread};

use cluster::Cluster;
use seen::Seen;

const NODES: usize = 3;
const TOPICS: usize = 3;
const REGIONS: usize = 5;
const CONSUMERS: usize = 5;
const NAMES: [&str; CONSUMERS] = ["c0", "c1", "c2", "c3", "c4"];

const QUICK_SEEDS: u64 = 100;
/// Each once showed a difference between the core and the model.
const PAST_FAILURES: [u64; 8] = [
    1_798_680_913_988,
    1_798_713_090_624,
    1_798_713_753_839,
    1_798_725_829_195,
    1_798_726_552_205,
    1_798_727_793_992,
    1_798_734_882_353,
    1_798_749_282_196,
];
const SOAK_STEPS: u64 = 100_000_000;
const PROGRESS_STEPS: u64 = 5_000_000;

fn setting(name: &str) -> Option<u64> {
    let value = env::var(name).ok()?;
    Some(value.trim().parse().unwrap_or_else(|_| panic!("{name} is {value:?}, not a number")))
}

fn simulate(seed: u64, trace: bool) -> Result<Seen, String> {
    replayable(seed, || Cluster::new(seed, trace).run())
}

fn replayable<T>(seed: u64, run: impl FnOnce() -> T + panic::UnwindSafe) -> Result<T, String> {
    panic::catch_unwind(run)
        .map_err(|_| format!("replay with: WEIR_SEED={seed} cargo test --test simulator"))
}

#[test]
fn groups_follow_the_model_and_drain() -> Result<(), String> {
    if let Some(seed) = setting("WEIR_SEED") {
        return simulate(seed, true).map(drop);
    }
    let mut seen = Seen::default();
    for seed in 0..QUICK_SEEDS {
        seen.add(&simulate(seed, false)?);
    }
    seen.assert_complete();
    Ok(())
}

#[test]
fn keys_follow_their_model_and_drain() -> Result<(), String> {
    if let Some(seed) = setting("WEIR_SEED") {
        return replayable(seed, || keys::run(seed, true)).map(drop);
    }
    let mut totals = [0; 3];
    for seed in 0..setting("WEIR_KEY_SEEDS").unwrap_or(QUICK_SEEDS) {
        let seen = replayable(seed, || keys::run(seed, false))?;
        totals.iter_mut().zip(seen).for_each(|(total, more)| *total += more);
    }
    assert!(!totals.contains(&0), "the runs have missed a state: {totals:?}");
    Ok(())
}

#[test]
#[ignore = "takes minutes: make soak"]
fn soak() -> Result<(), String> {
    let clock_ms = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as u64;
    let first_seed = setting("WEIR_FIRST_SEED").unwrap_or(clock_ms);
    let most_steps = setting("WEIR_STEPS").unwrap_or(SOAK_STEPS);
    PAST_FAILURES.into_iter().try_for_each(|seed| simulate(seed, false).map(drop))?;
    let (seed, steps) = (AtomicU64::new(first_seed), AtomicU64::new(0));
    let failed = AtomicBool::new(false);
    let work = || {
        while steps.load(Relaxed) < most_steps && !failed.load(Relaxed) {
            let seed = seed.fetch_add(1, Relaxed);
            let seen =
                replayable(seed, || keys::run(seed, false)).and_then(|_| simulate(seed, false));
            let more = seen.inspect_err(|_| failed.store(true, Relaxed))?.steps;
            let before = steps.fetch_add(more, Relaxed);
            if (before + more) / PROGRESS_STEPS > before / PROGRESS_STEPS {
                println!("{} steps from seed {first_seed} on", before + more);
            }
        }
        Ok::<(), String>(())
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().unwrap())
    })?;
    println!("{} steps, seeds {first_seed}..{}", steps.into_inner(), seed.into_inner());
    Ok(())
}
