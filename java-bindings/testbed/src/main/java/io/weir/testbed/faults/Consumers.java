package io.weir.testbed.faults;

import io.weir.testbed.cluster.Signal;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.faults.ConsumerMain.Order;
import io.weir.testbed.scenario.Bench;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The consumer processes of all groups, and the faults that befall them. Each names its victims.
 */
final class Consumers implements AutoCloseable {
  private final Bench bench;
  private final List<Group> groups;
  private final Random random;
  private final boolean someAutoCommit;
  private final List<ConsumerProcess> sound = new ArrayList<>();
  private final List<ConsumerProcess> frozen = new ArrayList<>();
  private final List<ConsumerProcess> hoarding = new ArrayList<>();
  private final List<ConsumerProcess> ended = new ArrayList<>();
  private Order order = Order.WORK;
  private int started;

  Consumers(Bench bench, List<Group> groups, long seed, boolean someAutoCommit) {
    this.someAutoCommit = someAutoCommit;
    this.bench = bench;
    this.groups = groups;
    this.random = new Random(seed);
  }

  /** Ends each fault, replaces those that have gone under other ids, and tells all to poll. */
  void heal() {
    order = Order.WORK;
    restore();
  }

  /** The same, but they poll only if they did before. Returns when all are subscribed. */
  void bringBack() {
    restore();
    awaitObeying();
  }

  void awaitObeying() {
    sound.forEach(consumer -> consumer.awaitObeying(order));
  }

  void stopPolling() {
    order = Order.REST;
    sound.forEach(consumer -> consumer.tell(order));
    awaitObeying();
  }

  String killOne() {
    ConsumerProcess victim = takeAny();
    victim.kill();
    ended.add(victim);
    return victim.name();
  }

  /** A new process takes the name of the one that was killed. */
  String restartOne() {
    ConsumerProcess victim = takeAny();
    victim.kill();
    start(victim.group(), victim.name());
    return victim.name();
  }

  String freezeOne() {
    ConsumerProcess victim = takeAny();
    victim.send(Signal.STOP);
    frozen.add(victim);
    return victim.name();
  }

  String makeOneNeverCommit() {
    ConsumerProcess victim = takeAny(one -> !one.autoCommits());
    hoarding.add(victim);
    victim.tell(Order.NEVER_COMMIT);
    victim.awaitObeying(Order.NEVER_COMMIT);
    return victim.name();
  }

  String closeAll() {
    List<ConsumerProcess> all = takeAll();
    all.forEach(consumer -> consumer.tell(Order.CLOSE));
    all.forEach(ConsumerProcess::awaitEnd);
    return stillListed(all);
  }

  String killAll() {
    List<ConsumerProcess> all = takeAll();
    all.forEach(ConsumerProcess::kill);
    return stillListed(all);
  }

  /** Kills them all, and waits until IoTDB has given them up. */
  String timeAllOut() {
    List<ConsumerProcess> all = takeAll();
    all.forEach(ConsumerProcess::kill);
    Wait.until(bench.patience(), () -> listed(all).isEmpty());
    return stillListed(all);
  }

  /** A consumer that IoTDB has dropped polls emptily for good, and its peers would hide that. */
  List<String> unsubscribed() {
    List<String> found = Wait.until(bench.patience(), this::unsubscribedNow, List::isEmpty);
    if (!found.isEmpty()) {
      sound.forEach(consumer -> consumer.send(Signal.QUIT));
    }
    return found;
  }

  private List<String> unsubscribedNow() {
    Map<Group, Listing> listings = listings();
    return sound.stream()
        .filter(
            one ->
                !one.group().topics().stream()
                    .allMatch(topic -> listings.get(one.group()).has(one.name(), topic)))
        .map(
            one ->
                "%s of group %s polls, and is no longer subscribed"
                    .formatted(one.name(), one.group().name()))
        .toList();
  }

  private void restore() {
    frozen.forEach(consumer -> consumer.send(Signal.CONT));
    sound.addAll(frozen);
    sound.addAll(hoarding);
    frozen.clear();
    hoarding.clear();
    sound.forEach(consumer -> consumer.tell(order));
    for (Group group : groups) {
      while (sound.stream().filter(one -> one.group().equals(group)).count() < group.size()) {
        start(group, "consumer_" + started++);
      }
    }
  }

  /** A group's first consumer commits by hand. */
  private void start(Group group, String name) {
    boolean autoCommits =
        someAutoCommit
            && sound.stream().anyMatch(one -> one.group().equals(group) && !one.autoCommits());
    ConsumerProcess consumer = new ConsumerProcess(bench, group, name, autoCommits);
    consumer.tell(order);
    sound.add(consumer);
  }

  private ConsumerProcess takeAny() {
    return takeAny(one -> true);
  }

  private ConsumerProcess takeAny(Predicate<ConsumerProcess> fit) {
    if (sound.stream().noneMatch(fit)) {
      restore();
    }
    awaitObeying();
    List<ConsumerProcess> some = sound.stream().filter(fit).toList();
    ConsumerProcess victim = some.get(random.nextInt(some.size()));
    sound.remove(victim);
    return victim;
  }

  /**
   * A dead consumer stays subscribed if the nodes restart before they time it out. It would be a
   * spare that keeps its group alive, so it is closed first.
   */
  private List<ConsumerProcess> takeAll() {
    bringBack();
    for (ConsumerProcess ghost : listed(ended)) {
      ConsumerMain.open(
              bench.settings(ghost.name()), ghost.group().name(), ghost.group().tableModel(), false)
          .close();
    }
    ended.clear();
    ended.addAll(sound);
    sound.clear();
    return List.copyOf(ended);
  }

  private String stillListed(List<ConsumerProcess> some) {
    return "IoTDB still lists %d of the %d".formatted(listed(some).size(), some.size());
  }

  private List<ConsumerProcess> listed(List<ConsumerProcess> some) {
    Map<Group, Listing> listings = listings();
    return some.stream().filter(one -> listings.get(one.group()).hasAnywhere(one.name())).toList();
  }

  private Map<Group, Listing> listings() {
    return groups.stream()
        .collect(Collectors.toMap(group -> group, group -> Listing.of(bench.cluster(), group)));
  }

  @Override
  public void close() {
    Stream.of(sound, frozen, hoarding, ended).flatMap(List::stream).forEach(ConsumerProcess::kill);
  }
}
