package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;

/** The only consumer of both kinds of topic stays away past IoTDB's timeout. */
public record TimedOut(Absence absence) implements Scenario {
  /** How the consumer is away. */
  public enum Absence {
    KILLED("is killed, and another comes after the timeout"),
    FROZEN("is frozen past the timeout, and goes on"),
    FROZEN_OVER_RESTART("is frozen past the timeout and a restart of the node, and goes on"),
    FROZEN_PAST_EXPIRY("is frozen until its subscriptions have expired, and goes on");

    private final String words;

    Absence(String words) {
      this.words = words;
    }
  }

  @Override
  public String work() {
    return "The only consumer " + absence.words;
  }

  @Override
  public Setup setup() {
    return absence == Absence.KILLED ? Setup.PLAIN : Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Feeds feeds = new Feeds(bench);
    Reader reader = new Reader(feeds);
    if (absence == Absence.KILLED) {
      reader.kill();
      stayAway(bench, findings, feeds);
      feeds.readAndClose("next");
    } else {
      reader.freezeDuring(() -> stayAway(bench, findings, feeds));
      findings.expect(
          "consumers afterwards",
          feeds.each(feed -> feed.awaitConsumers(Reader.LISTED)),
          Reader.LISTED);
      feeds.write();
      bench.awaitRows();
    }
    findings.expectAllRows(bench.ledger());
    if (absence == Absence.KILLED) {
      findings.expect("rows repeated", bench.ledger().repeated(), 0);
    } else {
      findings.note("rows repeated", bench.ledger().repeated());
    }
  }

  private void stayAway(Bench bench, Findings findings, Feeds feeds) {
    if (absence != Absence.FROZEN_PAST_EXPIRY) {
      feeds.write();
    }
    findings.expect("consumers after the timeout", feeds.each(Feed::awaitNobody), Feed.UNATTENDED);
    if (absence == Absence.FROZEN_PAST_EXPIRY) {
      new Watchman(bench).setExpiry(Duration.ofSeconds(2));
      findings.expect("then", feeds.each(feed -> feed.awaitConsumers(Feed.ENDED)), Feed.ENDED);
    } else {
      feeds.write();
    }
    if (absence == Absence.FROZEN_OVER_RESTART) {
      bench.restart(bench.cluster().side());
    }
  }
}
