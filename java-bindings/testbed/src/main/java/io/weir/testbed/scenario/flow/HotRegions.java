package io.weir.testbed.scenario.flow;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** The best exclusive assignment takes 10 s, and the one that they start with 20. */
public record HotRegions(Variant variant) implements Scenario {
  @Override
  public String work() {
    return "8 Regions, 4 consumers; one owns two with 10 s of work each; " + variant.words();
  }

  @Override
  public Setup setup() {
    return Variant.setup();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = Workers.regions(bench, 8);
    Workers workers = new Workers(bench, variant.topic(bench), variant.autoCommits());
    workers.startAll(Crowd.numbered(4));
    Workers.writeBacklog(bench, devices, 10);
    bench.awaitRows();
    // Eight Regions have four readers, so one of them has read two.
    List<String> hot =
        devices.stream()
            .map(
                device ->
                    devices.stream()
                        .filter(
                            other ->
                                workers.lastReaderOf(other).equals(workers.lastReaderOf(device)))
                        .toList())
            .filter(together -> together.size() > 1)
            .findFirst()
            .orElseThrow()
            .subList(0, 2);
    workers.takeShares();

    long start = System.nanoTime();
    Workers.writeBacklog(bench, hot, 10_000);
    workers.noteTimeToFinish(start, findings);
    findings.expectAtLeast(
        "consumers that worked", workers.takeShares().size(), variant == Variant.UNORDERED ? 4 : 2);
    variant.expectRows(bench, findings);
  }
}
