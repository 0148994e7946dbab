package io.weir.iotdb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.weave.HostMismatchException;
import io.weir.iotdb.weave.Weave;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.MemberRemoval;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the seams against the real 2.0.1-beta, and against it with one member taken out. */
class HostsTest {
  private static final String PACKAGE = "org.apache.iotdb.db.subscription.";
  private final ClassLoader loader = getClass().getClassLoader();

  private static Map<String, byte[]> rewrite(ClassLoader host) {
    Weave weave = new Weave(host);
    assertEquals(
        "the pipe broker of IoTDB 2.0.1-beta", Hosts.describe(weave, AgentOptions.parse(null)));
    return weave.rewrite();
  }

  @Test
  void everySeamOfTheReleasedHostFits() {
    assertTrue(rewrite(loader).containsKey(PACKAGE + "receiver.SubscriptionReceiverV1"));
  }

  @ParameterizedTest
  @CsvSource({
    "broker.SubscriptionPrefetchingQueue,ackInternal",
    "event.batch.SubscriptionPipeEventBatch,regionId",
    // No seam names these: only the agent's own code uses them.
    "event.SubscriptionEvent,fetchNextResponse",
    "agent.SubscriptionConsumerAgent,getTopicNamesSubscribedByConsumer"
  })
  void aHostThatLacksAnythingIsRefused(String className, String member) {
    ClassFileLocator files = ClassFileLocator.ForClassLoader.of(loader);
    byte[] lacking =
        new ByteBuddy()
            .redefine(TypePool.Default.of(files).describe(PACKAGE + className).resolve(), files)
            .visit(
                new MemberRemoval()
                    .stripMethods(ElementMatchers.named(member))
                    .stripFields(ElementMatchers.named(member)))
            .make()
            .getBytes();
    ClassLoader host =
        new ClassLoader(loader) {
          @Override
          public InputStream getResourceAsStream(String name) {
            return name.equals((PACKAGE + className).replace('.', '/') + ".class")
                ? new ByteArrayInputStream(lacking)
                : super.getResourceAsStream(name);
          }
        };
    String message = assertThrows(HostMismatchException.class, () -> rewrite(host)).getMessage();
    assertTrue(message.contains(member), message);
  }
}
