package org.apache.iotdb.rpc.subscription.payload.poll;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Stand-in: a response that is as large as its payload. */
public class SubscriptionPollResponse {
  private final short type;
  private final SubscriptionPollPayload payload;

  public SubscriptionPollResponse(
      short type,
      SubscriptionPollPayload payload,
      SubscriptionCommitContext context,
      boolean timeSelected,
      Map<String, ?> timeSelectedByTable) {
    this.type = type;
    this.payload = payload;
  }

  public short getResponseType() {
    return type;
  }

  public SubscriptionPollPayload getPayload() {
    return payload;
  }

  protected Map<String, String> coreReportMessage() {
    return new HashMap<>();
  }

  public static ByteBuffer serialize(SubscriptionPollResponse response) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    response.payload.serialize(new DataOutputStream(bytes));
    return ByteBuffer.wrap(bytes.toByteArray());
  }
}
