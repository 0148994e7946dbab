package io.weir.testbed.scenario.flow;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Each Region gets a row every 100 ms, so a longer gap is time in which it waited. */
public record RollingRestart(Variant variant) implements Scenario {
  private static final Duration DOWN = Duration.ofSeconds(2);

  @Override
  public String work() {
    return "6 consumers of 12 Regions restart in turn, each down 2 s; " + variant.words();
  }

  @Override
  public Setup setup() {
    return Variant.setup();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = Workers.regions(bench, 12);
    Workers workers = new Workers(bench, variant.topic(bench), variant.autoCommits());
    List<String> names = Crowd.numbered(6);
    workers.startAll(names);
    Long movesBefore = moves(bench);

    CompletableFuture<Void> restarts =
        CompletableFuture.runAsync(
            () -> {
              for (String name : names) {
                Wait.sleep(DOWN);
                workers.close(name);
                Wait.sleep(DOWN);
                workers.subscribe(name);
                workers.start(name, Workers.ROW_TIME);
              }
              Wait.sleep(DOWN);
            },
            task -> new Thread(task).start());
    while (!restarts.isDone()) {
      devices.forEach(device -> bench.write(device, 1, Long.BYTES));
      Wait.sleep(Duration.ofMillis(100));
    }
    restarts.join();
    bench.awaitRows();

    findings.note("longest gap (ms)", workers.longestGapMs());
    Long moves = movesBefore == null ? null : moves(bench) - movesBefore;
    if (variant == Variant.REJOIN_WAIT) {
      findings.expect("moves", moves, 0);
    } else {
      findings.note("moves", moves);
    }
    variant.expectRows(bench, findings);
  }

  private static Long moves(Bench bench) {
    return bench.cluster().side() == Side.STOCK
        ? null
        : Status.of(bench.node()).group(bench.group()).orElseThrow().moves();
  }
}
