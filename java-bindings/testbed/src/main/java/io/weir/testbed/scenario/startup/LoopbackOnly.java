package io.weir.testbed.scenario.startup;

import io.weir.testbed.cluster.ListeningSockets;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** No node can be reached from another machine: they all have IoTDB's default password. */
public record LoopbackOnly() implements Scenario {
  private static final int CONFIG_NODE_PORTS = 2;
  private static final int DATA_NODE_PORTS = 6;

  @Override
  public String work() {
    return "The nodes' listening sockets";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String topic = bench.topic(Mode.LIVE);
    // Asking for the status must open no port either.
    bench.awaitStatus(topic, List::size, size -> true);
    List<InetAddress> addresses = new ArrayList<>(ListeningSockets.of(bench.node().pid()));
    addresses.addAll(ListeningSockets.of(bench.cluster().configNode().pid()));
    findings.expect("sockets", addresses.size(), CONFIG_NODE_PORTS + DATA_NODE_PORTS);
    addresses.removeIf(InetAddress::isLoopbackAddress);
    findings.expect("not on loopback", addresses, List.of());
  }
}
