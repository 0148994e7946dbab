package io.weir.testbed.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** One run of {@code java -jar weir-iotdb.jar}. The output holds standard error too. */
public record WeirCommand(int exitCode, String output) {
  public static WeirCommand run(String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Host.java(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-jar",
            Host.weirAgent().toString());
    builder.command().addAll(List.of(arguments));
    try {
      Process process = builder.redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new WeirCommand(process.onExit().join().exitValue(), output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command that asks that DataNode. */
  public static WeirCommand on(Node node, String... arguments) {
    return run(
        Stream.concat(Stream.of(arguments), Stream.of(Long.toString(node.pid())))
            .toArray(String[]::new));
  }

  /** Runs {@code status --check} on one group of that DataNode. */
  public static WeirCommand check(Node node, String group) {
    return on(node, "status", "--check", "--group", group);
  }

  public <T> T json(Class<T> type) {
    String json =
        output
            .lines()
            .filter(line -> line.startsWith("{"))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("no JSON, but: " + output));
    return new Gson().fromJson(json, type);
  }
}
