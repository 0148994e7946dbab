package io.weir.testbed.launcher;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import net.bytebuddy.jar.asm.Opcodes;

/** Makes one of the host's methods throw, for one object, and only when Weir calls it. */
public enum Tripwire {
  QUEUE_POLL("poll", "subscription/broker/consensus/ConsensusPrefetchingQueue"),
  WAL_END("getCurrentSearchIndex", "storageengine/dataregion/wal/node/WALNode"),
  FILE_COUNT(
      "getHistoricalTsFileInsertionEventCount",
      "pipe/extractor/dataregion/IoTDBDataRegionExtractor",
      "pipe/source/dataregion/IoTDBDataRegionSource");

  /** The message of what is thrown. */
  public static final String MESSAGE = "the testbed's tripwire";

  private static final String TRIPS = "trips";
  private static final AtomicLong TRIP_COUNT = new AtomicLong();
  private static final AtomicReference<Object> VICTIM = new AtomicReference<>();
  private static volatile Tripwire armed;

  private final String method;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is.
  private final List<String> owners;

  Tripwire(String method, String... owners) {
    this.method = method;
    this.owners = List.of(owners);
  }

  static void install(Instrumentation instrumentation) throws IOException {
    for (Tripwire wire : values()) {
      for (String owner : wire.owners) {
        instrumentation.addTransformer(
            new MethodPatch(
                "org/apache/iotdb/db/" + owner,
                wire.method,
                MethodPatch.Point.ENTRY,
                code -> {
                  code.visitVarInsn(Opcodes.ALOAD, 0);
                  code.visitLdcInsn(wire.name());
                  MethodPatch.call(
                      code,
                      "io/weir/testbed/launcher/Tripwire",
                      "onCall",
                      "(Ljava/lang/Object;Ljava/lang/String;)V");
                }),
            true);
      }
      wire.hatch().open(wire::toggleHere);
    }
  }

  /** Arms it in the node of that folder, or disarms it. Returns how often it has thrown since. */
  public long toggle(Path nodeFolder) {
    return Long.parseLong(hatch().call(nodeFolder).getProperty(TRIPS));
  }

  /** Called by the patched host. The first object on which Weir makes the call is the victim. */
  public static void onCall(Object target, String wire) {
    Tripwire current = armed;
    if (current != null && current.name().equals(wire) && isCalledByWeir()) {
      VICTIM.compareAndSet(null, target);
      if (target.equals(VICTIM.get())) {
        TRIP_COUNT.incrementAndGet();
        throw new IllegalStateException(MESSAGE);
      }
    }
  }

  private static boolean isCalledByWeir() {
    return StackWalker.getInstance()
        .walk(
            frames -> frames.anyMatch(frame -> frame.getClassName().startsWith("io.weir.iotdb.")));
  }

  private Properties toggleHere() {
    armed = armed == this ? null : this;
    VICTIM.set(null);
    Properties result = new Properties();
    result.setProperty(TRIPS, Long.toString(TRIP_COUNT.getAndSet(0)));
    return result;
  }

  private Hatch hatch() {
    return new Hatch(name());
  }
}
