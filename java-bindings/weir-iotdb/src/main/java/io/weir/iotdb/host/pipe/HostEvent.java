package io.weir.iotdb.host.pipe;

import io.weir.iotdb.host.pipe.HostViews.BatchContentView;
import io.weir.iotdb.host.pipe.HostViews.BatchView;
import io.weir.iotdb.host.pipe.HostViews.EventView;
import io.weir.iotdb.host.pipe.HostViews.FileContentView;
import io.weir.iotdb.pipe.Page;
import io.weir.iotdb.pipe.SourceEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.apache.iotdb.commons.pipe.event.EnrichedEvent;
import org.apache.iotdb.db.pipe.event.common.tsfile.PipeTsFileInsertionEvent;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.db.subscription.event.pipe.SubscriptionPipeEvents;
import org.apache.iotdb.db.subscription.event.response.SubscriptionEventResponse;
import org.apache.iotdb.rpc.subscription.payload.poll.FileSealPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponse;
import org.apache.iotdb.rpc.subscription.payload.poll.TabletsPayload;

/** A {@code SubscriptionEvent} of a pipe topic, as far as all hosts agree. */
public abstract class HostEvent implements SourceEvent {
  protected final SubscriptionEvent event;
  private SourceEvent successor;

  protected HostEvent(SubscriptionEvent event) {
    this.event = event;
  }

  /** A file's parser is used up after one pass; a closed file gets a new one. */
  public static void closeParsers(List<EnrichedEvent> entries) {
    for (EnrichedEvent entry : entries) {
      if (entry instanceof PipeTsFileInsertionEvent) {
        ((PipeTsFileInsertionEvent) entry).close();
      }
    }
  }

  protected final SubscriptionPipeEvents content() {
    return ((EventView) event).weirContent();
  }

  protected final BatchView batch() {
    return ((BatchContentView) content()).weirBatch();
  }

  /** Going through the response keeps the host from counting a nack. */
  protected final SubscriptionEventResponse<?> response() {
    return ((EventView) event).weirResponse();
  }

  protected final void setSuccessor(SourceEvent next) {
    successor = next;
  }

  @Override
  public final Optional<SourceEvent> takeSuccessor() {
    Optional<SourceEvent> next = Optional.ofNullable(successor);
    successor = null;
    return next;
  }

  @Override
  public final Object id() {
    return event.getCommitContext();
  }

  @Override
  public final int region() {
    return content() instanceof FileContentView
        ? ((FileContentView) content()).weirFile().getRegionId()
        : batch().weirRegion();
  }

  @Override
  public final boolean isFile() {
    return event.getFileName() != null;
  }

  @Override
  public final boolean isEmpty() {
    SubscriptionPollResponse current = event.getCurrentResponse();
    return current != null
        && current.getPayload() instanceof TabletsPayload
        && ((TabletsPayload) current.getPayload()).getNextOffset() == 0;
  }

  @Override
  public final Page page() throws IOException {
    SubscriptionPollResponse current = event.getCurrentResponse();
    // Past the host's cache, which would hold a second copy.
    ByteBuffer buffer = SubscriptionPollResponse.serialize(current);
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return new Page(current.getResponseType(), bytes, isOnLastPage());
  }

  protected final boolean isOnLastPage() {
    SubscriptionPollPayload payload = event.getCurrentResponse().getPayload();
    return payload instanceof FileSealPayload
        || (payload instanceof TabletsPayload && ((TabletsPayload) payload).getNextOffset() <= 0);
  }

  @Override
  public void advance(long offset) throws Exception {
    event.fetchNextResponse(offset);
  }

  @Override
  public final Object toHostEvent(Page page) {
    return new ServedPage(page, event.getCommitContext());
  }
}
