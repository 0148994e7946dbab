package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Bookmark;
import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import java.util.List;

/** A consumer's position must not lie past rows that have gone to nobody yet. */
public record SharedSeek() implements Scenario {
  private static final int CALLS = 12;

  @Override
  public String work() {
    return "Two of 4 consumers call seekAfter(positions()) in the middle of a backlog";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Load load = bench.load(Style.TABLETS, bench.database("a"), Sharing.SHAPE);
    String topic = bench.topic(Mode.CONSENSUS);
    Workers workers = new Workers(bench, topic, Habit.AUTO_COMMIT);
    List<String> names = Crowd.numbered(4);
    List<Consumer> consumers = names.stream().map(workers::subscribe).toList();
    long start = System.nanoTime();
    long leastOwed = Long.MAX_VALUE;
    for (Consumer seeker : List.of(consumers.get(0), consumers.get(3))) {
      load.write(CALLS / 2);
      long goal = bench.ledger().missing() - CALLS * 1000 / 6;
      names.forEach(name -> workers.start(name, Workers.ROW_TIME));
      bench.await(() -> bench.ledger().missing() <= goal);
      workers.pause(names);
      leastOwed = Math.min(leastOwed, bench.ledger().missing());
      Bookmark.of(seeker, topic).seekAfter(seeker);
    }
    names.forEach(name -> workers.start(name, Workers.ROW_TIME));
    workers.noteTimeToFinish(start, findings);
    findings.note("least rows owed at a seek", leastOwed);
    findings.note("rows repeated", bench.ledger().repeated());
    workers.expectOrder(findings);
  }
}
