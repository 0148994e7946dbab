package io.weir.testbed.scenario.contract;

import io.weir.testbed.cluster.Sql;
import io.weir.testbed.scenario.Bench;
import java.util.List;

/** A database of the table model, which has the name of the run's group. */
final class Tables {
  private Tables() {}

  /** Returns a session of that model. The topics and the database are dropped at the end. */
  static Sql create(Bench bench, List<String> tables, List<String> topics) {
    String database = bench.group();
    Sql sql = Sql.forTables(bench.node());
    bench.atEnd(
        () -> {
          try (sql) {
            if (!bench.cluster().isStopped()) {
              topics.forEach(topic -> sql.execute("drop topic if exists " + topic));
              sql.execute("drop database " + database);
            }
          }
        });
    sql.execute("create database " + database);
    for (String table : tables) {
      sql.execute("create table %s.%s(v blob field)".formatted(database, table));
      // As for a tree database, a row that consumers pass over makes the Region.
      sql.execute("insert into %s.%s(time, v) values (0, X'00')".formatted(database, table));
    }
    return sql;
  }
}
