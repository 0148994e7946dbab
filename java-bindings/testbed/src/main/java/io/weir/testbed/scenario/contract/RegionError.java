package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.ArrayList;
import java.util.List;

/** One Region cannot be served. The client is told why, and the other Region goes on. */
public record RegionError() implements Scenario {
  @Override
  public String work() {
    return "An entry larger than the subscription's memory";
  }

  @Override
  public Setup setup() {
    return Setups.UNUSUAL;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String broken = bench.region("broken");
    String other = bench.region("other");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    bench.writeUnexpected(broken, 3, Bench.MIB);
    List<String> errors = new ArrayList<>();
    Runnable poll =
        () -> {
          try {
            List<Delivery> deliveries = consumer.poll(Bench.QUIET);
            for (Delivery one : deliveries) {
              List<Row> rows =
                  one.rows().stream().filter(row -> row.device().equals(other)).toList();
              bench.ledger().receive(consumer.name(), one.region(), rows);
            }
            consumer.commit(deliveries);
          } catch (IllegalStateException e) {
            errors.add(e.getMessage());
          }
        };
    findings.expect(
        "the client gets the error",
        bench.await(
            () -> {
              poll.run();
              return errors.stream()
                  .anyMatch(error -> error.contains("Subscription entry requires"));
            }),
        true);
    for (int round = 0; round < 3 && bench.ledger().missing() == 0; round++) {
      bench.write(other, 10, Long.BYTES);
      bench.await(
          () -> {
            poll.run();
            return bench.ledger().missing() == 0;
          });
    }
    findings.expect("the other Region flows", bench.ledger().missing() == 0, true);
  }
}
