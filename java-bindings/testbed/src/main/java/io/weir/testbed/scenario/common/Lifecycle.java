package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** Unsubscribing and dropping a topic leave nothing behind, even with an event in flight. */
public record Lifecycle(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "Unsubscribe, drop the topic, create it again";
  }

  @Override
  public Setup setup() {
    return Setups.sizedEvents(mode);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String old = bench.region("a");
    String topic = bench.topic("reused", mode, bench.root() + ".a.**");
    Consumer leaver = bench.consumer("leaver", topic);
    Consumer stayer = bench.consumer("stayer", topic);
    bench.write(old, 10, Long.BYTES);
    bench.flush();
    bench.drain(leaver);
    leaver.unsubscribe(topic);
    bench.write(old, 10, Long.BYTES);
    bench.flush();
    bench.drain(stayer);
    findings.expect("the other consumer takes over", bench.ledger().missing() == 0, true);

    bench.writeUnexpected(old, 10, Long.BYTES);
    bench.flush();
    List<Delivery> inFlight = bench.read(stayer);
    stayer.unsubscribe(topic);
    bench.sql().execute("drop topic " + topic);
    findings.note("rows in flight at the drop", Delivery.rowCount(inFlight));
    if (bench.cluster().side() == Side.WEIR) {
      findings.expect("queues left", bench.awaitStatus(topic, List::size, size -> size == 0), 0);
    }

    String fresh = bench.region("b");
    stayer.subscribe(bench.topic("reused", mode, bench.root() + ".b.**"));
    bench.write(fresh, 10, Long.BYTES);
    bench.flush();
    bench.drainFully(stayer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
