package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.BothKinds;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Alters subscribed table topics. A tree topic of the same name has no subscription. */
public record AlterTableTopic() implements Scenario {
  @Override
  public String work() {
    return "alter topic changes what a table topic selects";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.group();
    Map<Mode, String> topics = new EnumMap<>(Mode.class);
    BothKinds.MODES.forEach(mode -> topics.put(mode, bench.topic(mode.kind(), mode, "root.a.**")));
    Sql tables = Tables.create(bench, List.of("consensus", "pipe"), List.copyOf(topics.values()));
    topics.forEach(
        (mode, topic) -> {
          String table = mode.kind();
          tables.execute(
              "create topic %s with ('database'='%s','table'='%s','mode'='%s')"
                  .formatted(topic, database, table, mode.attribute()));
          Consumer consumer = bench.subscribe(Consumer.pullTables(bench.settings(table)), topic);
          for (String key : List.of("database", "table")) {
            findings.expect(
                table + ": " + key,
                Answers.toAlter(tables, topic, key, "other", AlterTopic.SUBSCRIBED),
                Answers.REFUSED);
          }
          findings.expect(
              table + ": column-filter",
              Answers.toAlter(
                  tables, topic, "column-filter", "column_name = \"v\"", AlterTopic.SUBSCRIBED),
              Answers.ACCEPTED);
          findings.expect(
              table + ": the tree topic's path",
              Answers.toAlter(bench.sql(), topic, "path", "root.b.**", AlterTopic.SUBSCRIBED),
              Answers.ACCEPTED);
          bench.writeTable(tables, database, table, BothKinds.ROWS);
          bench.flush();
          bench.drain(consumer);
        });
    findings.expectEachRowOnce(bench.ledger());
  }
}
