package io.weir.testbed.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.testbed.launcher.Probe;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** What can be read off a running DataNode. */
public final class Readings {
  private Readings() {}

  /** The nacks since the node started, whether a client or the node itself made them. */
  public static long nacks(Node node) {
    return Long.parseLong(Probe.HATCH.call(node.folder()).getProperty(Probe.NACKS));
  }

  /** The topic's lag over all Regions, by the consensus host's own summary. */
  public static long summaryLag(Node node, String topic) {
    return probed(node, Probe.LAG_PREFIX, topic).mapToLong(Long::parseLong).sum();
  }

  /**
   * The values of one of IoTDB's metrics whose labels hold that text, from its Prometheus endpoint.
   */
  public static List<Long> metric(Node node, String name, String label) {
    URI endpoint = URI.create("http://" + node.metricsAddress() + "/metrics");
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

  /** The state of each of the topic's Regions, as 2.0.12 gives it to {@code SHOW SUBSCRIPTIONS}. */
  public static List<String> progressStates(Node node, String topic) {
    return probed(node, Probe.STATE_PREFIX, topic).toList();
  }

  /** The heap that is in use after a full collection. */
  public static long liveHeapMib(Node node) {
    String jcmd = Path.of(Host.java()).resolveSibling("jcmd").toString();
    try {
      Process process =
          new ProcessBuilder(jcmd, Long.toString(node.pid()), "GC.class_histogram").start();
      String all = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      return Long.parseLong(all.substring(all.lastIndexOf(' ') + 1)) >> 20;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<String> probed(Node node, String prefix, String topic) {
    Properties figures = Probe.HATCH.call(node.folder());
    return figures.stringPropertyNames().stream()
        .filter(key -> key.startsWith(prefix) && key.contains("/" + topic + "/"))
        .map(figures::getProperty);
  }
}
