package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** A pipe starts again when its history is committed but for a file of two late rows. */
public record HistoryInPart(Kind kind) implements Scenario {
  /** Such a file ends its batch, and IoTDB commits its batches whole. */
  private static final int LARGE = 1100 * Bench.KIB;

  /** How the late rows were written, and where the pipe starts again. */
  public enum Kind {
    /** Two committed files, one of each leader, together cover the late rows. */
    TWO_LEADERS("they came through two leaders; the leader restarts"),
    /** A committed file covers the one in which the next leader has the first late row. */
    OTHER_FILES("the follower has them in two files; the lead moves"),
    /** What is committed must not come again on the node that sent it. */
    SAME_FILES("the leader restarts");

    private final String work;

    Kind(String work) {
      this.work = work;
    }
  }

  @Override
  public String work() {
    return "2 DataNodes; a history is committed but for its late rows; " + kind.work;
  }

  @Override
  public Setup setup() {
    return Pair.PIPE_SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    Region region = writeHistory(bench, database);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.LIVE));
    List<Delivery> messages = bench.readAll(consumer);
    bench.accept(consumer, messages.subList(0, messages.size() - 1));
    findings.expect("rows not committed", bench.ledger().missing(), 2);
    // The ConfigNode collects the progress meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    Node leader = region.awaitLeader();
    if (kind == Kind.OTHER_FILES) {
      region.moveLeaderTo(region.followers().get(0));
    } else {
      bench.cluster().restart(leader, bench.cluster().side());
      bench.reconnect();
      region.moveLeaderTo(leader);
      bench.awaitReconnection(consumer);
    }
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    if (kind == Kind.SAME_FILES) {
      findings.expect("rows repeated", bench.ledger().repeated(), 0);
    }
  }

  private Region writeHistory(Bench bench, String database) {
    String device = database + ".d";
    bench.cluster().dataNodes().forEach(node -> Pair.seedThrough(node, device));
    // Each writer counts its times from 1, so the next one's are late for this device.
    bench.write(database + ".other", 2, Long.BYTES);
    bench.write(device, 1, Long.BYTES);
    Region region = Region.of(bench.cluster(), device);
    region.awaitLeader();
    Node follower = region.followers().get(0);
    region.awaitReplicated();
    bench.flush();

    Writer late = new Writer();
    Runnable writeLate =
        () -> bench.ledger().expect(late.write(bench.sql(), device, 1, Long.BYTES));
    writeLate.run();
    writeLargeFile(bench, region, database, "first");
    if (kind == Kind.OTHER_FILES) {
      try (Sql sql = new Sql(follower)) {
        sql.execute("flush on local");
      }
    } else if (kind == Kind.TWO_LEADERS) {
      region.moveLeaderTo(follower);
    }
    writeLate.run();
    if (kind == Kind.TWO_LEADERS) {
      writeLargeFile(bench, region, database, "second");
    }
    region.awaitReplicated();
    bench.flush();
    return region;
  }

  /** The file of late rows stays open. */
  private static void writeLargeFile(Bench bench, Region region, String database, String device) {
    bench.ledger().expect(new Writer().write(bench.sql(), database + "." + device, 1, LARGE));
    region.awaitReplicated();
    bench.sql().execute("flush " + database + " true");
  }
}
