//! The cases of rule L5.

use weir::{Backlog, Direction, Health, QueueId, Report, Storage, Trend};

use crate::broker::Broker;

/// Reports a lag each second, with commits all along.
fn run(broker: &mut Broker, queue: QueueId, lags: impl IntoIterator<Item = u64>) -> Option<Trend> {
    for ready in lags {
        broker.now_ms += 1_000;
        broker.group.committed(queue, 0).unwrap();
        let report =
            Report { backlog: Backlog { ready, ..Backlog::default() }, ..Report::default() };
        broker.group.report(queue, &report, broker.now_ms).unwrap();
    }
    broker.group.queue_status(queue, broker.now_ms).unwrap().trend
}

#[test]
fn a_lag_that_grows_by_270_a_second_is_falling_behind() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    assert_eq!(run(&mut broker, queue, (0..10).map(|second| 270 * second)), None);
    let trend = run(&mut broker, queue, (10..300).map(|second| 270 * second)).unwrap();
    assert_eq!(
        (trend.direction, trend.per_second(), trend.catch_up_ms),
        (Direction::FallingBehind, 270.0, None)
    );
    assert!((60_000..=76_000).contains(&trend.over_ms), "{trend:?}");
    let totals = broker.group.totals(broker.now_ms);
    assert_eq!((totals.trend, totals.health), (Some(trend), Health::CatchingUp));
}

#[test]
fn a_lag_that_shrinks_has_a_time_to_catch_up() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::BuiltIn);
    for second in 0..=120 {
        broker.advance(1_000);
        broker.group.set_unoffered(queue, Some(20_000 - 100 * second), broker.now_ms).unwrap();
    }
    let trend = broker.status(queue).trend.unwrap();
    assert_eq!(
        (trend.direction, trend.per_second(), trend.catch_up_ms),
        (Direction::CatchingUp, -100.0, Some(80_000))
    );
    broker.group.seek(queue).unwrap();
    assert_eq!(broker.status(queue).trend, None);
}

#[test]
fn the_sawtooth_of_commits_neither_hides_growth_nor_looks_like_it() {
    for growth in [0, 270] {
        let mut broker = Broker::new();
        let [queue] = broker.exclusive(Storage::Host);
        for second in 0..600 {
            let trend = run(&mut broker, queue, [growth * second + 800 * (second % 4)]);
            if second > 80 {
                assert_eq!(
                    trend.unwrap().direction == Direction::FallingBehind,
                    growth > 0,
                    "{second}"
                );
            }
        }
    }
}

#[test]
fn one_burst_is_not_falling_behind() {
    let mut broker = Broker::new();
    let [queue] = broker.exclusive(Storage::Host);
    run(&mut broker, queue, [0; 100]);
    for second in 0..200 {
        let trend = run(&mut broker, queue, [50_000 - second]).unwrap();
        assert_ne!(trend.direction, Direction::FallingBehind, "{second}");
    }
}

#[test]
fn a_total_has_no_trend_while_a_part_is_unknown() {
    let mut broker = Broker::new();
    let [known, late] = broker.exclusive(Storage::Host);
    assert!(run(&mut broker, known, 0..100).is_some());
    assert_eq!(broker.group.totals(broker.now_ms).trend, None);
    run(&mut broker, late, [5_000; 40]);
    let trend = broker.group.totals(broker.now_ms).trend.unwrap();
    assert_eq!((trend.direction, trend.change), (Direction::Steady, 0));
}
