package io.weir.iotdb.ops.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.iotdb.support.Log;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;

/** One DataNode's Prometheus endpoint. */
public final class Endpoint {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LARGEST_PORT = 65_535;

  private final URI address;

  /**
   * Takes a URL, or {@code host:port}.
   *
   * @throws IllegalArgumentException if it is neither
   */
  public Endpoint(String given) {
    String text = given.trim();
    URI parsed;
    try {
      parsed = new URI(text.contains("://") ? text : "http://" + text);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(refusal(given), e);
    }
    if (!parsed.getScheme().matches("(?i)https?")
        || parsed.getHost() == null
        || parsed.getPort() > LARGEST_PORT
        || (parsed.getPort() < 0 && !text.contains("://"))) {
      throw new IllegalArgumentException(refusal(given));
    }
    address = parsed.getPath().length() > 1 ? parsed : parsed.resolve("/metrics");
  }

  private static String refusal(String given) {
    return Log.quote(given.replaceAll("[^/]*@", "")) + " is neither an HTTP URL nor host:port";
  }

  /** Without any password. */
  String name() {
    String path = address.getRawPath().equals("/metrics") ? "" : address.getRawPath();
    return address.getHost() + (address.getPort() < 0 ? "" : ":" + address.getPort()) + path;
  }

  /** All of its text, in which IoTDB mixes Weir's metrics with its own. */
  @SuppressWarnings("JdkObsolete") // Java 8 takes only a charset's name.
  String read(int timeoutMs) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) address.toURL().openConnection();
    connection.setConnectTimeout(timeoutMs);
    connection.setReadTimeout(timeoutMs);
    connection.setInstanceFollowRedirects(false);
    if (address.getUserInfo() != null) {
      String login = Base64.getEncoder().encodeToString(address.getUserInfo().getBytes(UTF_8));
      connection.setRequestProperty("Authorization", "Basic " + login);
    }
    try {
      if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException("HTTP status " + connection.getResponseCode());
      }
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      byte[] buffer = new byte[BUFFER_BYTES];
      try (InputStream body = connection.getInputStream()) {
        for (int length = body.read(buffer); length >= 0; length = body.read(buffer)) {
          text.write(buffer, 0, length);
        }
      }
      return text.toString(UTF_8.name());
    } finally {
      connection.disconnect();
    }
  }
}
