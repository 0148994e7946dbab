package io.weir.testbed.ops;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.WeirCommand;
import java.util.List;

/** A {@link WeirCommand} to make assertions on. */
record Command(int exitCode, String output) {
  static Command run(Node node, String... arguments) {
    WeirCommand done = WeirCommand.on(node, arguments);
    // Kept in the test's report, for people to look at.
    System.out.println(
        "$ " + String.join(" ", arguments).replaceAll("\\p{Cc}", "?") + "\n" + done.output());
    return new Command(done.exitCode(), done.output());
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
