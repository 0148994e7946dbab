package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.Random;

/**
 * Rows are written, overwritten, loaded and flushed by chance. In each round they first outgrow the
 * pipe memory, and then go on while a new consumer catches up.
 */
public record Churn(boolean tables, int nodes) implements Scenario {
  private static final int ROWS = 20;
  private static final int ROUNDS = 6;
  private static final int STEPS = 60;
  private static final int ROUNDS_TO_A_RESTART = 3;

  @Override
  public String work() {
    return "Overwrites by chance, while consumers come and go and "
        + (nodes == 1 ? "the node restarts" : "the leader changes")
        + (tables ? ": table model" : "");
  }

  @Override
  public Setup setup() {
    return Mirror.HURRIED.withDataNodes(nodes);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Mirror mirror = new Mirror(bench, tables);
    Steps steps = new Steps(bench, mirror);
    String topic = mirror.topic("all");
    Consumer consumer = mirror.consumer("first", topic);
    for (int round = 1; round <= ROUNDS; round++) {
      consumer.close();
      for (int step = 0; step < STEPS; step++) {
        steps.take(10 * Bench.KIB);
      }
      consumer = mirror.consumer("reader" + round, topic);
      for (int step = 0; step < STEPS; step++) {
        steps.take(Long.BYTES);
        mirror.take(consumer, consumer.poll(Duration.ofMillis(100)));
        if (round % ROUNDS_TO_A_RESTART == 2 && step == round) {
          consumer.close();
          restartPipe(bench, new Region(bench.cluster(), mirror.database));
          consumer = mirror.consumer("restarted" + round, topic);
        }
      }
    }
    mirror.drain(consumer);
    mirror.expectStoredValues(findings);
    findings.note("rows repeated", mirror.versions.repeated());
  }

  private void restartPipe(Bench bench, Region region) {
    if (nodes == 1) {
      bench.node().stop();
      bench.restart(bench.cluster().side());
    } else {
      region.awaitReplicated();
      region.moveLeaderTo(region.followers().get(0));
    }
  }

  private static final class Steps {
    private final Random random = new Random(1);
    private final Bench bench;
    private final Mirror mirror;
    private int next = 1 + 2 * ROWS;

    Steps(Bench bench, Mirror mirror) {
      this.bench = bench;
      this.mirror = mirror;
      mirror.write(1, 2 * ROWS);
    }

    void take(int valueBytes) {
      int chance = random.nextInt(100);
      int recent = next - ROWS - random.nextInt(Math.min(next - ROWS, 10 * ROWS));
      if (chance < 55) {
        mirror.write(next, ROWS, valueBytes);
        next += ROWS;
      } else if (chance < 90) {
        mirror.write(recent, ROWS, valueBytes);
      } else if (chance < 97) {
        bench.flush();
      } else {
        // The database prefers a loaded file to the later writes of a file that was open before.
        bench.flush();
        mirror.load(recent, ROWS);
      }
    }
  }
}
