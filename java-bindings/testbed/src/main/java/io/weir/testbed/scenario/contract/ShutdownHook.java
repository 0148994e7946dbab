package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** Consumers take turns, and each is closed by another thread while it polls. */
public record ShutdownHook(boolean push) implements Scenario {
  private static final int TURNS = 10;
  private static final Duration IDLE = Duration.ofMillis(150);

  /**
   * The client cuts its socket if it is closed during a request, so with any server a few closes in
   * a hundred fail. This grace takes that chance out, and is too short for a poll that is held.
   */
  private static final Duration GRACE = Duration.ofMillis(300);

  @Override
  public String work() {
    return "%d %s consumers in turn are closed by another thread"
        .formatted(TURNS, push ? "push" : "auto-commit");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    BothKinds both = new BothKinds(bench);
    int metRequest = 0;
    for (int turn = 0; turn < TURNS; turn++) {
      String name = "turn" + turn;
      AtomicBoolean closed = new AtomicBoolean();
      Consumer consumer = start(bench, name, both.topics(), closed);
      both.write();
      bench.awaitRows();
      Wait.sleep(IDLE);
      metRequest += consumer.closeBetweenRequests(GRACE) ? 1 : 0;
      closed.set(true);
    }
    findings.note("closes that met a request", metRequest);
    findings.expectEachRowOnce(bench.ledger());
    String listed = bench.sql().query("show subscriptions on " + both.topics()[0]).toString();
    List<String> left =
        IntStream.range(0, TURNS).mapToObj(turn -> "turn" + turn).filter(listed::contains).toList();
    findings.expect("the subscription stays", listed.contains(bench.group()), true);
    findings.expect("closed consumers that stay subscribed", left.size(), 0);
    left.forEach(name -> Consumer.pull(bench.settings(name)).close());
  }

  private Consumer start(Bench bench, String name, String[] topics, AtomicBoolean closed) {
    java.util.function.Consumer<Delivery> take =
        event -> bench.ledger().receive(name, event.region(), event.rows());
    if (push) {
      // A closed consumer keeps a thread of this JVM's shared pool until its poll ends.
      ConsumerSettings settings = bench.settings(name).pushPolls(Duration.ofSeconds(1));
      return bench.subscribe(Consumer.push(settings, take), topics);
    }
    Consumer consumer = bench.consumer(bench.settings(name).autoCommit(), topics);
    bench.atEnd(() -> closed.set(true));
    CompletableFuture<?> unused =
        CompletableFuture.runAsync(
            () -> {
              while (!closed.get()) {
                consumer.poll(Bench.QUIET).forEach(take);
              }
            },
            task -> new Thread(task).start());
    return consumer;
  }
}
