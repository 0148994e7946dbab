package io.weir.testbed.scenario.losses;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Each consumer has a Region with a large backlog, and the client's default frame. The server's own
 * frame is a 64th of its heap, and all its RPC buffers together have a twentieth.
 */
public record LargeBacklogs(int heapGib, int consumers, int megabytesEach) implements Scenario {
  private static final int ROWS_PER_MB = 100;

  @Override
  public String work() {
    return "Heap %d GB; %s a backlog of %d MB"
        .formatted(
            heapGib,
            consumers == 1 ? "one consumer with" : consumers + " consumers, each with",
            megabytesEach);
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.withHeapGib(heapGib);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices =
        IntStream.range(0, consumers).mapToObj(number -> bench.region("a" + number)).toList();
    Crowd crowd = new Crowd(bench, Crowd.numbered(consumers), bench.topic(Mode.CONSENSUS));
    crowd.keepBusyDuring(
        () -> {
          for (int entry = 0; entry < megabytesEach; entry++) {
            devices.forEach(device -> bench.write(device, ROWS_PER_MB, 10_000));
          }
          // For the host to prefetch the last of it.
          Wait.sleep(Bench.QUIET);
        });
    bench.awaitRows();
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("polls that failed", crowd.errors(), 0);
  }
}
