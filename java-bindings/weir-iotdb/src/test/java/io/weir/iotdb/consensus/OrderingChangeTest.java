package io.weir.iotdb.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows with keys and rows without have no order between them, so they are never out together. */
class OrderingChangeTest extends Fixture {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"key,owner", "owner,key"})
  void aChangeWaitsForTheRowsThatAreOut(String before, String after) throws IOException {
    Path file =
        Files.write(folder.resolve("weir.properties"), ("ordering=" + before).getBytes(UTF_8));
    start("response-target-ms=off,settings=" + file);
    List<Row> first = queue.write("d", "e");
    List<Delivery> held = ann.poll();
    Files.write(file, ("ordering=" + after).getBytes(UTF_8));
    // A change counts when two looks have found it.
    node.groups.options().settings().look();
    node.groups.options().settings().look();
    node.pass(1000);

    List<Row> second = queue.write("d", "e", "d");
    assertNothingFor(ann);
    ann.nack(held);
    List<Row> rest = ann.pushAWhile(row -> false);
    assertEquals(first, rest.subList(0, 2));
    assertEquals(
        after.equals("key") ? all(of("d", second), of("e", second)) : second,
        rest.subList(2, rest.size()));
    assertAllCommitted();
  }
}
