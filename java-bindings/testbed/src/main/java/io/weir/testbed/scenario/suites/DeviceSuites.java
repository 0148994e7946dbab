package io.weir.testbed.scenario.suites;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Listing;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.Workers.Habit;
import io.weir.testbed.scenario.devices.BadRow;
import io.weir.testbed.scenario.devices.DeathInResponse;
import io.weir.testbed.scenario.devices.FlakyListener;
import io.weir.testbed.scenario.devices.KeptUp;
import io.weir.testbed.scenario.devices.LargeEvent;
import io.weir.testbed.scenario.devices.OtherOrderings;
import io.weir.testbed.scenario.devices.ParkedDevice;
import io.weir.testbed.scenario.devices.SharedSeek;
import io.weir.testbed.scenario.devices.SharedWatermarks;
import io.weir.testbed.scenario.devices.Sharing;
import io.weir.testbed.scenario.devices.Sharing.Writes;
import io.weir.testbed.scenario.devices.TableCells;
import io.weir.testbed.scenario.flow.RollingRestart;
import io.weir.testbed.scenario.operate.FailingListener;
import io.weir.testbed.scenario.speed.Latency;
import io.weir.testbed.scenario.speed.SustainedWrites;
import java.time.Duration;

/** The scenarios in which consumers share the devices of a Region. */
public final class DeviceSuites {
  private static final Setup ONE_REGION = Setup.PLAIN.withTiming();
  private static final Setup DEFAULTS = Setups.DEFAULTS.withTiming();

  private DeviceSuites() {}

  public static void list(Listing listing) {
    listChecks(listing);
    listComparison(listing);
  }

  private static void listChecks(Listing listing) {
    Suite suite = Suite.DEVICES;
    Setup plain = Setup.PLAIN;
    listing.add(suite, "c-dev-share", new Sharing("4 consumers, 8,000 rows", plain, 8_000));
    listing.add(
        suite,
        "c-dev-collect",
        new Sharing("4 consumers collect, work, and commit; insertRecords", plain, 12_000)
            .habit(Habit.COLLECT)
            .by(Style.RECORDS));
    listing.add(
        suite,
        "c-dev-tables",
        new Sharing("4 consumers, a table of 300 devices", plain, 9_000)
            .by(Style.TABLE_TABLET)
            .devices(300, 100, 1));
    listing.add(
        suite,
        "c-dev-history",
        new Sharing("4 consumers share a backfill", plain, 8_000).writes(Writes.HISTORY));
    listing.add(suite, "c-dev-cells", new TableCells());
    listing.add(suite, "c-dev-large", new LargeEvent(plain, new Load.Shape(1, 40, 100_000)));
    listing.add(suite, "c-dev-flaky", new FlakyListener(plain, 6));
    listing.add(suite, "c-dev-bad-row", new BadRow(plain, 10));
    listing.add(suite, "c-dev-parked", new ParkedDevice());
    listing.add(suite, "c-dev-death", new DeathInResponse());
    listing.add(suite, "c-dev-seek", new SharedSeek());
    listing.add(suite, "c-dev-watermarks", new SharedWatermarks());
    listing.add(suite, "c-dev-owner", new OtherOrderings("owner"));
    listing.add(suite, "c-dev-unordered", new OtherOrderings("none"));
  }

  private static void listComparison(Listing listing) {
    Suite suite = Suite.COMPARISON;
    listing.add(suite, "c-four", backlog("4 consumers, 20,000 rows"));
    listing.add(suite, "c-one-slow", backlog("The same, and one is 5 times slower").oneSlower(5));
    listing.add(
        suite,
        "c-collect",
        backlog("4 consumers collect 3 responses, work, and commit").habit(Habit.COLLECT));
    listing.add(
        suite,
        "c-steady",
        backlog("4 consumers, 3,000 rows a second by insertRecords")
            .by(Style.RECORDS)
            .devices(100, 100, 1)
            .writes(Writes.STEADY));
    listing.add(
        suite, "c-two-devices", backlog("4 consumers, 20,000 rows of 2 devices").devices(2, 2, 10));
    for (int nodes : new int[] {1, 3}) {
      // With one replica, which is IoTDB's default.
      Setup setup =
          DEFAULTS
              .withDataNodes(nodes)
              .with(Setups.REPLICAS, 1)
              .with("schema_replication_factor", 1);
      String where = nodes == 1 ? "one node" : "three nodes";
      listing.add(suite, "c-six-" + nodes, six("a default database, " + where, setup));
      listing.add(
          suite,
          "c-six-tables-" + nodes,
          six("a table of 3,000 devices, " + where, setup)
              .by(Style.TABLE_TABLET)
              .devices(3_000, 100, 1));
      if (nodes == 1) {
        listing.add(suite, "c-sustained", new SustainedWrites(setup));
      }
    }
    listing.add(suite, "c-rolling", new RollingRestart(ONE_REGION, 1, false));
    listing.add(suite, "c-flaky", new FlakyListener(ONE_REGION, 20));
    listing.add(suite, "c-large-event", new LargeEvent(ONE_REGION, new Load.Shape(100, 10, 4000)));
    listing.add(suite, "c-bad-row", new BadRow(ONE_REGION, 1000));
    listing.add(suite, "bad-row", new FailingListener(ONE_REGION, 0));
    listing.add(
        suite,
        "c-drain",
        new Sharing("One consumer that takes no time drains 300,000 rows", ONE_REGION, 300_000)
            .consumers(1)
            .rowTime(Duration.ZERO));
    listing.add(suite, "c-latency", new Latency(Mode.CONSENSUS, 1, 300, 200, true));
    listing.add(suite, "c-forty", new KeptUp());
  }

  private static Sharing backlog(String work) {
    return new Sharing(work, ONE_REGION, 20_000);
  }

  private static Sharing six(String what, Setup setup) {
    return new Sharing("6 consumers, 60,000 rows, " + what, setup, 60_000)
        .consumers(6)
        .writes(Writes.BURST);
  }
}
