package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import java.io.IOException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description =
        "Show each Region's owner, lag and status, the totals of each topic, and the consumers.")
final class StatusCommand extends NodeCommand {
  private static final String CLEAR_SCREEN = "\033[H\033[2J";
  private static final int DEFAULT_INTERVAL_SECONDS = 2;

  @Mixin QueueOptions queues;
  @Mixin ClusterOptions cluster;

  @Option(
      names = "--consumer",
      paramLabel = "CONSUMER",
      description = "Only this consumer, and the Regions that it owns, shares or holds devices of.")
  String consumer;

  @Option(names = "--watch", description = "Repeat until interrupted.")
  boolean watch;

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      description = "The pause of --watch (default: " + DEFAULT_INTERVAL_SECONDS + ").")
  Integer intervalSeconds;

  @Option(
      names = "--check",
      description =
          "For monitors: print a verdict. Exit with 2 if entries are lost, a Region is blocked or"
              + " stalled, an event keeps failing, there is a fault, or a node is silent; else with 1 if a part is off, events are parked,"
              + " a topic keeps falling behind or lacks a consumer for long, or the WAL nears its bound.")
  boolean check;

  @Option(
      names = "--max-lag",
      paramLabel = "ENTRIES",
      description = "With --check, also exit with 1 if a topic's lag is above this.")
  Long maxLag;

  @Option(
      names = "--max-age",
      paramLabel = "TIME",
      description =
          "With --check, also exit with 1 if an uncommitted entry is older: 90 or 90s, 5m, 2h.")
  String maxAge;

  @Option(
      names = "--max-unattended",
      paramLabel = "TIME",
      description =
          "With --check, exit with 1 if a backlog has had no consumer for longer (default: "
              + Limits.UNATTENDED_MINUTES
              + "m).")
  String maxUnattended;

  @Parameters(arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(!(watch && check), "--watch and --check exclude each other");
    require(watch || intervalSeconds == null, "--interval needs --watch");
    require(intervalSeconds == null || intervalSeconds > 0, "--interval must be at least 1");
    require(check || maxLag == null, "--max-lag needs --check");
    require(maxLag == null || maxLag >= 0, "--max-lag must not be negative");
    Limits limits =
        new Limits(
            maxLag == null ? Limits.DEFAULT.lag : maxLag,
            limitMs("--max-age", maxAge, Limits.DEFAULT.ageMs),
            limitMs("--max-unattended", maxUnattended, Limits.DEFAULT.unattendedMs));
    MailboxClient node = cluster.isGiven() ? null : connect(pid);
    Filter filter = queues.filter(consumer);
    while (true) {
      StatusReport report =
          node == null
              ? cluster.ask(this, pid).whole(filter)
              : ask(node, new Request(Request.Kind.STATUS, filter)).status();
      if (check) {
        return check(report, filter, limits);
      }
      if (!watch && report.nodes().stream().allMatch(asked -> asked.fault() != null)) {
        return noAnswer(report);
      }
      out().println(json ? Json.write(report) : heading(node) + StatusText.of(report, filter));
      if (!watch || out().checkError()) {
        return 0;
      }
      TimeUnit.SECONDS.sleep(intervalSeconds == null ? DEFAULT_INTERVAL_SECONDS : intervalSeconds);
    }
  }

  private int noAnswer(StatusReport report) {
    if (json) {
      out().println(Json.write(report));
    }
    throw new RefusedException(
        "No node answered.\n" + String.join("\n", new NodeProblems(report).critical));
  }

  private String heading(MailboxClient node) {
    if (!watch) {
      return "";
    }
    OffsetDateTime now = main.now().toOffsetDateTime().truncatedTo(ChronoUnit.SECONDS);
    return (Ansi.AUTO.enabled() ? CLEAR_SCREEN : "\n")
        + (node == null ? "The cluster" : "DataNode " + node.pid())
        + " at "
        + now
        + "\n\n";
  }

  private long limitMs(String option, String time, long otherwise) {
    if (time == null) {
      return otherwise;
    }
    require(check, option + " needs --check");
    Optional<Duration> limit = TimeSpan.parse(time);
    require(limit.isPresent(), option + " needs a time such as 90, 90s, 5m or 2h");
    return limit.get().toMillis();
  }

  private int check(StatusReport report, Filter filter, Limits limits) {
    // A monitor with a mistyped name would otherwise be content for ever.
    if (report.groups().isEmpty()
        && !filter.admitsAll()
        && report.nodes().stream()
            .allMatch(node -> node.fault() == null && node.faultCount() == 0)) {
      throw new RefusedException("UNKNOWN: " + StatusText.noMatch(report));
    }
    Verdict verdict = new Verdict(report, limits);
    out().println(json ? Json.write(report) : verdict);
    return verdict.exitCode();
  }
}
