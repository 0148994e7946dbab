package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;

/** A consumer that gives each request half a second reads, idles, and reads again. */
public record ShortTimeout() implements Scenario {
  private static final Duration TIMEOUT = Duration.ofMillis(500);

  @Override
  public String work() {
    return "A consumer with connectionTimeoutInMs=" + TIMEOUT.toMillis();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    BothKinds both = new BothKinds(bench);
    // On a busy machine a first subscription, and a node's first events, take longer than that.
    Consumer patient = bench.consumer("patient", both.topics());
    both.write();
    bench.drain(patient);
    Consumer hasty =
        bench.consumer(
            bench.settings("hasty").autoCommit().connectionTimeout(TIMEOUT), both.topics());
    patient.close();
    for (int round = 0; round < 2; round++) {
      both.write();
      bench.await(
          () -> {
            List<Delivery> events = hasty.poll(Bench.QUIET);
            events.forEach(one -> bench.ledger().receive("hasty", one.region(), one.rows()));
            return events.isEmpty() && bench.ledger().missing() == 0;
          });
    }
    findings.expectEachRowOnce(bench.ledger());
  }
}
