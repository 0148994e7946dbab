package org.apache.iotdb.rpc.subscription.payload.poll;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Stand-in: a payload of one byte for each tablet. */
public record TabletsPayload(Map<String, List<?>> tabletsByDatabase, int getNextOffset)
    implements SubscriptionPollPayload {
  @Override
  public void serialize(DataOutputStream stream) throws IOException {
    stream.write(new byte[tabletsByDatabase.values().stream().mapToInt(List::size).sum()]);
  }

  @Override
  public SubscriptionPollPayload deserialize(ByteBuffer buffer) {
    throw new UnsupportedOperationException();
  }
}
