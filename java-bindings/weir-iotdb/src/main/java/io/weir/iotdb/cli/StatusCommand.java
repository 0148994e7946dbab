package io.weir.iotdb.cli;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.mailbox.MailboxClient;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import java.io.IOException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
  private static final Pattern TIME = Pattern.compile("(\\d{1,9}) ?(ms|s|m|min|h|d|)");

  @Mixin QueueOptions queues;
  @Mixin ClusterOptions cluster;

  @Option(
      names = "--consumer",
      paramLabel = "CONSUMER",
      description = "Only this consumer, and the Regions that it reads.")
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
              + " a topic keeps falling behind or retention is near.")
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

  @Parameters(arity = "0..1", paramLabel = "PID", description = PID_HELP)
  Long pid;

  @Override
  public Integer call() throws IOException, InterruptedException {
    require(!(watch && check), "--watch and --check exclude each other");
    require(watch || intervalSeconds == null, "--interval needs --watch");
    require(intervalSeconds == null || intervalSeconds > 0, "--interval must be at least 1");
    require(check || maxLag == null, "--max-lag needs --check");
    require(maxLag == null || maxLag >= 0, "--max-lag must not be negative");
    require(check || maxAge == null, "--max-age needs --check");
    long maxAgeMs = maxAgeMs();
    MailboxClient node = cluster.isGiven() ? null : connect(pid);
    Filter filter = queues.filter(consumer);
    while (true) {
      StatusReport report =
          node == null
              ? cluster.ask(this, pid).whole(filter)
              : ask(node, new Request(Request.Kind.STATUS, filter)).status();
      if (check) {
        return check(report, filter, maxAgeMs);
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
    OffsetDateTime now = OffsetDateTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.SECONDS);
    return (Ansi.AUTO.enabled() ? CLEAR_SCREEN : "\n")
        + (node == null ? "The cluster" : "DataNode " + node.pid())
        + " at "
        + now
        + "\n\n";
  }

  private long maxAgeMs() {
    if (maxAge == null) {
      return Long.MAX_VALUE;
    }
    Matcher time = TIME.matcher(maxAge.trim().toLowerCase(Locale.ROOT));
    require(time.matches(), "--max-age needs a time such as 90, 90s, 5m or 2h");
    long amount = Long.parseLong(time.group(1));
    switch (time.group(2)) {
      case "ms":
        return amount;
      case "m":
      case "min":
        return TimeUnit.MINUTES.toMillis(amount);
      case "h":
        return TimeUnit.HOURS.toMillis(amount);
      case "d":
        return TimeUnit.DAYS.toMillis(amount);
      default:
        return TimeUnit.SECONDS.toMillis(amount);
    }
  }

  private int check(StatusReport report, Filter filter, long maxAgeMs) {
    // A monitor with a mistyped name would otherwise be content for ever.
    if (report.groups().isEmpty()
        && !filter.admitsAll()
        && report.nodes().stream().allMatch(node -> node.fault() == null)) {
      throw new RefusedException("UNKNOWN: " + StatusText.noMatch(report));
    }
    Verdict verdict = new Verdict(report, maxLag == null ? Long.MAX_VALUE : maxLag, maxAgeMs);
    out().println(json ? Json.write(report) : verdict);
    return verdict.exitCode();
  }
}
