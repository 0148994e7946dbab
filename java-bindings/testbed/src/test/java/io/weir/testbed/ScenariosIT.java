package io.weir.testbed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Catalog;
import io.weir.testbed.scenario.Catalog.Suite;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Runner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Weir keeps its promises in every scenario, on a real cluster. Most of a scenario's time is
 * waiting, so two clusters run side by side. They work from the two ends of one list, which has the
 * large clusters at one end.
 */
class ScenariosIT {
  /** Only a failing scenario waits this long, so it can be generous. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Set<Suite> LEFT_OUT =
      Set.of(
          Suite.LONG,
          Suite.CONSENSUS_SPEED,
          Suite.LOSSES_LONG,
          Suite.BACKFILL_LONG,
          Suite.BACKFILL_SPEED,
          Suite.DURABLE_LONG,
          Suite.FLOW,
          Suite.COMPARISON,
          Suite.PIPE_SPEED,
          Suite.OPERATOR);

  private static final long START = System.nanoTime();
  private static final Map<String, CompletableFuture<Void>> OUTCOMES = new ConcurrentHashMap<>();
  private static final List<CompletableFuture<Void>> WORKERS = new ArrayList<>();

  @TestFactory
  Stream<DynamicTest> scenarios() {
    List<Catalog.Entry> entries = chosen();
    Deque<Catalog.Entry> left = new ConcurrentLinkedDeque<>();
    for (Catalog.Entry entry : entries) {
      if (entry.whySkipped().isEmpty()) {
        left.add(entry);
        OUTCOMES.put(entry.name(), new CompletableFuture<>());
      }
    }
    startWorker(left::pollFirst);
    startWorker(left::pollLast);
    return entries.stream().map(entry -> dynamicTest(entry.name(), () -> awaitOutcome(entry)));
  }

  @AfterAll
  static void report() {
    WORKERS.forEach(CompletableFuture::join);
    System.out.printf(
        "%d scenarios ran on %s in %d s, and %d of them failed%n",
        OUTCOMES.size(),
        Host.name(),
        Wait.since(START).toSeconds(),
        OUTCOMES.values().stream().filter(CompletableFuture::isCompletedExceptionally).count());
  }

  /** Those that the property names, or else all that are short. */
  private static List<Catalog.Entry> chosen() {
    String names = System.getProperty("scenarios", "").strip();
    List<Catalog.Entry> entries =
        names.isEmpty()
            ? Catalog.all().stream().filter(entry -> !LEFT_OUT.contains(entry.suite())).toList()
            : Catalog.select(List.of(names.split("\\s+")));
    return Catalog.bySetup(entries).stream()
        .distinct()
        .sorted(Comparator.comparingInt(entry -> -entry.scenario().setup().dataNodes()))
        .toList();
  }

  private static void startWorker(Supplier<Catalog.Entry> next) {
    WORKERS.add(CompletableFuture.runAsync(() -> work(next), task -> new Thread(task).start()));
  }

  private static void work(Supplier<Catalog.Entry> next) {
    try (Runner runner = new Runner(Side.WEIR, PATIENCE)) {
      for (Catalog.Entry entry = next.get(); entry != null; entry = next.get()) {
        try {
          check(runner, entry);
          OUTCOMES.get(entry.name()).complete(null);
        } catch (RuntimeException | Error failure) {
          OUTCOMES.get(entry.name()).completeExceptionally(failure);
        }
      }
    }
  }

  private static void check(Runner runner, Catalog.Entry entry) {
    Findings findings = runner.run(entry);
    assertFalse(findings.all().isEmpty(), entry.name());
    if (!findings.broken().isEmpty()) {
      // Not in the failure's message, so that Maven's summary has one line for each.
      System.out.printf("%s; the DataNode's log ends:%n%s%n", entry.name(), runner.logTail());
    }
    assertEquals(List.of(), findings.broken(), entry.name());
  }

  private static void awaitOutcome(Catalog.Entry entry) {
    entry.whySkipped().ifPresent(why -> System.out.println("SKIPPED: " + why));
    assumeTrue(entry.whySkipped().isEmpty(), () -> entry.whySkipped().orElseThrow());
    OUTCOMES.get(entry.name()).join();
  }
}
