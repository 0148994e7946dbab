package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * A new leader's row waits for the dead leader's entries. Their reader is at the WAL's end when it
 * fails to open a file, as for want of a file handle. It finds nothing new when it next succeeds.
 */
public record PassingReadError() implements Scenario {
  @Override
  public String work() {
    return "2 DataNodes; during a failover a WAL file cannot be opened for a moment";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.of(bench);
    pair.region().awaitReplicated();
    Hold writers = LateWriters.untilLifted(bench, pair.follower(), pair::killLeader);
    pair.write(bench, 1);
    bench.accept(pair.consumer(), pair.consumer().poll(NamelessEntries.ON_DISK));
    findings.expect("rows that wait for the dead leader", bench.ledger().missing(), 1);

    List<Path> files = pair.follower().walFiles(pair.region().database());
    whileUnreadable(
        files.get(files.size() - 1),
        () -> {
          // This finishes the file, so its readers open it once more.
          bench.sql().execute("flush on local");
          Wait.sleep(Bench.QUIET);
        });
    writers.lift();

    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
  }

  /** A folder takes the file's place, since no permission would stop root. */
  private static void whileUnreadable(Path file, Runnable meanwhile) {
    try {
      Path aside = Files.move(file, file.resolveSibling("aside"));
      Files.createDirectory(file);
      meanwhile.run();
      Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
