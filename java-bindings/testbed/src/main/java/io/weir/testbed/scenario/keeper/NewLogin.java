package io.weir.testbed.scenario.keeper;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** A group is redeployed with another login, and the node is then restarted. */
public record NewLogin(Change change) implements Scenario {
  private static final String OLD_PASSWORD = "Testbed-user-1";
  private static final String NEW_PASSWORD = "Testbed-user-2";

  /** How the login changes. */
  public enum Change {
    PASSWORD("a new password"),
    USER("a new user, and the old one is dropped afterwards"),
    USER_DROPPED_FIRST("a new user, when the old one has been dropped");

    private final String words;

    Change(String words) {
      this.words = words;
    }
  }

  @Override
  public String work() {
    return "A group is redeployed with " + change.words;
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Feeds feeds = new Feeds(bench);
    String old = createUser(bench, "old", OLD_PASSWORD);
    String fresh = change == Change.PASSWORD ? old : createUser(bench, "new", NEW_PASSWORD);
    Consumer first = bench.consumer(bench.settings("a").user(old, OLD_PASSWORD), feeds.topics());
    feeds.write();
    bench.drainFully(first);
    first.close();

    if (change == Change.PASSWORD) {
      bench.sql().execute("alter user %s set password '%s'".formatted(old, NEW_PASSWORD));
    } else if (change == Change.USER_DROPPED_FIRST) {
      bench.sql().execute("drop user " + old);
    }
    feeds.write();
    Consumer second = bench.consumer(bench.settings("b").user(fresh, NEW_PASSWORD), feeds.topics());
    if (change == Change.USER) {
      bench.sql().execute("drop user " + old);
    }
    feeds.write();
    bench.drainFully(second);
    second.close();
    findings.expectAtMost(
        "rows repeated",
        bench.ledger().repeated(),
        change == Change.USER_DROPPED_FIRST ? Feeds.ROWS : 0);

    if (change == Change.PASSWORD) {
      // A pipe logs in only as it starts.
      bench.restart(bench.cluster().side());
      feeds.write();
      bench.drain(bench.consumer(bench.settings("c").user(fresh, NEW_PASSWORD), feeds.topics()));
    }
    findings.expectAllRows(bench.ledger());
  }

  private static String createUser(Bench bench, String name, String password) {
    String user = name + "_" + bench.group();
    bench.sql().execute("create user %s '%s'".formatted(user, password));
    bench.sql().execute("grant read_data on %s.** to user %s".formatted(bench.root(), user));
    return user;
  }
}
