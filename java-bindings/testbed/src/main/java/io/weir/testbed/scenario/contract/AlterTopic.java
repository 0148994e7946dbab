package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code alter topic} accepts holds. The statements enter by the last DataNode. */
public record AlterTopic(Setup setup) implements Scenario {
  /** Of Weir's refusal. */
  static final String SUBSCRIBED = "is subscribed by";

  @Override
  public String work() {
    return "alter topic changes what a topic selects; DataNodes: " + setup.dataNodes();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<Node> nodes = bench.cluster().dataNodes();
    try (Sql sql = new Sql(nodes.get(nodes.size() - 1))) {
      BothKinds.MODES.forEach(mode -> alter(bench, findings, sql, mode));
    }
    findings.expectEachRowOnce(bench.ledger());
  }

  private static void alter(Bench bench, Findings findings, Sql sql, Mode mode) {
    String database = bench.database(mode.kind());
    String narrow = database + ".a.**";
    String wide = database + ".**";
    List<String> devices = List.of(database + ".a.d", database + ".b.d");
    devices.forEach(bench::seed);
    String topic = bench.topic(mode.kind(), mode, narrow);
    Consumer first = bench.consumer("first", topic);

    Map<String, String> frozen = new LinkedHashMap<>();
    frozen.put("pattern", database + ".b");
    if (mode == Mode.LIVE) {
      frozen.put("start-time", "1000000");
      frozen.put("end-time", "1");
      frozen.put("format", Consumer.TS_FILE_FORMAT);
      frozen.put("source.path", wide);
    }
    String kind = mode.kind() + ": ";
    String widened = Answers.toAlter(sql, topic, "path", wide, SUBSCRIBED);
    findings.expect(kind + "a wider path", widened, Answers.REFUSED);
    bench.write(devices.get(0), BothKinds.ROWS, Long.BYTES);
    if (widened.equals(Answers.ACCEPTED)) {
      bench.write(devices.get(1), BothKinds.ROWS, Long.BYTES);
    }
    bench.flush();
    bench.drain(first);
    if (widened.equals(Answers.ACCEPTED)) {
      // The other changes would spoil the topic for the rest.
      return;
    }
    findings.expect(
        kind + "a narrower path",
        Answers.toAlter(sql, topic, "path", database + ".a.x", SUBSCRIBED),
        Answers.REFUSED);
    frozen.forEach(
        (key, value) ->
            findings.expect(
                kind + key, Answers.toAlter(sql, topic, key, value, SUBSCRIBED), Answers.REFUSED));
    findings.expect(
        kind + "mode, in IoTDB's words",
        Answers.toAlter(sql, topic, "mode", "snapshot", "is not supported"),
        Answers.REFUSED);
    Map.of("path", narrow, BothKinds.LEASE, "700000")
        .forEach(
            (key, value) ->
                findings.expect(
                    kind + (key.equals("path") ? "the same path" : "the lease"),
                    Answers.toAlter(sql, topic, key, value, SUBSCRIBED),
                    Answers.ACCEPTED));

    first.close();
    if (mode == Mode.CONSENSUS) {
      // Its backlog could not come again, so only the user may end this subscription.
      findings.expect(
          kind + "a wider path, with no consumer",
          Answers.toAlter(sql, topic, "path", wide, "drop subscription"),
          Answers.REFUSED);
      bench.consumer("last", topic).unsubscribe(topic);
    }
    findings.expect(
        kind + "a wider path, when all have gone",
        Answers.toAlter(sql, topic, "path", wide, SUBSCRIBED),
        Answers.ACCEPTED);
    // A new pipe begins with the rows that are stored.
    bench.sql().execute("delete from " + wide + " where time > " + Row.SEED_TIME);
    Consumer second = bench.consumer("second", topic);
    devices.forEach(device -> bench.write(device, BothKinds.ROWS, Long.BYTES));
    bench.flush();
    bench.drain(second);
  }
}
