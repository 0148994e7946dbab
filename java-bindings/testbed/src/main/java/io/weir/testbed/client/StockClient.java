package io.weir.testbed.client;

import static io.weir.testbed.client.Members.get;
import static io.weir.testbed.client.Members.invoke;
import static io.weir.testbed.client.Members.read;

import io.weir.testbed.cluster.Host;
import java.io.File;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import org.apache.iotdb.rpc.subscription.config.ConsumerConfig;
import org.apache.iotdb.session.subscription.payload.SubscriptionMessage;
import org.apache.tsfile.write.record.Tablet;

/** The one place that knows how the stock client's names differ between IoTDB builds. */
final class StockClient {
  private static final String PACKAGE = "org.apache.iotdb.session.subscription.consumer.";
  static final boolean HAS_TREE_PACKAGE = Host.has(PACKAGE + "tree.SubscriptionTreePullConsumer");
  private static final boolean HAS_RECORD_HANDLER =
      Host.has("org.apache.iotdb.session.subscription.payload.SubscriptionRecordHandler");
  private static final boolean NAMES_REGIONS = Host.hasConsensusBroker();

  /** The stock consumer's methods, by their own names. */
  interface Calls {
    void open();

    void close();

    void subscribe(Set<String> topics);

    void unsubscribe(Set<String> topics);

    List<SubscriptionMessage> poll(long timeoutMs);

    List<SubscriptionMessage> poll(Set<String> topics, long timeoutMs);

    void commitSync(Iterable<SubscriptionMessage> messages);

    /** Protected: the client calls it whenever reading an event fails. */
    void nack(Iterable<SubscriptionMessage> messages);

    boolean allSnapshotTopicMessagesHaveBeenConsumed();

    void seekToBeginning(String topic);

    void seekToEnd(String topic);

    long getLatestWatermarkTimestamp();
  }

  static {
    if (HAS_TREE_PACKAGE) {
      giveEachListenerAThread();
    }
  }

  private StockClient() {}

  /**
   * A JVM's push consumers poll and listen on one pool, with a thread for every two cores. Here
   * each stands for a process, and must not wait for the others.
   */
  private static void giveEachListenerAThread() {
    try {
      Method resize =
          load("base.SubscriptionExecutorServiceManager")
              .getDeclaredMethod("setControlFlowExecutorCorePoolSize", int.class);
      resize.setAccessible(true);
      resize.invoke(null, 16);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static Object newPullConsumer(Properties settings) {
    return create(
        HAS_TREE_PACKAGE ? "tree.SubscriptionTreePullConsumer" : "SubscriptionPullConsumer",
        settings);
  }

  static Object newPushConsumer(Properties settings) {
    return create(
        HAS_TREE_PACKAGE ? "tree.SubscriptionTreePushConsumer" : "SubscriptionPushConsumer",
        settings);
  }

  static Object newTablePullConsumer(Properties settings) {
    try {
      Object builder =
          load("table.SubscriptionTablePullConsumerBuilder").getConstructor().newInstance();
      Map.of(
              "nodeUrls", "node-urls",
              "consumerGroupId", "group-id",
              "consumerId", "consumer-id",
              "fileSaveDir", "file-save-dir",
              "autoCommit", "auto-commit")
          .forEach((field, key) -> Members.write(builder, field, settings.get(key)));
      Map.of(
              "autoCommitIntervalMs",
              "auto-commit-interval-ms",
              "heartbeatIntervalMs",
              "heartbeat-interval-ms",
              "endpointsSyncIntervalMs",
              "endpoints-sync-interval-ms")
          .forEach(
              (field, key) -> {
                if (settings.containsKey(key)) {
                  Members.write(builder, field, settings.get(key));
                }
              });
      return get(builder, "build");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Closes the consumer's sockets, with no request before. */
  static void cutConnections(Object consumer) {
    for (Object provider : providers(consumer)) {
      get(read(get(provider, "getSessionConnection"), "transport"), "close");
    }
  }

  static void syncEndpoints(Object consumer) {
    Class<?>[] types = {load("base.AbstractSubscriptionConsumer")};
    invoke(read(consumer, "providers"), "sync", types, consumer);
  }

  /** Shakes hands anew as a later instance of that consumer. Clients before 2.0.12 name none. */
  static void succeed(Object consumer, String name) {
    ConsumerConfig identity =
        new ConsumerConfig(
            new HashMap<>(
                Map.of(
                    "group-id",
                    (String) get(consumer, "getConsumerGroupId"),
                    "consumer-id",
                    name,
                    // The host compares instances as text, and this sorts last.
                    "consumer-instance-id",
                    "~",
                    "username",
                    (String) read(consumer, "username"),
                    "password",
                    (String) read(consumer, "password"),
                    "sql-dialect",
                    "tree")));
    for (Object provider : providers(consumer)) {
      invoke(provider, "handshake", new Class<?>[] {ConsumerConfig.class}, identity);
    }
  }

  /** The lock that a client of 2.0.12 holds during each request to its first DataNode. */
  static Lock requestLock(Object consumer) {
    return (Lock) read(providers(consumer).get(0), "rpcLock");
  }

  private static List<?> providers(Object consumer) {
    return (List<?>) get(read(consumer, "providers"), "getAllProviders");
  }

  static Calls calls(Object consumer) {
    return (Calls)
        Proxy.newProxyInstance(
            Calls.class.getClassLoader(),
            new Class<?>[] {Calls.class},
            (proxy, method, arguments) ->
                invoke(consumer, method.getName(), method.getParameterTypes(), arguments));
  }

  /** The topic format that delivers whole TsFiles. */
  static String tsFileFormat() {
    return HAS_RECORD_HANDLER ? "SubscriptionTsFileHandler" : "TsFileHandler";
  }

  static Iterator<Tablet> tablets(SubscriptionMessage message) {
    if (HAS_RECORD_HANDLER) {
      @SuppressWarnings("unchecked")
      Iterator<Tablet> tablets = (Iterator<Tablet>) get(message, "getRecordTabletIterator");
      return tablets;
    }
    return message.getSessionDataSetsHandler().tabletIterator();
  }

  static File tsFile(SubscriptionMessage message) {
    return (File)
        get(get(message, HAS_RECORD_HANDLER ? "getTsFile" : "getTsFileHandler"), "getFile");
  }

  /** The message's Region, which only the consensus broker names. */
  static String region(SubscriptionMessage message) {
    return NAMES_REGIONS ? String.valueOf(get(message.getCommitContext(), "getRegionId")) : "";
  }

  /**
   * Gives a consumer a processor that keeps each message back. The client then renews the leases of
   * those messages with its heartbeats.
   */
  static void holdBack(Object consumer, List<SubscriptionMessage> held) {
    Class<?> processor = load("base.SubscriptionMessageProcessor");
    Object holder =
        Proxy.newProxyInstance(
            processor.getClassLoader(),
            new Class<?>[] {processor},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "process" -> {
                    ((List<?>) arguments[0]).forEach(one -> held.add((SubscriptionMessage) one));
                    yield List.of();
                  }
                  case "getBufferedCommitContexts" ->
                      held.stream().map(SubscriptionMessage::getCommitContext).toList();
                  case "getBufferedCount" -> held.size();
                  case "flush" -> List.of();
                  default -> InvocationHandler.invokeDefault(proxy, method, arguments);
                });
    invoke(consumer, "addProcessor", new Class<?>[] {processor}, holder);
  }

  private static Class<?> load(String name) {
    try {
      return Class.forName(PACKAGE + name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("this IoTDB client has no " + name, e);
    }
  }

  private static Object create(String name, Properties settings) {
    try {
      return load(name).getConstructor(Properties.class).newInstance(settings);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
