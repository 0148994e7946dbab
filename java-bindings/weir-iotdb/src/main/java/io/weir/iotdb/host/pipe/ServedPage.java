package io.weir.iotdb.host.pipe;

import io.weir.iotdb.pipe.Page;
import java.io.DataOutputStream;
import java.nio.ByteBuffer;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollPayload;

/** A page that is already serialized, in the form that the host's receiver sends. */
final class ServedPage extends SubscriptionEvent {
  private final byte[] bytes;

  ServedPage(Page page, SubscriptionCommitContext context) {
    super(page.type(), new Summary(page.bytes().length), context);
    this.bytes = page.bytes();
  }

  @Override
  public synchronized ByteBuffer getCurrentResponseByteBuffer() {
    return ByteBuffer.wrap(bytes);
  }

  @Override
  public void invalidateCurrentResponseByteBuffer() {}

  /** What the receiver logs in place of the payload. */
  private static final class Summary implements SubscriptionPollPayload {
    private final int sizeBytes;

    Summary(int sizeBytes) {
      this.sizeBytes = sizeBytes;
    }

    @Override
    public void serialize(DataOutputStream stream) {
      throw new UnsupportedOperationException("the page is serialized already");
    }

    @Override
    public SubscriptionPollPayload deserialize(ByteBuffer buffer) {
      throw new UnsupportedOperationException("a summary is never sent");
    }

    @Override
    public String toString() {
      return sizeBytes + " bytes";
    }
  }
}
