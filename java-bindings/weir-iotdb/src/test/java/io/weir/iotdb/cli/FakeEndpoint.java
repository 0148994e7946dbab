package io.weir.iotdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.weir.iotdb.ops.metrics.MetricTable;
import io.weir.iotdb.ops.report.StatusReport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Serves a report on loopback, in the form of IoTDB's Prometheus reporter. */
final class FakeEndpoint implements MetricTable.Sink, AutoCloseable {
  private final StringBuilder text = new StringBuilder("# TYPE up gauge\nup{cluster=\"c\",} 1\n");
  private final HttpServer server;
  private final int nodeId;

  /** With a null report it has no metrics of Weir's. */
  FakeEndpoint(int nodeId, StatusReport report) throws IOException {
    this.nodeId = nodeId;
    if (report != null) {
      MetricTable.publish(report, this);
    }
    byte[] body = text.toString().getBytes(UTF_8);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/metrics",
        exchange -> {
          exchange.sendResponseHeaders(200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void gauge(String name, long value, String[] labels) {
    add(name, "gauge", value, labels);
  }

  @Override
  public void counter(String name, long value, String[] labels) {
    add(name + "_total", "counter", value, labels);
  }

  private void add(String name, String type, long value, String[] labels) {
    text.append("# HELP " + name + "\n# TYPE " + name + " " + type + "\n");
    text.append(
        name + "{cluster=\"defaultCluster\",nodeType=\"DATANODE\",nodeId=\"" + nodeId + "\",");
    for (int at = 0; at < labels.length; at += 2) {
      text.append(labels[at] + "=\"" + labels[at + 1] + "\",");
    }
    text.append("} " + value + "\n");
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
