package io.weir.testbed.scenario.devices;

import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.backfill.Operator;
import io.weir.testbed.scenario.losses.Alarms;

/** A device whose row has used up its attempts is parked, listed, and tried again on request. */
public record ParkedDevice() implements Scenario {
  @Override
  public String work() {
    return "max-attempts=3 parks one device; it is listed and retried";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Operator operator = new Operator(bench);
    operator.set("group." + bench.group() + ".max-attempts = 3");
    SickDevice sick = new SickDevice(bench);
    long start = System.nanoTime();
    sick.write(2);
    if (operator.hasWeir()) {
      findings.expect("the device is listed as parked", bench.await(sick::isParked), true);
    }
    int tries = sick.failures();
    sick.write(2);
    findings.expect("rows of other devices missing", bench.ledger().missing(), 0);
    findings.expect("tries while it is parked", sick.failures() - tries, 0);
    sick.cure();
    if (operator.hasWeir()) {
      findings.expect("retry exits with", sick.command("retry").exitCode(), 0);
    }
    sick.release();
    sick.workers().noteTimeToFinish(start, findings);
    sick.workers().expectOrder(findings);
    new Alarms(bench).expectNone(findings);
  }
}
