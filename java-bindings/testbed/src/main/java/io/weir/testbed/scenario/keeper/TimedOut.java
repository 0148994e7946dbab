package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** The only consumer of both kinds of topic stays away past IoTDB's timeout. */
public record TimedOut(Absence absence) implements Scenario {
  private static final int ROWS = 100;

  /** How the consumer is away. */
  public enum Absence {
    KILLED("is killed, and another comes"),
    FROZEN("is frozen, and goes on"),
    FROZEN_OVER_RESTART("is frozen, and goes on after a restart of the node");

    private final String words;

    Absence(String words) {
      this.words = words;
    }
  }

  @Override
  public String work() {
    return "The only consumer " + absence.words + " when IoTDB's timeout has passed";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<Feed> feeds = BothKinds.MODES.stream().map(mode -> new Feed(bench, mode)).toList();
    Reader reader = new Reader(bench, feeds);
    feeds.forEach(feed -> feed.write(ROWS));
    bench.awaitRows();

    Runnable away =
        () -> {
          feeds.forEach(feed -> feed.write(ROWS));
          findings.expect(
              "consumers after the timeout",
              feeds.stream().map(Feed::awaitNobody).distinct().toList(),
              List.of(Feed.UNATTENDED));
          feeds.forEach(feed -> feed.write(ROWS));
          if (absence == Absence.FROZEN_OVER_RESTART) {
            bench.node().stop();
            bench.restart(bench.cluster().side());
          }
        };
    if (absence == Absence.KILLED) {
      reader.kill();
      away.run();
      Consumer next =
          bench.consumer("next", feeds.stream().map(feed -> feed.topic).toArray(String[]::new));
      bench.drainFully(next);
    } else {
      reader.freezeDuring(away);
      String back = "[" + Reader.NAME + "]";
      findings.expect("consumers afterwards", feeds.get(0).awaitConsumers(back), back);
      bench.awaitRows();
    }
    if (absence == Absence.FROZEN_OVER_RESTART) {
      findings.expectAllRows(bench.ledger());
      findings.note("rows repeated", bench.ledger().repeated());
    } else {
      findings.expectEachRowOnce(bench.ledger());
    }
  }
}
