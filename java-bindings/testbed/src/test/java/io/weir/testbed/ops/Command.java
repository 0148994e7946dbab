package io.weir.testbed.ops;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Node;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** One run of {@code java -jar weir-iotdb.jar}. The output holds standard error too. */
record Command(int exitCode, String output) {
  static Command run(Node node, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Host.java(), "-XX:TieredStopAtLevel=1", "-jar", System.getProperty("weir.agent"));
    builder.command().addAll(List.of(arguments));
    builder.command().add(Long.toString(node.pid()));
    try {
      Process process = builder.redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      Command done = new Command(process.onExit().join().exitValue(), output);
      // Kept in the test's report, for people to look at.
      System.out.println(
          "$ " + String.join(" ", arguments).replaceAll("\\p{Cc}", "?") + "\n" + output);
      return done;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String expect(int wantedExitCode) {
    assertEquals(wantedExitCode, exitCode, output);
    return output;
  }

  List<JsonObject> rows(String array) {
    return JsonParser.parseString(expect(0))
        .getAsJsonObject()
        .getAsJsonArray(array)
        .asList()
        .stream()
        .map(JsonElement::getAsJsonObject)
        .toList();
  }
}
