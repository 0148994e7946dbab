package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Loads are numbered before they are sent, so those that run side by side land out of turn. */
public record ParallelLoads() implements Scenario {
  private static final int LOADERS = 4;

  @Override
  public String work() {
    return "4 clients load 10 files each, large and small, while a consumer reads";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    List<Load> loads =
        IntStream.range(0, LOADERS)
            .mapToObj(
                number ->
                    new Load(
                        bench.cluster(),
                        Style.TABLETS,
                        database,
                        "loader" + number,
                        new Load.Shape(2, 1),
                        bench.ledger()::enter))
            .toList();
    loads.forEach(load -> bench.atEnd(load::close));
    Reader reader = Reader.of(bench, bench.topic(Mode.CONSENSUS));
    CompletableFuture<Void> all =
        CompletableFuture.allOf(
            loads.stream()
                .map(
                    load ->
                        CompletableFuture.runAsync(
                            () -> loadFiles(bench, load), task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));
    bench.await(
        () -> {
          reader.drain();
          return all.isDone();
        });
    all.join();
    reader.drainFully();
    reader.expectAll(0, findings);
  }

  private static void loadFiles(Bench bench, Load load) {
    for (int file = 0; file < 10; file++) {
      load.loadFile(bench.node(), file % 3 == 0 ? 2_000 : 5);
    }
  }
}
