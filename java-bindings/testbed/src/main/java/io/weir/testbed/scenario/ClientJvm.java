package io.weir.testbed.scenario;

import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.launcher.LauncherAgent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A JVM for one stock consumer, so that it can really be killed and frozen. */
public final class ClientJvm {
  /** What the consumer in that JVM is to be. */
  public record Brief(ConsumerSettings settings, List<String> topics) {}

  private ClientJvm() {}

  /** The main method of that class begins with {@link #begin}. */
  public static Process start(Bench bench, Class<?> main, String name, List<String> topics) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Host.java(),
            "-Xmx512m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Dlogback.configurationFile=testbed-logback.xml",
            main.getName(),
            Long.toString(ProcessHandle.current().pid()),
            bench.cluster().dataNodes().stream()
                .map(node -> Integer.toString(node.clientPort()))
                .collect(Collectors.joining(",")),
            bench.group(),
            name);
    builder.command().addAll(topics);
    builder.environment().put("CLASSPATH", Host.classPath());
    try {
      return builder.directory(bench.cluster().folder().toFile()).redirectErrorStream(true).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ties this JVM's life to the testbed's, and reads its arguments. */
  public static Brief begin(String[] arguments) {
    LauncherAgent.dieWith(Long.parseLong(arguments[0]));
    List<Integer> ports = Stream.of(arguments[1].split(",", -1)).map(Integer::valueOf).toList();
    return new Brief(
        new ConsumerSettings(ports, arguments[2], arguments[3], Path.of("downloads")),
        List.of(Arrays.copyOfRange(arguments, 4, arguments.length)));
  }
}
