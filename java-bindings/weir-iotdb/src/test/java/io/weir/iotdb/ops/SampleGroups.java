package io.weir.iotdb.ops;

import io.weir.Backlog;
import io.weir.Broker;
import io.weir.Budget;
import io.weir.GroupFailedException;
import io.weir.HostQueue;
import io.weir.PollRequest;
import io.weir.Response;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.HostFacts;
import io.weir.iotdb.broker.Protocol;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.store.PageStore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.FakeClock;
import io.weir.iotdb.weave.HookFailures;
import io.weir.iotdb.weave.PartReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Groups over the real core, in the states that an operator meets. */
public final class SampleGroups implements HostFacts, AutoCloseable {
  private static final Budget BUDGET = Budget.of(900).withHardLimit(1000);

  public final FakeClock clock = new FakeClock();
  public final HookFailures hookFailures = new HookFailures();
  public final Groups all;

  private final List<Runnable> detachments = new ArrayList<>();

  public SampleGroups() {
    this(AgentOptions.parse("max-attempts=1"));
  }

  public SampleGroups(AgentOptions options) {
    all = new Groups(options, this, new LossBook(clock), clock);
  }

  /** The status of those groups on a host with the pipe broker and these further parts. */
  public static NodeStatus statusOf(
      Groups groups, Clock clock, HookFailures hookFailures, PartReport... parts) {
    List<PartReport> fitted = new ArrayList<>(Arrays.asList(parts));
    fitted.add(0, new PartReport("pipe", PartReport.State.ON, null, Collections.emptyList()));
    HostReport host = new HostReport("2.0.12", fitted, Collections.singletonList("pipe"));
    PageStore pages = new PageStore(0, groups.options().spillDir(), clock);
    return new NodeStatus(groups, pages, new Protocol(), hookFailures, () -> host, clock);
  }

  public NodeStatus status(PartReport... parts) {
    return statusOf(all, clock, hookFailures, parts);
  }

  public Group group(String name) {
    return all.find(name).get();
  }

  /**
   * Exclusive topic "orders", owned by "ann": Region 9 is blocked by 5,000 bytes, 10 has 3 entries
   * in flight, 11 is inactive. Shared topic "audit", polled by "bob": Region 2 is caught up.
   */
  public void busy(String name) {
    Broker<Object> broker = open(name, "orders", TopicMode.EXCLUSIVE, Storage.BUILT_IN).broker();
    open(name, "audit", TopicMode.SHARED, Storage.BUILT_IN);
    for (int region = 9; region <= 11; region++) {
      broker.addQueue("orders", "DataRegion[" + region + "]");
    }
    broker.setActive("orders", "DataRegion[11]", false);
    broker.addQueue("audit", "DataRegion[2]");
    broker.offer("orders", "DataRegion[9]", "large", 5000, 1);
    broker.offer("orders", "DataRegion[10]", "small", 100, 3);
    // The first poll takes the small event, so that the second is empty.
    broker.poll("ann", Collections.singleton("orders"), BUDGET);
    broker.poll("ann", Collections.singleton("orders"), BUDGET);
    broker.poll("bob", Collections.singleton("audit"), BUDGET);
  }

  /** Topic "orders" has events 1 and 2 parked in Region 1, and event 1 in Region 2. */
  void parking(String name) {
    Broker<Object> broker = open(name, "orders", TopicMode.SHARED, Storage.BUILT_IN).broker();
    broker.addQueue("orders", "DataRegion[1]");
    broker.addQueue("orders", "DataRegion[2]");
    for (int region : new int[] {1, 1, 2}) {
      broker.offer("orders", "DataRegion[" + region + "]", "poison", 10, 1);
      Response<Object> response = broker.poll("ann", Collections.singleton("orders"), BUDGET);
      broker.nack(response.token(0));
    }
  }

  /** The host keeps topic "orders": Region 1 has a lag of 70, and that of Region 2 is unknown. */
  public void dormant(String name) {
    Broker<Object> broker = open(name, "orders", TopicMode.EXCLUSIVE, Storage.HOST).broker();
    broker.bind("orders", "DataRegion[1]", new IdleQueue(backlog -> backlog.pending(70)));
    broker.bind("orders", "DataRegion[2]", new IdleQueue(Backlog::unknown));
  }

  /** The host keeps topic "orders", and this node takes itself for the leader of Region 1. */
  public void leading(String name, long lag) {
    Topic consensus =
        new Topic() {
          @Override
          public boolean followsLeaders() {
            return true;
          }
        };
    led(name, lag, consensus);
  }

  /** Likewise, with what that adapter says of it. */
  public void led(String name, long lag, Topic adapter) {
    open(name, "orders", TopicMode.EXCLUSIVE, Storage.HOST, adapter)
        .broker()
        .bind("orders", "DataRegion[1]", new IdleQueue(backlog -> backlog.pending(lag)));
  }

  /** An event of topic "orders" has failed that often. */
  public void failing(String name, int attempts) {
    Broker<Object> broker = open(name, "orders", TopicMode.SHARED, Storage.BUILT_IN).broker();
    broker.addQueue("orders", "DataRegion[1]");
    broker.offer("orders", "DataRegion[1]", "poison", 10, 1);
    broker.configure("backoff-ms", "0");
    for (int attempt = 0; attempt < attempts; attempt++) {
      broker.nack(broker.poll("ann", Collections.singleton("orders"), BUDGET).token(0));
    }
  }

  /** The group, its topic, its Region and the consumer that owns it all have this name. */
  public void allCalled(String name) {
    Broker<Object> broker = open(name, name, TopicMode.EXCLUSIVE, Storage.BUILT_IN).broker();
    broker.addQueue(name, name);
    broker.offer(name, name, "poison", 10, 1);
    broker.nack(broker.poll(name, Collections.singleton(name), BUDGET).token(0));
  }

  void failed(String name) {
    Broker<Object> broker = open(name, "orders", TopicMode.SHARED, Storage.BUILT_IN).broker();
    try {
      broker.forceFailure();
    } catch (GroupFailedException expected) {
      // The group does not know yet: the next reader finds out.
    }
  }

  public Group open(String group, String topic, TopicMode mode, Storage storage) {
    return open(group, topic, mode, storage, new Topic() {});
  }

  Group open(String group, String topic, TopicMode mode, Storage storage, Topic adapter) {
    detachments.add(() -> all.detach(group, topic));
    return all.attach(group, topic, mode, storage, adapter);
  }

  @Override
  public Duration lease() {
    return Duration.ofHours(1);
  }

  @Override
  public Optional<Duration> consumerTimeout() {
    return Optional.of(Duration.ofHours(1));
  }

  @Override
  public Set<String> subscribedTopics(String group, String consumer) {
    return new HashSet<>(Arrays.asList("orders", "audit", group));
  }

  @Override
  public void close() {
    detachments.forEach(Runnable::run);
    detachments.clear();
  }

  private static final class IdleQueue implements HostQueue<Object> {
    private final Consumer<Backlog> backlog;

    IdleQueue(Consumer<Backlog> backlog) {
      this.backlog = backlog;
    }

    @Override
    public void report(Backlog into) {
      backlog.accept(into);
    }

    @Override
    public Object take(PollRequest request) {
      return null;
    }

    @Override
    public long sizeBytes(Object event) {
      throw new AssertionError("it has no events");
    }

    @Override
    public boolean putBack(String consumer, Object event) {
      throw new AssertionError("it has no events");
    }

    @Override
    public void nack(String consumer, Object event) {
      throw new AssertionError("it has no events");
    }
  }
}
