package io.weir.iotdb.losses;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.LossCause;
import io.weir.iotdb.support.FakeClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LossBookTest {
  private static final String ODD = "订单 \"a\"\n\r\u2028";

  private final FakeClock clock = new FakeClock();

  @TempDir Path system;

  private Path file() {
    return system.resolve("weir/losses");
  }

  private LossBook start() {
    LossBook book = new LossBook(clock);
    book.keepIn(() -> Optional.of(file()));
    book.catchUp();
    return book;
  }

  private void discard(LossBook book, String group, long entries) {
    clock.advanceMs(1);
    book.add(group, "t", "r", LossCause.DISCARDED, OptionalLong.of(entries));
  }

  private static List<String> counts(LossBook book) {
    return book.all().stream()
        .map(
            one ->
                String.format(
                    "%s: %s in %s, %s new, %s",
                    one.group(), one.entries(), one.times(), one.unacknowledged(), one.cause()))
        .sorted()
        .collect(Collectors.toList());
  }

  @Test
  void aNodeWithoutLossesHasNoFile() {
    LossBook book = start();
    book.acknowledge(any -> true);
    assertEquals(Collections.emptyList(), book.faults());
    assertFalse(Files.exists(file().getParent()));
  }

  @Test
  void lossesAndTheirAcknowledgementSurviveARestart() {
    LossBook book = start();
    discard(book, "g", 3);
    discard(book, ODD, 5);
    assertEquals(Collections.singletonMap("g", 1L), book.acknowledge("g"::equals));
    start().add("g", "t", "r", LossCause.UNREADABLE, OptionalLong.empty());
    assertEquals(
        Arrays.asList("g: 3 in 2, 1 new, unreadable", ODD + ": 5 in 1, 1 new, discarded"),
        counts(start()));
  }

  @Test
  void theFirstFormatKeepsOpening() throws IOException {
    Files.createDirectories(file().getParent());
    Files.write(
        file(),
        Arrays.asList(
            "weir-losses 1 8e06a2b",
            "{\"losses\":[{\"group\":\"g\",\"topic\":\"t\",\"region\":\"r\",\"cause\":\"discarded\","
                + "\"entries\":7,\"times\":2,\"unacknowledged\":1,\"lastAtMs\":9}],\"incomplete\":false}"));
    assertEquals(Collections.singletonList("g: 7 in 2, 1 new, discarded"), counts(start()));
  }

  @Test
  void aLossBeforeTheFileIsKnownIsAddedToIt() {
    discard(start(), "g", 3);
    LossBook early = new LossBook(clock);
    discard(early, "g", 4);
    early.keepIn(() -> Optional.of(file()));
    early.catchUp();
    early.catchUp();
    assertEquals(Collections.singletonList("g: 7 in 2, 2 new, discarded"), counts(start()));
  }

  @Test
  void noDamageReadsAsFewerLosses() throws IOException {
    discard(start(), "g", 3);
    byte[] whole = Files.readAllBytes(file());
    for (int at = 0; at < whole.length - 1; at += 3) {
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << (at % 8));
      for (byte[] damaged : Arrays.asList(flipped, Arrays.copyOf(whole, at))) {
        Files.write(file(), damaged);
        assertEquals(1, start().faults().size(), new String(damaged, UTF_8));
        assertArrayEquals(damaged, Files.readAllBytes(system.resolve("weir/losses.damaged")));
      }
    }
  }

  @Test
  void theAlarmOfDamageLastsUntilItIsAcknowledged() throws IOException {
    discard(start(), "g", 3);
    Files.write(file(), new byte[100]);
    discard(start(), "h", 1);

    LossBook book = start();
    assertTrue(book.faults().get(0).contains("was damaged"));
    assertTrue(book.acknowledgeDamage());
    assertEquals(Collections.emptyList(), start().faults());
    assertEquals(Collections.singletonList("h: 1 in 1, 1 new, discarded"), counts(start()));
  }

  @Test
  void aWriteThatFailsIsAFaultUntilOneWorks() throws IOException {
    LossBook book = start();
    Files.createFile(file().getParent());
    discard(book, "g", 3);
    assertTrue(book.faults().get(0).contains("cannot be written"));

    Files.delete(file().getParent());
    assertEquals(Collections.emptyList(), book.faults());
    assertEquals(Collections.singletonList("g: 3 in 1, 1 new, discarded"), counts(start()));
  }

  @Test
  void onlyAcknowledgedLossesAreEverForgotten() {
    LossBook book = new LossBook(clock);
    for (int group = 0; group < LossBook.MOST_PLACES; group++) {
      discard(book, "g" + group, 1);
    }
    book.acknowledge(group -> group.equals("g7") || group.equals("g8"));
    discard(book, "more", 1);
    assertEquals(
        Arrays.asList("g6", "g8"),
        book.all().subList(6, 8).stream().map(Loss::group).collect(Collectors.toList()));
    discard(book, "yet more", 1);
    discard(book, "and more", 1);
    assertEquals(LossBook.MOST_PLACES + 1, book.all().size());
  }
}
