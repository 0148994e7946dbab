package io.weir.testbed.faults;

import io.weir.testbed.cluster.Signal;
import io.weir.testbed.faults.ConsumerMain.Order;
import io.weir.testbed.scenario.Bench;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** One consumer process for each Region, and the faults that befall them. */
final class Consumers implements AutoCloseable {
  private final Bench bench;
  private final List<String> topics;
  private final History history;
  private final Random random;
  private final List<ConsumerProcess> sound = new ArrayList<>();
  private final List<ConsumerProcess> frozen = new ArrayList<>();
  private final List<ConsumerProcess> hoarding = new ArrayList<>();
  private Order order = Order.WORK;
  private int started;

  Consumers(Bench bench, List<String> topics, History history, long seed) {
    this.bench = bench;
    this.topics = topics;
    this.history = history;
    this.random = new Random(seed);
  }

  /** Ends each fault, replaces the dead, and has all poll. */
  void heal() {
    frozen.forEach(consumer -> consumer.send(Signal.CONT));
    sound.addAll(frozen);
    sound.addAll(hoarding);
    frozen.clear();
    hoarding.clear();
    while (sound.size() < Schedule.REGIONS) {
      start("consumer_" + started++);
    }
    tellAll(Order.WORK);
  }

  void stopPolling() {
    tellAll(Order.REST);
  }

  void killOne() {
    takeAny().kill();
  }

  /** A new process takes the name of the one that was killed. */
  void restartOne() {
    ConsumerProcess victim = takeAny();
    victim.kill();
    start(victim.name());
    tellAll(order);
  }

  /** Kills them all, and starts others under their names. */
  void restartAll() {
    List<ConsumerProcess> all = Stream.of(sound, frozen, hoarding).flatMap(List::stream).toList();
    Stream.of(sound, frozen, hoarding).forEach(List::clear);
    for (ConsumerProcess victim : all) {
      victim.kill();
      start(victim.name());
    }
  }

  void freezeOne() {
    ConsumerProcess victim = takeAny();
    victim.send(Signal.STOP);
    frozen.add(victim);
  }

  void makeOneNeverCommit() {
    ConsumerProcess victim = takeAny();
    hoarding.add(victim);
    victim.tell(Order.NEVER_COMMIT);
    victim.awaitObeying(Order.NEVER_COMMIT);
  }

  private void tellAll(Order next) {
    order = next;
    sound.forEach(consumer -> consumer.tell(next));
    sound.forEach(consumer -> consumer.awaitObeying(next));
  }

  private void start(String name) {
    sound.add(new ConsumerProcess(bench, name, topics, history));
  }

  private ConsumerProcess takeAny() {
    return sound.remove(random.nextInt(sound.size()));
  }

  @Override
  public void close() {
    Stream.of(sound, frozen, hoarding).flatMap(List::stream).forEach(ConsumerProcess::kill);
  }
}
