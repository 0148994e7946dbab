package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A restart sends committed rows again, once compaction has put them beside unread ones. */
public record CompactedHistory() implements Scenario {
  private static final int ROWS = 100;

  @Override
  public String work() {
    return "An overwrite is committed; its old rows are compacted with unread ones; a restart";
  }

  @Override
  public Setup setup() {
    return Mirror.HURRIED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Mirror mirror = new Mirror(bench, false);
    mirror.write(1, ROWS);
    bench.flush();
    mirror.write(1, ROWS / 2);
    bench.flush();
    String topic = mirror.topic("all");
    Consumer consumer = mirror.consumer("reader", topic);
    mirror.drain(consumer);

    mirror.write(ROWS + 1, ROWS);
    bench.flush();
    findings.expect(
        "compacted", bench.await(() -> sequenceFiles(bench, mirror.database) == 1), true);
    // The ConfigNode collects the progress meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    bench.restart(bench.cluster().side());
    mirror.drain(mirror.consumer("next", topic));
    mirror.expectStoredValues(findings);
    findings.note("rows repeated", mirror.versions.repeated());
  }

  private static long sequenceFiles(Bench bench, String database) {
    try (Stream<Path> files = Files.walk(bench.node().folder())) {
      return files
          .map(Path::toString)
          .filter(file -> file.endsWith(".tsfile") && file.contains("/data/sequence/" + database))
          .count();
    } catch (IOException | UncheckedIOException movedMeanwhile) {
      return -1;
    }
  }
}
