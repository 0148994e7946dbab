package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A write is several entries of a pipe topic, and the node restarts between their commits. */
public record PartlyCommitted(Kind kind) implements Scenario {
  /** IoTDB commits its batches whole, and puts at most 100 tablets into one. */
  private static final Load.Shape SHAPE = new Load.Shape(250, 2);

  /** What makes several entries of the write. */
  public enum Kind {
    TABLETS(Style.TABLETS, "All but the last message of one insertTablets are committed"),
    RECORDS(Style.RECORDS, "All but the last message of late and new records are committed"),
    NARROW(Style.TABLETS, "A topic has only the last tablet of a write, which is not committed"),
    /** The progress must still reach a write's end. */
    WHOLE(Style.TABLETS, "All of one insertTablets is committed");

    private final Style style;
    private final String work;

    Kind(Style style, String work) {
      this.style = style;
      this.work = work;
    }
  }

  @Override
  public String work() {
    return kind.work + "; a restart";
  }

  @Override
  public Setup setup() {
    return Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    String path = pathIn(database);
    // Each load counts its times from 1, so the second one's rows are late for these devices.
    Load early = load(bench, database, path, new Load.Shape(SHAPE.devices() / 2, SHAPE.rows()));
    early.write(1);
    bench.flush();
    Load load = load(bench, database, path, SHAPE);
    String topic = bench.topic("some", Mode.LIVE, path + ".**");
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    bench.drainFully(consumer);

    load.write(1);
    List<Delivery> messages = bench.readAll(consumer);
    findings.expectAtLeast("messages", messages.size(), kind == Kind.NARROW ? 1 : 2);
    bench.accept(consumer, messages.subList(0, messages.size() - (kind == Kind.WHOLE ? 0 : 1)));
    bench.flush();
    // The ConfigNode collects the progress meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    if (kind == Kind.WHOLE) {
      findings.expect("rows repeated", bench.ledger().repeated(), 0);
    }
  }

  /** IoTDB cuts an entry into its devices' tablets if the topic is less than the database. */
  private String pathIn(String database) {
    String devices = database + "." + kind.style.word();
    return switch (kind) {
      case TABLETS, WHOLE -> database;
      case RECORDS -> devices;
      case NARROW -> devices + ".d" + (SHAPE.devices() - 1);
    };
  }

  private Load load(Bench bench, String database, String path, Load.Shape shape) {
    Load load =
        new Load(
            bench.cluster(),
            kind.style,
            database,
            shape,
            call ->
                bench
                    .ledger()
                    .expect(
                        call.rows().stream()
                            .filter(row -> row.device().startsWith(path))
                            .toList()));
    bench.atEnd(load::close);
    return load;
  }
}
