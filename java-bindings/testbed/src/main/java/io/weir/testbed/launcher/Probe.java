package io.weir.testbed.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Reads from inside a DataNode what IoTDB publishes nowhere: its nacks and its own lag summary.
 * Weir has no part in these figures.
 */
public final class Probe {
  /** Answers with the figures. */
  public static final Hatch HATCH = new Hatch("probe");

  public static final String NACKS = "nacks";
  public static final String LAG_PREFIX = "lag/";

  public static final String STATE_PREFIX = "state/";

  private static final Pattern STATE =
      Pattern.compile("UNINITIALIZED|INACTIVE|CAUGHT_UP|CATCHING_UP|STALLED");
  private static final String SELF = "io/weir/testbed/launcher/Probe";
  private static final String SUBSCRIPTION = "org/apache/iotdb/db/subscription/";
  private static final AtomicLong EVENT_NACKS = new AtomicLong();
  private static final AtomicLong BROKER_NACKS = new AtomicLong();

  private Probe() {}

  static void install(Instrumentation instrumentation) throws IOException {
    instrumentation.addTransformer(
        new MethodPatch(
            SUBSCRIPTION + "event/SubscriptionEvent",
            "nack",
            MethodPatch.Point.ENTRY,
            code -> MethodPatch.call(code, SELF, "onEventNack", "()V")),
        true);
    instrumentation.addTransformer(
        new MethodPatch(
            SUBSCRIPTION + "agent/SubscriptionBrokerAgent",
            "commit",
            MethodPatch.Point.ENTRY,
            code -> {
              code.visitVarInsn(Opcodes.ALOAD, 2);
              code.visitVarInsn(Opcodes.ILOAD, 3);
              MethodPatch.call(code, SELF, "onCommit", "(Ljava/util/List;Z)V");
            }),
        true);
    HATCH.open(Probe::figures);
  }

  /** Called by the patched host. */
  public static void onEventNack() {
    EVENT_NACKS.incrementAndGet();
  }

  /** Called by the patched host. */
  public static void onCommit(List<?> contexts, boolean nack) {
    if (nack) {
      BROKER_NACKS.addAndGet(contexts.size());
    }
  }

  private static Properties figures() throws ReflectiveOperationException {
    Properties figures = new Properties();
    // A nack may reach only the broker (Weir serves it) or only the event (a lease ends).
    figures.setProperty(NACKS, Long.toString(Math.max(EVENT_NACKS.get(), BROKER_NACKS.get())));
    ask("getConsensusLagSummary")
        .forEach((queue, lag) -> figures.setProperty(LAG_PREFIX + queue, lag.toString()));
    ask("collectAllProgressSnapshots")
        .forEach((queue, snapshot) -> figures.setProperty(STATE_PREFIX + queue, state(snapshot)));
    return figures;
  }

  /** Out of the bytes that the node sends to the ConfigNode for {@code SHOW SUBSCRIPTIONS}. */
  private static String state(Object snapshot) {
    Matcher state = STATE.matcher(ISO_8859_1.decode((ByteBuffer) snapshot));
    return state.find() ? state.group() : "";
  }

  private static Map<?, ?> ask(String method) throws ReflectiveOperationException {
    Object brokers =
        Class.forName("org.apache.iotdb.db.subscription.agent.SubscriptionAgent")
            .getMethod("broker")
            .invoke(null);
    try {
      return (Map<?, ?>) brokers.getClass().getMethod(method).invoke(brokers);
    } catch (NoSuchMethodException olderHost) {
      return Map.of();
    }
  }
}
