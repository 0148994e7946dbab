package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;

/** A seek back is committed in part, and then the Region's leader stops. */
public record SeekThenStop(int nodes) implements Scenario {
  private static final int ROWS = 1500;

  /** With the frame, so that a response has fewer than half of the rows. */
  private static final int ROW_BYTES = 3 * Bench.KIB / 2;

  private static final int FRAME_BYTES = 1024 * Bench.KIB;

  /** The most writes in one of the host's events. It stores its progress by whole events. */
  private static final int EVENT_ROWS = 512;

  /** Longer than the host takes to tell the other replicas of a commit. */
  private static final Duration SETTLE = Duration.ofSeconds(7);

  @Override
  public String work() {
    return "1,500 rows; seekToBeginning; commit a part; "
        + (nodes == 1 ? "restart" : "the other replica takes over");
  }

  @Override
  public Setup setup() {
    return nodes == 1 ? Setup.PLAIN : WholeReplicas.TWO_NODES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive().frame(FRAME_BYTES), topic);
    List<Row> rows = bench.writeEntries(device, ROWS, ROW_BYTES);
    bench.drain(consumer);
    findings.expect("rows missing before the seek", bench.ledger().missing(), 0);
    // The ConfigNode collects all progress at each subscribe, and otherwise every three minutes.
    bench.consumer(
        bench.settings("other").group(bench.group() + "_other"),
        bench.topic("other", Mode.CONSENSUS, device + ".**"));

    Ledger again = Passes.rewind(consumer, topic, rows);
    bench.await(
        () -> {
          Passes.accept(consumer, bench.read(consumer), again);
          return ROWS - again.missing() >= EVENT_ROWS;
        });
    findings.expectAtLeast("rows committed again", ROWS - again.missing(), EVENT_ROWS);
    findings.expectAtLeast("rows left", again.missing(), 1);
    Wait.sleep(SETTLE);

    Region region = Region.of(bench.cluster(), device);
    Node leader = region.awaitLeader();
    leader.stop();
    if (nodes == 1) {
      bench.restart(bench.cluster().side());
    }
    region.awaitLeader();
    Passes.drain(bench, consumer, again);
    findings.expectAllRows(again);
    findings.expectAtMost("rows repeated", again.repeated(), EVENT_ROWS - 1);
  }
}
