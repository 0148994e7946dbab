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
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** One Region cannot be served. The client is told why, and the other Region goes on. */
public record RegionError(Cause cause) implements Scenario {
  /** What is wrong, and the words by which IoTDB's error says so. */
  public enum Cause {
    OVERSIZED_ENTRY(
        "An entry larger than the subscription's memory", "Subscription entry requires"),
    UNREADABLE_WAL("A WAL file that cannot be read", "unreadable retained WAL");

    private final String work;
    private final String words;

    Cause(String work, String words) {
      this.work = work;
      this.words = words;
    }
  }

  /** The second is damaged. IoTDB takes damage in the newest two for a write under way. */
  private static final int WAL_FILES = 4;

  @Override
  public String work() {
    return cause.work;
  }

  @Override
  public Setup setup() {
    return cause == Cause.OVERSIZED_ENTRY ? Setups.UNUSUAL : Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String broken = bench.region("broken");
    String other = bench.region("other");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    if (cause == Cause.OVERSIZED_ENTRY) {
      bench.writeUnexpected(broken, 3, Bench.MIB);
    } else {
      String database = bench.root() + ".broken";
      while (bench.node().walFiles(database).size() < WAL_FILES) {
        bench.writeUnexpected(broken, 1, Bench.MIB);
      }
      // Not the first: a seek looks into that one, and sets it aside without an error.
      damage(bench.node().walFiles(database).get(1));
      // Otherwise the entries would come from memory.
      consumer.seekToBeginning(topic);
    }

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
    Supplier<Long> told =
        () -> errors.stream().filter(error -> error.contains(cause.words)).count();
    findings.expect(
        "the client gets the error",
        bench.await(
            () -> {
              poll.run();
              return told.get() > 0;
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
    if (cause == Cause.UNREADABLE_WAL) {
      findings.expect("times that the error comes", told.get(), 1);
      findings.expect(
          "its entries are counted as lost",
          bench.awaitStatus(
              topic, queues -> queues.stream().anyMatch(queue -> queue.lost() > 0), any -> any),
          true);
    }
  }

  private static void damage(Path file) {
    // Of a file that is only cut short, IoTDB reads what is left and reports nothing.
    try {
      byte[] noise = new byte[(int) Files.size(file)];
      new Random(1).nextBytes(noise);
      Files.write(file, noise);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
