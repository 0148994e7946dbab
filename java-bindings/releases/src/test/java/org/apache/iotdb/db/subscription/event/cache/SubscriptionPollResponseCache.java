package org.apache.iotdb.db.subscription.event.cache;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Stand-in: the real one takes its memory from the pipe engine. */
public final class SubscriptionPollResponseCache {
  public static SubscriptionPollResponseCache getInstance() {
    return new SubscriptionPollResponseCache();
  }

  public ByteBuffer serialize(CachedSubscriptionPollResponse response) throws IOException {
    return CachedSubscriptionPollResponse.serialize(response);
  }
}
