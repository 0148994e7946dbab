package io.weir.testbed.cluster;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;

/** The IoTDB build under test. This JVM has the same jars on its class path, for their client. */
public final class Host {
  private Host() {}

  /** Whether it has the consensus broker that Weir serves, beside the pipe broker. */
  public static boolean hasConsensusBroker() {
    return isAtLeast2012();
  }

  /** By its subscription classes, whatever its jars are called. */
  public static boolean isAtLeast2012() {
    return has("org.apache.iotdb.db.subscription.resource.SubscriptionMemoryManager");
  }

  public static boolean has(String className) {
    return ClassLoader.getSystemResource(className.replace('.', '/') + ".class") != null;
  }

  /** The folder of the host's jars. */
  public static Path lib() {
    return path("iotdb.lib");
  }

  /** Whether the build serves subscriptions without Weir's {@code enable-subscription}. */
  public static boolean hasSubscriptionOn() {
    try {
      return (Boolean)
          SubscriptionConfig.class
              .getMethod("getSubscriptionEnabled")
              .invoke(SubscriptionConfig.getInstance());
    } catch (NoSuchMethodException olderThanTheSwitch) {
      return true;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The name of the DataNode's jar, which carries its version. */
  public static String name() {
    return jars()
        .map(jar -> jar.getFileName().toString())
        .filter(name -> name.startsWith("iotdb-server"))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("no iotdb-server jar in " + lib()));
  }

  /** The host's jars and the testbed's, in the order that the {@link ClassArchive} needs. */
  public static String classPath() {
    return Stream.concat(jars(), Stream.of(testbedJar()))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  public static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  static Path testbedJar() {
    return path("testbed.jar");
  }

  static Path weirAgent() {
    return path("weir.agent");
  }

  static Stream<Path> jars() {
    try (Stream<Path> files = Files.list(lib())) {
      return files
          .filter(file -> file.toString().endsWith(".jar"))
          .filter(jar -> !jar.getFileName().toString().startsWith("slf4j-reload4j"))
          .sorted()
          .toList()
          .stream();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path path(String property) {
    Path path = Path.of(System.getProperty(property)).toAbsolutePath().normalize();
    if (!Files.exists(path)) {
      throw new IllegalStateException(path + " does not exist; run `make testbed`");
    }
    return path;
  }
}
