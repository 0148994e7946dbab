package io.weir.testbed.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import io.weir.testbed.launcher.Probe;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.Properties;

/** What can be read off a running DataNode. */
public final class Readings {
  /** One entry of {@code status --json}. The owner and the numbers may be null. */
  public record Queue(
      String group,
      String topic,
      String region,
      String owner,
      Long lag,
      String status,
      @SerializedName("needed_frame_bytes") Long neededFrameBytes) {}

  private record Status(List<Queue> queues) {}

  private Readings() {}

  /** The nacks since the node started, whether a client or the node itself made them. */
  public static long nacks(Node node) {
    return Long.parseLong(Probe.HATCH.call(node.folder()).getProperty(Probe.NACKS));
  }

  /** The topic's lag over all Regions, by the consensus host's own summary. */
  public static long summaryLag(Node node, String topic) {
    Properties figures = Probe.HATCH.call(node.folder());
    return figures.stringPropertyNames().stream()
        .filter(key -> key.startsWith(Probe.LAG_PREFIX) && key.contains("/" + topic + "/"))
        .mapToLong(key -> Long.parseLong(figures.getProperty(key)))
        .sum();
  }

  /**
   * The values of one of IoTDB's metrics whose labels hold that text, from its Prometheus endpoint.
   */
  public static List<Long> metric(Node node, String name, String label) {
    URI endpoint =
        URI.create(
            "http://%s:%d/metrics"
                .formatted(NodeSettings.ADDRESS, node.port(NodeSettings.METRICS_PORT)));
    try (InputStream in = endpoint.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(name + "{") && line.contains(label))
          .map(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The topic's queues in Weir's {@code status --json}. */
  public static List<Queue> queues(Node node, String topic) {
    String json = weirCommand("status", "--json", Long.toString(node.pid()));
    if (!json.startsWith("{")) {
      throw new IllegalStateException("status said: " + json);
    }
    return new Gson()
        .fromJson(json, Status.class).queues().stream()
            .filter(queue -> queue.topic().equals(topic))
            .toList();
  }

  /** What {@code java -jar weir-iotdb.jar} prints for those arguments. */
  public static String weirCommand(String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(
            Host.java(),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-jar",
            Host.weirAgent().toString());
    command.command().addAll(List.of(arguments));
    try (InputStream in = command.redirectErrorStream(true).start().getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
