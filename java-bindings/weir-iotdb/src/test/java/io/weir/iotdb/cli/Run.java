package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.weir.iotdb.ops.mailbox.RunFolder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** One run of the command line. */
final class Run {
  final int exitCode;
  final String out;
  final String err;

  Run(Path runFolder, String... arguments) {
    StringWriter outText = new StringWriter();
    StringWriter errText = new StringWriter();
    exitCode =
        Main.run(
            new RunFolder(runFolder.toString()),
            new PrintWriter(outText),
            new PrintWriter(errText),
            arguments);
    out = outText.toString();
    err = errText.toString();
  }

  String output() {
    assertEquals("", err);
    assertEquals(0, exitCode);
    return out;
  }

  JsonObject json() {
    return JsonParser.parseString(output()).getAsJsonObject();
  }

  /** One field of each element of an array in the JSON. */
  List<String> column(String array, String field) {
    return json().getAsJsonArray(array).asList().stream()
        .map(row -> row.getAsJsonObject().get(field))
        .map(value -> value.isJsonPrimitive() ? value.getAsString() : value.toString())
        .collect(Collectors.toList());
  }

  void assertRefused(String cause) {
    assertEquals(Main.FAILED, exitCode, out);
    assertTrue(err.contains(cause), err);
  }
}
