package io.weir.testbed.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A real Prometheus on loopback that scrapes a cluster, with the alert rules that Weir ships. */
public final class Prometheus implements AutoCloseable {
  private static final String RULES = "weir-alerts.yml";

  private final String address = NodeSettings.ADDRESS + ":" + Ports.next();
  private final Process process;

  public Prometheus(Cluster cluster) {
    try (InputStream rules = Prometheus.class.getResourceAsStream("/" + RULES)) {
      Path folder = Files.createTempDirectory(cluster.folder(), "prometheus");
      Files.copy(rules, folder.resolve(RULES));
      Files.writeString(
          folder.resolve("prometheus.yml"),
          """
          global: {scrape_interval: 5s, evaluation_interval: 5s}
          rule_files: [%s]
          scrape_configs: [{job_name: iotdb, static_configs: [{targets: %s}]}]
          """
              .formatted(
                  RULES,
                  new Gson()
                      .toJson(cluster.dataNodes().stream().map(Node::metricsAddress).toList())));
      process =
          new ProcessBuilder(
                  "prometheus",
                  "--config.file=prometheus.yml",
                  "--storage.tsdb.path=data",
                  "--web.listen-address=" + address)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  public static boolean isInstalled() {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "prometheus")));
  }

  /** How many series the query gives now. Throws if Prometheus refuses it. */
  public int count(String query) {
    URI uri =
        URI.create("http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8));
    try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      JsonObject answer =
          new Gson().fromJson(new String(in.readAllBytes(), UTF_8), JsonObject.class);
      return answer.getAsJsonObject("data").getAsJsonArray("result").size();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean fires(String alert) {
    return count("ALERTS{alertstate='firing',alertname='" + alert + "'}") > 0;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
