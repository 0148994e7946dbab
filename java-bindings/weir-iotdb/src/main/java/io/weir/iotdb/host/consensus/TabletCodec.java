package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Codec;
import io.weir.iotdb.consensus.Receipt;
import io.weir.iotdb.consensus.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iotdb.db.conf.IoTDBDescriptor;
import org.apache.iotdb.db.pipe.agent.PipeDataNodeAgent;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.ErrorPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponse;
import org.apache.iotdb.rpc.subscription.payload.poll.TabletsPayload;
import org.apache.tsfile.write.record.Tablet;

/**
 * The {@link Codec} of IoTDB's events.
 *
 * <p>A message's id is its negative seek generation. The client tells messages apart by that, and
 * any DataNode takes a commit of such a message as outdated, which it accepts and ignores.
 */
final class TabletCodec implements Codec {
  /** The client takes no position from a negative id, and would not commit one of -1. */
  private static final long NO_POSITION = -2;

  /** Shared by the parts, as long as the topic stays the same. */
  private MessageHeading lastHeading;

  private static SubscriptionPollResponse responseOf(Object event) {
    return ((SubscriptionEvent) event).getCurrentResponse();
  }

  @Override
  public Kind kindOf(Object event) {
    SubscriptionPollPayload payload = responseOf(event).getPayload();
    if (payload instanceof TabletsPayload) {
      return Kind.ROWS;
    }
    return payload instanceof ErrorPayload ? Kind.ERROR : Kind.WATERMARK;
  }

  @Override
  public int writerOf(Object event) {
    return responseOf(event).getCommitContext().getWriterId().getNodeId();
  }

  @Override
  public long bytesOf(Object event) {
    SubscriptionPollResponse response = responseOf(event);
    if (response.getPayload() instanceof TabletsPayload) {
      List<Tablet> tablets = ((TabletsPayload) response.getPayload()).getTablets();
      return tablets.stream().mapToLong(Tablet::serializedSize).sum();
    }
    try {
      return SubscriptionPollResponse.serialize(response).remaining();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public List<Rows> cut(List<Object> events, boolean byDevice, long mostBytes) throws IOException {
    List<Excerpt> all = new ArrayList<>();
    int entries = 0;
    for (int event = 0; event < events.size(); event++) {
      addTablets(responseOf(events.get(event)), event, all);
      entries += EventCounts.entriesIn((SubscriptionEvent) events.get(event));
    }
    TabletCutter cutter = new TabletCutter(mostBytes, Integer.MAX_VALUE, entries);
    if (byDevice) {
      Devices devices = new Devices();
      all.forEach(devices::add);
      for (Map.Entry<String, List<Excerpt>> device : devices.excerpts().entrySet()) {
        cutter.add(device.getKey(), device.getValue());
      }
    } else {
      cutter.add(null, all);
    }
    return cutter.parts();
  }

  private void addTablets(SubscriptionPollResponse response, int event, List<Excerpt> all)
      throws IOException {
    for (Map.Entry<String, List<Tablet>> database :
        ((TabletsPayload) response.getPayload()).getTabletsWithDBInfo().entrySet()) {
      MessageHeading heading = new MessageHeading(response, database.getKey());
      lastHeading = heading.equals(lastHeading) ? lastHeading : heading;
      for (Tablet tablet : database.getValue()) {
        if (tablet.getRowSize() > 0) {
          all.add(Excerpt.all(tablet, lastHeading, event));
        }
      }
    }
  }

  @Override
  public List<Rows> cutFurther(Rows rows, long mostBytes, int mostRows) throws IOException {
    List<Excerpt> excerpts = new ArrayList<>();
    for (ByteBuffer bytes = ByteBuffer.wrap(rows.bytes); bytes.hasRemaining(); ) {
      excerpts.add(
          Excerpt.all(Tablet.deserialize(bytes), (MessageHeading) rows.heading, rows.firstEvent));
    }
    TabletCutter cutter = new TabletCutter(mostBytes, mostRows, rows.entries);
    cutter.pack(rows.device, excerpts);
    return cutter.parts();
  }

  @Override
  public Object message(long id, List<Rows> parts, Object delivered) {
    MessageHeading heading = (MessageHeading) parts.get(0).heading;
    return heading.message(contextOf(id, heading.context, (SubscriptionEvent) delivered), parts);
  }

  private static SubscriptionCommitContext contextOf(
      long id, SubscriptionCommitContext names, SubscriptionEvent delivered) {
    int node = names.getDataNodeId();
    int starts = names.getRebootTimes();
    String topic = names.getTopicName();
    String group = names.getConsumerGroupId();
    if (delivered == null) {
      return new SubscriptionCommitContext(
          node, starts, topic, group, NO_POSITION, -id, names.getRegionId());
    }
    SubscriptionCommitContext position = delivered.getCommitContext();
    return new SubscriptionCommitContext(
        node, starts, topic, group, -id, position.getWriterId(), position.getWriterProgress());
  }

  /** Empty unless this process made the message. A client may commit to another node. */
  static Optional<Receipt> receiptOf(SubscriptionCommitContext context) {
    return context.getSeekGeneration() < 0
            && context.getDataNodeId() == IoTDBDescriptor.getInstance().getConfig().getDataNodeId()
            && context.getRebootTimes() == PipeDataNodeAgent.runtime().getRebootTimes()
        ? Optional.of(new Receipt(context.getRegionId(), -context.getSeekGeneration()))
        : Optional.empty();
  }

  @Override
  public Object copyOf(Object watermark) {
    SubscriptionPollResponse response = responseOf(watermark);
    return new SubscriptionEvent(
        response.getResponseType(), response.getPayload(), response.getCommitContext());
  }
}
