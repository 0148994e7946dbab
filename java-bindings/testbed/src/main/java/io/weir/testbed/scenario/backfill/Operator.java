package io.weir.testbed.scenario.backfill;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The settings file and the command line, where there is a Weir. */
public record Operator(Bench bench) {
  public boolean hasWeir() {
    return bench.cluster().side() == Side.WEIR;
  }

  /** New groups of this run start from the beginning. */
  public void startFromBeginning() {
    set("group." + bench.group() + ".start-from = beginning");
  }

  /** Only its owner reads a Region of this run's group, so the rows show who that is. */
  public void keepRegionsWhole() {
    set("group." + bench.group() + ".ordering = owner");
  }

  /** Saves that line on each node until the run ends, and waits until it is in force. */
  public void set(String line) {
    if (hasWeir()) {
      bench.atEnd(() -> bench.cluster().dataNodes().forEach(node -> save(node, "")));
      for (Node node : bench.cluster().dataNodes()) {
        int before = node.log().length();
        save(node, line + "\n");
        if (!bench.await(() -> node.log().indexOf("now gives \"[" + line, before) >= 0)) {
          throw new IllegalStateException(node + " has not taken the setting " + line);
        }
      }
    }
  }

  private static void save(Node node, String content) {
    try {
      Path file = node.settingsFile();
      Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Has that node send the topic's stored rows again. */
  public WeirCommand replay(Node node, String topic, String from) {
    return WeirCommand.on(node, "replay", bench.group(), topic, "--from", from, "--yes");
  }

  void expectBackfill(Findings findings) {
    findings.expect(
        "status shows a backfill",
        hasWeir() && bench.await(() -> ofRegion(bench.node(), "backfill").isPresent()),
        true);
  }

  /** A field of the run's first Region in that node's status. */
  Optional<JsonElement> ofRegion(Node node, String field) {
    return first(node, "queues", field);
  }

  /** The rows that backfill has sent to the run's group from the first node. */
  public long backfilledRows() {
    return first(bench.node(), "groups", "backfilled_rows").map(JsonElement::getAsLong).orElse(0L);
  }

  private Optional<JsonElement> first(Node node, String list, String field) {
    if (!hasWeir()) {
      return Optional.empty();
    }
    return WeirCommand.on(node, "status", "--json", "--group", bench.group())
        .json(JsonObject.class)
        .getAsJsonArray(list)
        .asList()
        .stream()
        .map(one -> one.getAsJsonObject().get(field))
        .filter(value -> value != null && !value.isJsonNull())
        .findFirst();
  }
}
