package io.weir.testbed.chaos;

import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Eight or so consumer processes, and the faults that befall them. */
final class Consumers implements AutoCloseable {
  private static final int COUNT = 8;

  private final Bench bench;
  private final String[] topics;
  private final Random random;
  private final List<ConsumerProcess> running = new ArrayList<>();
  private final List<ConsumerProcess> paused = new ArrayList<>();
  private int started;
  private int kills;
  private int pauses;

  Consumers(Bench bench, String[] topics, long seed) {
    this.bench = bench;
    this.topics = topics;
    this.random = new Random(seed);
    while (running.size() < COUNT) {
      add();
    }
  }

  /** Does one thing to one consumer, and says what. */
  String disturb() {
    int choice = random.nextInt(4);
    if (choice == 0 && !paused.isEmpty()) {
      resumeAll();
      return "resumed the paused consumers";
    }
    if (choice == 1 && paused.size() < 2) {
      ConsumerProcess victim = takeAny();
      victim.signal("STOP");
      paused.add(victim);
      pauses++;
      return "paused a consumer";
    }
    if (running.size() + paused.size() + random.nextInt(2) > COUNT) {
      takeAny().kill();
      kills++;
      return "killed a consumer";
    }
    add();
    return "added a consumer";
  }

  void resumeAll() {
    paused.forEach(consumer -> consumer.signal("CONT"));
    running.addAll(paused);
    paused.clear();
  }

  void report(Findings findings) {
    findings.note("consumers killed", kills);
    findings.note("consumers paused", pauses);
    findings.note("consumers added", started - COUNT);
  }

  private void add() {
    running.add(new ConsumerProcess(bench, "consumer_" + started++, topics));
  }

  private ConsumerProcess takeAny() {
    return running.remove(random.nextInt(running.size()));
  }

  @Override
  public void close() {
    resumeAll();
    running.forEach(ConsumerProcess::kill);
  }
}
