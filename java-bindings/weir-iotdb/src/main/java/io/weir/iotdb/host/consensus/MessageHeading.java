package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Rows;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponse;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponseType;
import org.apache.tsfile.utils.ReadWriteIOUtils;

/** All that a message of tablets holds besides the tablets. Immutable. */
final class MessageHeading implements Rows.Heading {
  /** That of any event of the queue, for the names in it. */
  final SubscriptionCommitContext context;

  private final String database;
  private final boolean timeSelected;

  /** By database and table. The client takes those that are not named to be like the rest. */
  private final Map<String, Map<String, Boolean>> exceptions = new HashMap<>();

  private final int messageBytes;

  MessageHeading(SubscriptionPollResponse response, String database) throws IOException {
    this.context = response.getCommitContext();
    this.database = database;
    this.timeSelected = response.isTimeSelected();
    response.getTimeSelectedByTable().forEach(this::noteExceptions);
    SubscriptionEvent empty = message(context, Collections.emptyList());
    this.messageBytes = SubscriptionPollResponse.serialize(empty.getCurrentResponse()).remaining();
  }

  private void noteExceptions(String inDatabase, Map<String, Boolean> byTable) {
    byTable.forEach(
        (table, selected) -> {
          if (selected != timeSelected) {
            exceptions.computeIfAbsent(inDatabase, any -> new HashMap<>()).put(table, selected);
          }
        });
  }

  @Override
  public int messageBytes() {
    return messageBytes;
  }

  SubscriptionEvent message(SubscriptionCommitContext name, List<Rows> parts) {
    return new SubscriptionEvent(
        SubscriptionPollResponseType.TABLETS.getType(),
        new Tablets(database, parts),
        name,
        timeSelected,
        exceptions);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof MessageHeading)) {
      return false;
    }
    MessageHeading that = (MessageHeading) other;
    return Objects.equals(database, that.database)
        && timeSelected == that.timeSelected
        && exceptions.equals(that.exceptions);
  }

  @Override
  public int hashCode() {
    return Objects.hash(database, timeSelected, exceptions);
  }

  /** What the client reads as a {@code TabletsPayload}, from tablets that are bytes already. */
  private static final class Tablets implements SubscriptionPollPayload {
    private final String database;
    private final List<Rows> parts;

    Tablets(String database, List<Rows> parts) {
      this.database = database;
      this.parts = parts;
    }

    @Override
    public void serialize(DataOutputStream stream) throws IOException {
      int tablets = parts.stream().mapToInt(part -> part.tablets).sum();
      stream.writeInt(1);
      ReadWriteIOUtils.write(database, stream);
      stream.writeInt(tablets);
      for (Rows part : parts) {
        stream.write(part.bytes);
      }
      // A negative offset says that no page follows.
      stream.writeInt(-tablets);
    }

    @Override
    public SubscriptionPollPayload deserialize(ByteBuffer buffer) {
      throw new UnsupportedOperationException("only a client reads it");
    }
  }
}
