package io.weir.testbed.scenario.pipe;

import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Fleet;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** With {@code exclusive=*} each Region of a pipe topic has one owner. */
public record ExclusiveRegions() implements Scenario {
  private static final int COUNT = 40;

  @Override
  public String work() {
    return "40 Regions, 40 consumers, exclusive=*";
  }

  @Override
  public Setup setup() {
    Setup setup = Setup.PLAIN.with(Setups.REGIONS, COUNT).withAgentOption("exclusive=*");
    if (!Host.has("org.apache.iotdb.db.pipe.source.dataregion.IoTDBDataRegionSource")) {
      return setup;
    }
    // By default later builds reserve more for 40 ring buffers, or 40 parsers, than they have.
    return setup
        .with("pipe_source_assigner_disruptor_ring_buffer_entry_size_in_bytes", 1024)
        .with("pipe_data_structure_tablet_size_in_bytes", 256 * 1024);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Fleet fleet = new Fleet(bench, "fleet", COUNT);
    Crowd crowd = new Crowd(bench, Crowd.numbered(COUNT), bench.topic(Mode.LIVE));
    for (int round = 0; round < 3; round++) {
      fleet.writeRound();
      bench.flush();
      bench.awaitRows();
    }
    findings.expect("idle consumers", crowd.idle(), 0);
    findings.expect("of 480 devices, scattered", bench.ledger().scatteredDevices(), 0);
    findings.expectEachRowOnce(bench.ledger());
  }
}
