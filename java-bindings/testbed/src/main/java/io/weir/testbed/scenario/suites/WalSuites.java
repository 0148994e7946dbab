package io.weir.testbed.scenario.suites;

import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Need;
import io.weir.testbed.scenario.repairs.StoppedWhileStarting;
import io.weir.testbed.scenario.wal.AcrossFiles;
import io.weir.testbed.scenario.wal.KeepingUp;
import io.weir.testbed.scenario.wal.LateRows;
import io.weir.testbed.scenario.wal.RefusedInPart;
import io.weir.testbed.scenario.wal.RefusedInPart.Reading;
import io.weir.testbed.scenario.wal.RefusedInPart.Start;
import io.weir.testbed.scenario.wal.ReplicaAfterHalfWrite;
import io.weir.testbed.scenario.wal.ReplicaAfterMigrations;
import io.weir.testbed.scenario.wal.ReplicaAfterStop;
import io.weir.testbed.scenario.wal.SeekBesideWrites;
import io.weir.testbed.scenario.wal.SeekThenStop;
import io.weir.testbed.scenario.wal.SlowClock;
import io.weir.testbed.scenario.wal.Trickle;
import io.weir.testbed.scenario.wal.UnreplicatedRows;
import io.weir.testbed.scenario.wal.WholeReplicas;

/** The scenarios of reading the WAL while it is written. */
public final class WalSuites {
  private WalSuites() {}

  public static void list(Listing listing) {
    Suite suite = Suite.WAL;
    listing.add(suite, "c-keeping-up", new KeepingUp());
    listing.add(suite, "c-trickle-close", new Trickle(Trickle.Ending.CLOSES));
    listing.add(suite, "c-trickle-nack", new Trickle(Trickle.Ending.NACKS));
    listing.add(suite, "c-trickle-death", new Trickle(Trickle.Ending.DIES));
    listing.add(suite, "c-trickle-lease", new Trickle(Trickle.Ending.IDLES));
    listing.add(suite, "c-late-rows", new LateRows());
    listing.add(
        suite,
        "c-refused-in-part",
        new RefusedInPart(Mode.CONSENSUS, Start.BEFORE, Reading.REPLAYED));
    listing.add(
        suite,
        "c-refused-restart",
        new RefusedInPart(Mode.CONSENSUS, Start.BEFORE, Reading.RESTARTED));
    listing.add(
        suite, "c-refused-live", new RefusedInPart(Mode.CONSENSUS, Start.BEFORE, Reading.LIVE));
    listing.add(
        suite, "c-refused-first", new RefusedInPart(Mode.CONSENSUS, Start.BETWEEN, Reading.LIVE));
    listing.add(
        suite,
        "c-refused-first-restart",
        new RefusedInPart(Mode.CONSENSUS, Start.BETWEEN, Reading.RESTARTED));
    listing.add(
        suite,
        "c-refused-first-gap",
        new RefusedInPart(Mode.CONSENSUS, Start.BETWEEN, Reading.WITHOUT_WAL));
    listing.add(
        suite,
        "c-refused-history-gap",
        new RefusedInPart(Mode.CONSENSUS, Start.BETWEEN_WITH_HISTORY, Reading.WITHOUT_WAL));
    listing.add(
        suite,
        "refused-restart",
        new RefusedInPart(Mode.LIVE, Start.BEFORE, Reading.RESTARTED_ALONE),
        Need.RELEASE_2012);
    listing.add(suite, "c-seek-beside-writes", new SeekBesideWrites());
    listing.add(suite, "c-seek-restart", new SeekThenStop(1));
    listing.add(suite, "c-across-files", new AcrossFiles(false));
    listing.add(suite, "c-across-files-crash", new AcrossFiles(true));
    listing.add(suite, "c-replicas", new WholeReplicas(true));

    suite = Suite.LOSSES_LONG;
    listing.add(suite, "c-stopped-while-starting", new StoppedWhileStarting());
    listing.add(suite, "c-slow-clock", new SlowClock());
    listing.add(suite, "c-seek-failover", new SeekThenStop(2));
    listing.add(suite, "c-replicas-away", new WholeReplicas(false));
    listing.add(
        suite,
        "c-refused-gap",
        new RefusedInPart(Mode.CONSENSUS, Start.BEFORE, Reading.WITHOUT_WAL));
    listing.add(
        suite,
        "c-refused-history",
        new RefusedInPart(Mode.CONSENSUS, Start.BETWEEN_WITH_HISTORY, Reading.LIVE));
    listing.add(
        suite,
        "c-refused-history-restart",
        new RefusedInPart(Mode.CONSENSUS, Start.BETWEEN_WITH_HISTORY, Reading.RESTARTED));
    listing.add(
        suite,
        "refused-history",
        new RefusedInPart(Mode.LIVE, Start.BETWEEN, Reading.RESTARTED_ALONE),
        Need.RELEASE_2012);
    listing.add(suite, "c-half-write", new ReplicaAfterHalfWrite());
    listing.add(suite, "c-stopping-follower", new ReplicaAfterStop());
    listing.add(suite, "c-two-migrations", new ReplicaAfterMigrations());
    listing.add(suite, "c-unreplicated", new UnreplicatedRows(Mode.CONSENSUS));
    listing.add(suite, "unreplicated", new UnreplicatedRows(Mode.LIVE), Need.RELEASE_2012);
  }
}
