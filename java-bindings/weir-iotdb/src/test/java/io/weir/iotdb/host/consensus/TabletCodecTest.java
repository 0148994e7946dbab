package io.weir.iotdb.host.consensus;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.consensus.Rows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponse;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponseType;
import org.apache.iotdb.rpc.subscription.payload.poll.TabletsPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;
import org.apache.tsfile.write.record.Tablet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real tablets are cut and sent, and read with the client's deserializer. */
class TabletCodecTest {
  private static final String REGION = "DataRegion[3]";

  private final TabletCodec codec = new TabletCodec();

  /** What the agent makes of the host's class. */
  private static final class Context extends SubscriptionCommitContext
      implements EventCounts.EntriesView {
    private int entries;

    Context(long sequence) {
      super(1, 0, "t", "g", 0, new WriterId(REGION, 1), new WriterProgress(9, sequence));
    }

    @Override
    public int weirEntries() {
      return entries;
    }

    @Override
    public void weirEntries(int count) {
      entries = count;
    }
  }

  private static SubscriptionEvent event(
      long sequence, String database, List<Tablet> tablets, Map<String, Boolean> timeSelected) {
    Context context = new Context(sequence);
    context.weirEntries(tablets.size());
    return new SubscriptionEvent(
        SubscriptionPollResponseType.TABLETS.getType(),
        new TabletsPayload(singletonMap(database, tablets), -tablets.size()),
        context,
        true,
        singletonMap(database, timeSelected));
  }

  private static ByteBuffer wire(Object message) throws IOException {
    return SubscriptionPollResponse.serialize(((SubscriptionEvent) message).getCurrentResponse());
  }

  private SubscriptionPollResponse receive(long id, List<Rows> parts, Object delivered)
      throws IOException {
    return SubscriptionPollResponse.deserialize(wire(codec.message(id, parts, delivered)));
  }

  private static List<Cells> rowsOf(SubscriptionPollResponse response, String database) {
    TabletsPayload payload = (TabletsPayload) response.getPayload();
    assertEquals(singletonList(database), new ArrayList<>(payload.getTabletsWithDBInfo().keySet()));
    assertEquals(-payload.getTablets().size(), payload.getNextOffset());
    return Cells.of(payload.getTablets());
  }

  private static Map<String, List<String>> byDevice(List<Cells> rows) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(
                row -> row.device, Collectors.mapping(Cells::toString, Collectors.toList())));
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyRowArrivesOnceUnchangedInItsDevicesOrderAndWithinTheBound(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    String database = seed % 3 == 0 ? null : "db";
    boolean splits = seed % 5 != 0;
    long mostBytes = 300L << random.nextInt(9);
    RandomTablets source = new RandomTablets(random, database != null);
    List<Object> events = new ArrayList<>();
    List<Cells> written = new ArrayList<>();
    Map<String, Integer> eventOfRow = new HashMap<>();
    for (int count = 1 + random.nextInt(6); events.size() < count; ) {
      List<Tablet> tablets = source.next(1 + random.nextInt(8));
      Cells.of(tablets).forEach(row -> eventOfRow.put(row.toString(), events.size()));
      written.addAll(Cells.of(tablets));
      events.add(event(events.size(), database, tablets, emptyMap()));
    }

    List<Rows> parts = new ArrayList<>();
    for (Rows part : codec.cut(events, splits, mostBytes)) {
      int mostRows = 1 + random.nextInt(part.count);
      List<Rows> smaller = codec.cutFurther(part, mostBytes, mostRows);
      smaller.forEach(one -> assertTrue(one.count <= mostRows));
      parts.addAll(random.nextBoolean() ? singletonList(part) : smaller);
    }
    List<Cells> came = new ArrayList<>();
    for (Rows part : parts) {
      int bytes = wire(codec.message(1, singletonList(part), events.get(0))).remaining();
      assertEquals(part.heading.messageBytes() + part.bytes.length, bytes);
      assertTrue(bytes <= mostBytes || part.count == 1, () -> bytes + " bytes");
      List<Cells> rows = rowsOf(receive(1, singletonList(part), null), database);
      assertEquals(part.count, rows.size());
      for (Cells row : rows) {
        assertEquals(splits ? row.device : null, part.device);
        assertTrue(part.firstEvent <= eventOfRow.getOrDefault(row.toString(), -1), row::toString);
      }
      came.addAll(rows);
    }
    assertEquals(byDevice(written), byDevice(came));
    assertEquals(
        (splits ? came : written).toString(), rowsOf(receive(1, parts, null), database).toString());
  }

  private Rows part(Map<String, Boolean> timeSelected) throws IOException {
    List<Tablet> tablets = new RandomTablets(new Random(1), true).next(1);
    return codec.cut(singletonList(event(5, "db", tablets, timeSelected)), true, 1 << 20).get(0);
  }

  @Test
  void aMessageHasThePositionThatItIsGivenOrNoneAndCanBeCommittedEitherWay() throws IOException {
    List<Rows> parts = singletonList(part(emptyMap()));
    SubscriptionEvent delivered = event(4, "db", new ArrayList<>(), emptyMap());
    SubscriptionCommitContext with = receive(1, parts, delivered).getCommitContext();
    SubscriptionCommitContext without = receive(2, parts, null).getCommitContext();
    assertEquals(new WriterProgress(9, 4), with.getWriterProgress());
    assertNull(without.getWriterProgress());
    for (SubscriptionCommitContext context : Arrays.asList(with, without)) {
      assertTrue(context.isCommittable());
      assertEquals(REGION, context.getRegionId());
    }
  }

  /** The client's auto-commit keeps such a set. */
  @Test
  void messagesWithOnePositionStayApartInASortedSetAndComeOutOfItReversed() throws IOException {
    List<Rows> parts = singletonList(part(emptyMap()));
    TreeSet<SubscriptionCommitContext> sorted = new TreeSet<>();
    for (long id = 1; id <= 3; id++) {
      sorted.add(receive(id, parts, null).getCommitContext());
    }
    assertEquals(
        Arrays.asList(3L, 2L, 1L),
        sorted.stream().map(one -> -one.getSeekGeneration()).collect(Collectors.toList()));
  }

  @Test
  void aTableWhoseTimeIsNotSelectedSaysSoAndSharesNoMessageWithOthers() throws IOException {
    Rows plain = part(singletonMap("meters", true));
    Rows timeless = part(singletonMap("meters", false));
    assertEquals(plain.heading, part(emptyMap()).heading);
    assertFalse(plain.heading.equals(timeless.heading));
    assertEquals(
        singletonMap("db", singletonMap("meters", false)),
        receive(1, singletonList(timeless), null).getTimeSelectedByTable());
  }
}
