package io.weir.testbed.client;

import io.weir.testbed.cluster.Host;
import java.io.File;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.apache.iotdb.session.subscription.payload.SubscriptionMessage;
import org.apache.tsfile.write.record.Tablet;

/** The one place that knows how the stock client's names differ between IoTDB builds. */
final class StockClient {
  private static final String PACKAGE = "org.apache.iotdb.session.subscription.consumer.";
  private static final boolean RENAMED =
      ClassLoader.getSystemResource(
              PACKAGE.replace('.', '/') + "tree/SubscriptionTreePullConsumer.class")
          != null;

  private static final boolean NAMES_REGIONS = Host.hasConsensusBroker();

  /** The stock consumer's methods, by their own names. */
  interface Calls {
    void open();

    void close();

    void subscribe(Set<String> topics);

    void unsubscribe(Set<String> topics);

    List<SubscriptionMessage> poll(long timeoutMs);

    void commitSync(Iterable<SubscriptionMessage> messages);

    /** Protected: the client calls it whenever reading an event fails. */
    void nack(Iterable<SubscriptionMessage> messages);

    boolean allSnapshotTopicMessagesHaveBeenConsumed();

    void seekToBeginning(String topic);

    void seekToEnd(String topic);

    long getLatestWatermarkTimestamp();
  }

  private StockClient() {}

  static Object newPullConsumer(Properties settings) {
    return create(
        RENAMED ? "tree.SubscriptionTreePullConsumer" : "SubscriptionPullConsumer", settings);
  }

  static Object newPushConsumer(Properties settings) {
    return create(
        RENAMED ? "tree.SubscriptionTreePushConsumer" : "SubscriptionPushConsumer", settings);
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
    return RENAMED ? "SubscriptionTsFileHandler" : "TsFileHandler";
  }

  static Iterator<Tablet> tablets(SubscriptionMessage message) {
    if (RENAMED) {
      @SuppressWarnings("unchecked")
      Iterator<Tablet> tablets = (Iterator<Tablet>) get(message, "getRecordTabletIterator");
      return tablets;
    }
    return message.getSessionDataSetsHandler().tabletIterator();
  }

  static File tsFile(SubscriptionMessage message) {
    return (File) get(get(message, RENAMED ? "getTsFile" : "getTsFileHandler"), "getFile");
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

  private static Object get(Object target, String getter) {
    return invoke(target, getter, new Class<?>[0]);
  }

  private static Object invoke(Object target, String name, Class<?>[] types, Object... arguments) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), types)) {
          try {
            method.setAccessible(true);
            return method.invoke(target, arguments);
          } catch (InvocationTargetException e) {
            throw new IllegalStateException(name + ": " + e.getCause(), e.getCause());
          } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
    throw new IllegalStateException("this IoTDB client has no " + name);
  }
}
