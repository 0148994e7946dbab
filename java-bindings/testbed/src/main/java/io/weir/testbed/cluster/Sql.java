package io.weir.testbed.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iotdb.isession.SessionDataSet;
import org.apache.iotdb.rpc.IoTDBConnectionException;
import org.apache.iotdb.rpc.StatementExecutionException;
import org.apache.iotdb.session.Session;
import org.apache.tsfile.write.record.Tablet;

/** A stock session with one DataNode. What IoTDB refuses is an {@link IllegalStateException}. */
public final class Sql implements AutoCloseable {
  /** Something to do with the session. */
  public interface Call {
    void run(Session session) throws IoTDBConnectionException, StatementExecutionException;
  }

  private final Session session;

  public Sql(Node node) {
    this(builder(node));
  }

  private Sql(Session.Builder builder) {
    session = builder.build();
    call("connect", Session::open);
  }

  /** A session of the table model. */
  public static Sql forTables(Node node) {
    return new Sql(builder(node).sqlDialect("table"));
  }

  public static Sql forTables(Node node, String database) {
    return new Sql(builder(node).sqlDialect("table").database(database));
  }

  /** A session of the model that the database belongs to. */
  public static Sql inModelOf(String database, Node node) {
    return isOfTree(database) ? new Sql(node) : forTables(node);
  }

  static boolean isOfTree(String database) {
    return database.startsWith("root.");
  }

  /** Executes a statement that IoTDB may refuse for a while after a node has come or gone. */
  static void insist(Supplier<Sql> connect, String statement) {
    Wait.retrying(
        () -> {
          try (Sql sql = connect.get()) {
            sql.execute(statement);
            return statement;
          }
        });
  }

  private static Session.Builder builder(Node node) {
    return new Session.Builder()
        .host(NodeSettings.ADDRESS)
        .port(node.clientPort())
        .enableAutoFetch(false)
        .enableRedirection(false)
        .maxRetryCount(1);
  }

  public void execute(String statement) {
    call(statement, session -> session.executeNonQueryStatement(statement));
  }

  public void insert(Tablet tablet) {
    call("insert", session -> session.insertTablet(tablet, true));
  }

  /** The rows of the result, as text by column name. */
  public List<Map<String, String>> query(String statement) {
    List<Map<String, String>> rows = new ArrayList<>();
    call(
        statement,
        session -> {
          try (SessionDataSet result = session.executeQueryStatement(statement)) {
            SessionDataSet.DataIterator cursor = result.iterator();
            while (cursor.next()) {
              Map<String, String> row = new HashMap<>();
              for (String column : result.getColumnNames()) {
                row.put(column, cursor.getString(column));
              }
              rows.add(row);
            }
          }
        });
    return rows;
  }

  @Override
  public void close() {
    try {
      session.close();
    } catch (IoTDBConnectionException nodeIsDown) {
      // The session went with its node.
    }
  }

  public void call(String what, Call call) {
    try {
      call.run(session);
    } catch (IoTDBConnectionException | StatementExecutionException e) {
      throw new IllegalStateException(what + ": " + e.getMessage(), e);
    }
  }
}
