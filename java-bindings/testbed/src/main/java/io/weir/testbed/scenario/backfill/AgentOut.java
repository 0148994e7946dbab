package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Without the agent 2.0.12 has subscription off, and frees its WAL. */
public record AgentOut() implements Scenario {
  @Override
  public String work() {
    return "With a backlog, the agent is taken out; rows are written and loaded, also to a new"
        + " database, and the WAL is freed; the agent returns";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String database = Region.of(bench.cluster(), device).database();
    Reader reader = Reader.of(bench, bench.topic(Mode.CONSENSUS));
    bench.write(device, 100, Long.BYTES);
    reader.drain();
    bench.flush();
    Wait.sleep(Loaded.STORED);
    bench.writeEntries(device, 100, Long.BYTES);
    bench.node().stop();
    bench.cluster().tryRestart(bench.node(), List.of());
    bench.reconnect();
    String fresh = bench.region("b");
    bench.writeEntries(device, 100, Long.BYTES);
    bench.writeEntries(fresh, 100, Long.BYTES);
    bench.load(Style.TABLETS, database, new Load.Shape(1, 1)).loadFile(bench.node(), 100);
    List<Path> files = bench.node().walFiles(database);
    findings.expect(
        "the WAL is freed",
        bench.await(
            () -> {
              bench.flush();
              return Collections.disjoint(files, bench.node().walFiles(database));
            }),
        true);
    bench.node().stop();
    bench.restart(bench.cluster().side());
    bench.write(device, 10, Long.BYTES);
    bench.write(fresh, 10, Long.BYTES);
    reader.drainFully();
    reader.expectAll(0, findings);
  }
}
