package io.weir.iotdb.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.weave.PartReport;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.MemberRemoval;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the seams against the real 2.0.12, and against it with one member taken out. */
class PartsTest {
  private static final String PACKAGE = "org.apache.iotdb.db.subscription.";
  private final ClassLoader loader = getClass().getClassLoader();

  private static HostReport fit(ClassLoader host, Optional<String> libraryFault) {
    return new Parts(
            host, Parts.options("enable-subscription=true"), libraryFault, Collections::emptySet)
        .report();
  }

  @Test
  void everySeamFits() {
    HostReport host = fit(loader, Optional.empty());
    assertEquals("IoTDB 2.0.12", host.title());
    assertEquals(Collections.emptyList(), host.names(PartReport.State.OFF));
    assertEquals(
        Collections.singletonList("log-interval"), host.names(PartReport.State.NOT_NEEDED));
  }

  @Test
  void withoutTheLibraryNoBrokerIsServed() {
    HostReport host = fit(loader, Optional.of("no such file"));
    assertEquals(Arrays.asList("switch", "other-pipes"), host.names(PartReport.State.ON));
    assertEquals(Arrays.asList("pipe", "consensus"), host.unservedBrokers());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "repairs=-keep-wal,-dead-peers",
        "REPAIRS = -Keep-WAL , lease-ms=5, repairs=-dead-peers"
      })
  void repairsAreTurnedOffByName(String options) {
    assertEquals(
        new HashSet<>(Arrays.asList("keep-wal", "dead-peers")),
        Parts.options(options).repairsOff());
  }

  @ParameterizedTest
  @CsvSource({
    "repairs=-keepwal,keep-wal",
    "repairs=-pipe,no repair",
    "repairs=keep-wal,a minus",
    "repairs=,a minus"
  })
  void aRepairThatDoesNotExistIsRefused(String options, String help) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> Parts.options(options)).getMessage();
    assertTrue(message.contains(help), message);
  }

  @ParameterizedTest
  @CsvSource({
    "broker.SubscriptionPrefetchingQueue,ackInternal",
    "event.batch.SubscriptionPipeEventBatch,regionId",
    // No seam names this: only the agent's own code uses it.
    "event.SubscriptionEvent,fetchNextResponse"
  })
  void aBrokerThatLacksAnythingDropsOutAlone(String className, String member) {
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
    HostReport report = fit(host, Optional.empty());
    assertEquals(Collections.singletonList("pipe"), report.unservedBrokers());
    String misfits =
        report.parts().stream()
            .flatMap(part -> part.misfits().stream())
            .collect(Collectors.joining());
    assertTrue(misfits.contains(member), misfits);
  }

  /**
   * Under {@code check} there is no IoTDB to load, and in a DataNode it must not be loaded early.
   */
  @Test
  void planningAndInstallingLoadNoClassOfIotdb() throws Exception {
    URL[] agent = {Parts.class.getProtectionDomain().getCodeSource().getLocation()};
    ClassLoader withoutIotdb =
        new ClassLoader(loader) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("org.apache.") || name.startsWith("io.weir.iotdb.")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    try (URLClassLoader alone = new URLClassLoader(agent, withoutIotdb)) {
      Class<?> type = alone.loadClass(Parts.class.getName());
      Object options =
          type.getMethod("options", String.class).invoke(null, "enable-subscription=true");
      Supplier<Set<String>> loaded = Collections::emptySet;
      Object parts =
          type.getConstructors()[0].newInstance(loader, options, Optional.empty(), loaded);
      assertEquals(
          Json.write(fit(loader, Optional.empty())),
          Json.write(type.getMethod("report").invoke(parts)));
      Object instrumentation =
          Proxy.newProxyInstance(
              loader, new Class<?>[] {Instrumentation.class}, (self, method, arguments) -> null);
      type.getMethod("install", Instrumentation.class).invoke(parts, instrumentation);
    }
  }
}
