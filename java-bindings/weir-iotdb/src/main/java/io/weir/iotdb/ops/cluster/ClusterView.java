package io.weir.iotdb.ops.cluster;

import com.google.gson.JsonObject;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.mailbox.RefusedException;
import io.weir.iotdb.ops.metrics.Scrape;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What several DataNodes said at one moment, each asked over its Prometheus endpoint. */
public final class ClusterView {
  private static final String NO_SERIES =
      "it shows no metrics of Weir's: it is no DataNode, runs without the agent, or has just started";

  private final Map<String, Scrape> answers = new LinkedHashMap<>();
  private final List<JsonObject> nodes = new ArrayList<>();

  /** Asks all at once. The timeout is for their answers, and not for parsing those. */
  public ClusterView(List<Endpoint> endpoints, int timeoutSeconds, Clock clock)
      throws InterruptedException {
    long endNanos = clock.nanos() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
    int timeoutMs = (int) Math.min(Integer.MAX_VALUE, TimeUnit.SECONDS.toMillis(timeoutSeconds));
    Map<String, Future<String>> asked = new LinkedHashMap<>();
    Map<String, Future<Scrape>> parsed = new LinkedHashMap<>();
    for (Endpoint endpoint : endpoints) {
      FutureTask<String> reading = new FutureTask<>(() -> endpoint.read(timeoutMs));
      if (asked.putIfAbsent(endpoint.name(), reading) == null) {
        FutureTask<Scrape> parsing = new FutureTask<>(() -> new Scrape(reading.get()));
        parsed.put(endpoint.name(), parsing);
        Chore.daemon("weir-scrape", reading).start();
        Chore.daemon("weir-parse", parsing).start();
      }
    }
    for (Map.Entry<String, Future<String>> node : asked.entrySet()) {
      try {
        node.getValue().get(endNanos - clock.nanos(), TimeUnit.NANOSECONDS);
        add(node.getKey(), parsed.get(node.getKey()).get());
      } catch (TimeoutException e) {
        addSilent(node.getKey(), "it did not answer within " + timeoutSeconds + " s");
      } catch (ExecutionException e) {
        addSilent(node.getKey(), "it did not answer: " + Log.quote(e.getCause().toString()));
      }
    }
  }

  private void add(String name, Scrape answer) {
    answers.forEach(
        (other, theirs) -> {
          if (answer.nodeId().isPresent() && answer.nodeId().equals(theirs.nodeId())) {
            throw new RefusedException(
                other + " and " + name + " are the same DataNode. Name each once.");
          }
        });
    if (answer.reports("nodes").isEmpty()) {
      addSilent(name, NO_SERIES);
      return;
    }
    JsonObject node = answer.reports("nodes").iterator().next();
    node.addProperty("node", name);
    nodes.add(node);
    answers.put(name, answer);
  }

  private void addSilent(String name, String why) {
    JsonObject node = new JsonObject();
    node.addProperty("node", name);
    node.addProperty("fault", why);
    nodes.add(node);
  }

  /** Each Region once, with totals over all nodes. */
  public StatusReport whole(Filter filter) {
    boolean complete =
        nodes.stream().allMatch(node -> node.has("active") && node.get("active").getAsBoolean());
    return report(answers, filter, complete);
  }

  /** What each node that answered says by itself. */
  public Map<String, StatusReport> byNode(Filter filter) {
    Map<String, StatusReport> reports = new LinkedHashMap<>();
    answers.forEach(
        (name, answer) ->
            reports.put(
                name,
                report(Collections.singletonMap(name, answer), filter, /* complete= */ true)));
    return reports;
  }

  private StatusReport report(Map<String, Scrape> parts, Filter filter, boolean complete) {
    JsonObject status = new MergedStatus(parts, complete).status();
    status.add("nodes", JsonFields.array(nodes));
    return Json.read(status, StatusReport.class).select(filter, complete);
  }
}
