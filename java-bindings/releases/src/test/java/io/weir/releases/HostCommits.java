package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.host.common.Names;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;

/**
 * The host's account of one Region's commits, by reflection, since this module compiles against a
 * stand-in. An event goes by its writer and its number, which is also its time.
 */
final class HostCommits {
  private static final String REGION = "DataRegion[1]";
  private static final String PAYLOAD = "org.apache.iotdb.rpc.subscription.payload.poll.";

  private final ClassLoader host;
  private final Object state;

  HostCommits(ClassLoader host) throws ReflectiveOperationException {
    this.host = host;
    Class<?> progress =
        host.loadClass(
            "org.apache.iotdb.db.subscription.broker.consensus.SubscriptionConsensusProgress");
    state =
        host.loadClass(Names.COMMITS + "$ConsensusSubscriptionCommitState")
            .getConstructor(String.class, progress)
            .newInstance(REGION, progress.getConstructor().newInstance());
  }

  void make(int writer, long number) throws ReflectiveOperationException {
    call(state, "recordMapping", id(writer), position(number));
  }

  void commit(int writer, long number) throws ReflectiveOperationException {
    assertEquals(true, call(state, "commit", id(writer), position(number)));
  }

  /** The number up to which that writer's events are stored as committed, or 0. */
  long progress(int writer) throws ReflectiveOperationException {
    Object stored = call(call(state, "getProgress"), "getCommittedRegionProgress");
    Object position = ((Map<?, ?>) call(stored, "getWriterPositions")).get(id(writer));
    return position == null ? 0 : (Long) call(position, "getLocalSeq");
  }

  private Object id(int writer) throws ReflectiveOperationException {
    return host.loadClass(PAYLOAD + "WriterId")
        .getConstructor(String.class, int.class)
        .newInstance(REGION, writer);
  }

  private Object position(long number) throws ReflectiveOperationException {
    return host.loadClass(PAYLOAD + "WriterProgress")
        .getConstructor(long.class, long.class)
        .newInstance(number, number);
  }

  private static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    Class<?>[] types = Arrays.stream(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    Method method = target.getClass().getMethod(name, types);
    return method.invoke(target, arguments);
  }
}
