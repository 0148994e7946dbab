package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.concurrent.CompletableFuture;

/** The news of a new Region's leader comes in the midst of a subscribe, which overwrites it. */
public record LeaderWhileBinding() implements Scenario {
  @Override
  public String work() {
    return "A Region's leader is announced while its queue is bound";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    // The schema's Region has routes too, which must be out of the way.
    String device = bench.database("a") + ".d";
    bench.sql().execute("create timeseries " + device + ".v with datatype=BLOB");
    Wait.sleep(Bench.QUIET);

    Hold routes = Hold.at(bench, bench.cluster().configNode(), Delay.SENDING_ROUTES);
    bench.seed(device);
    routes.awaitReached();
    // With a topic there already, the ConfigNode would announce the leader a second time.
    Wait.sleep(Bench.QUIET);
    String topic = bench.topic(Mode.CONSENSUS);

    Hold binding = Hold.at(bench, bench.node(), Delay.QUEUE_BOUND);
    CompletableFuture<Consumer> subscribing =
        CompletableFuture.supplyAsync(() -> bench.consumer("reader", topic));
    binding.awaitReached();
    Hold applied = Hold.watch(bench, bench.node(), Delay.ROUTES_APPLIED);
    routes.lift();
    applied.awaitReached();
    binding.lift();

    Consumer consumer = subscribing.join();
    bench.writeEntries(device, 5, Long.BYTES);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
