package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import java.util.List;

/**
 * A consumer commits its second response and not its first, and dies in the middle of its third.
 * What comes again must be followed by the later rows of its devices.
 */
public record DeathInResponse() implements Scenario {
  private static final String VICTIM = "victim";

  @Override
  public String work() {
    return "One of 4 consumers dies in the middle of a response";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Load load = bench.load(Style.TABLETS, bench.database("a"), Sharing.SHAPE);
    bench.closeAtEnd(VICTIM);
    Workers workers = new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.COMMIT_EACH);
    Consumer victim = workers.subscribe(VICTIM);
    long start = System.nanoTime();
    load.write(1);
    List<Row> first = rows(bench.read(victim));
    first.forEach(row -> workers.journal().done(VICTIM, row));
    for (String name : Crowd.numbered(3)) {
      workers.subscribe(name);
      workers.start(name, Workers.ROW_TIME);
    }
    load.write(1);
    List<Delivery> second = bench.read(victim);
    rows(second).forEach(row -> workers.journal().done(VICTIM, row));
    bench.accept(victim, second);
    // Only half of the devices get newer rows, which would hide a stale value.
    List<String> held = first.stream().map(Row::device).distinct().toList();
    load.writeTo(held.subList(0, (held.size() + 1) / 2));
    List<Row> third = rows(bench.read(victim));
    third.subList(0, third.size() / 2).forEach(row -> workers.journal().done(VICTIM, row));
    victim.cut();
    findings.expectAtLeast("rows that it held", Math.min(first.size(), third.size()), 1);
    workers.noteTimeToFinish(start, findings);
    findings.note("rows repeated", bench.ledger().repeated());
    workers.expectOrder(findings);
  }

  private static List<Row> rows(List<Delivery> response) {
    return response.stream().flatMap(event -> event.rows().stream()).toList();
  }
}
