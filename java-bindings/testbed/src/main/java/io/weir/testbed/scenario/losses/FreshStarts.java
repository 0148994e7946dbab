package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.stream.IntStream;

/** A subscription comes while the news of a Region's leader is still on its way. */
public record FreshStarts(int starts) implements Scenario {
  private static final int REGIONS = 4;

  @Override
  public String work() {
    return "Subscribe just after the Regions are made, on " + starts + " fresh nodes";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Cluster given = bench.cluster();
    given.close();
    int silent = 0;
    for (int start = 0; start < starts; start++) {
      Bench fresh;
      try (Cluster cluster = Cluster.start(setup(), given.side())) {
        fresh = new Bench(cluster, bench.patience());
        if (!deliversAll(fresh)) {
          silent++;
          System.out.println("    start " + start + ": no " + fresh.ledger().missingRows());
        }
      }
      fresh.stop();
    }
    findings.expect("starts with a Region that delivers nothing", silent, 0);
  }

  private static boolean deliversAll(Bench bench) {
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = Consumer.pull(bench.settings("reader"));
    List<String> devices =
        IntStream.range(0, REGIONS).mapToObj(number -> bench.region("a" + number)).toList();
    bench.subscribe(consumer, topic);
    devices.forEach(device -> bench.write(device, 1, Long.BYTES));
    bench.drain(consumer);
    return bench.ledger().missing() == 0;
  }
}
