package io.weir.releases.inside;

import io.weir.releases.HostGroup;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.ErrorPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionPollResponse;
import org.apache.iotdb.rpc.subscription.payload.poll.TabletsPayload;

/** What a client reads of the host's {@link SubscriptionEvent}. */
record RealEvent(SubscriptionPollResponse response) implements HostGroup.Event {
  static RealEvent receive(SubscriptionEvent event) {
    try {
      return new RealEvent(
          SubscriptionPollResponse.deserialize(event.getCurrentResponseByteBuffer()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  SubscriptionCommitContext context() {
    return response.getCommitContext();
  }

  @Override
  public List<String> names() {
    if (response.getPayload() instanceof ErrorPayload error) {
      return List.of("error: " + error.getErrorMessage());
    }
    return ((TabletsPayload) response.getPayload())
        .getTablets().stream()
            .flatMapToLong(tablet -> Arrays.stream(Privates.<long[]>get(tablet, "timestamps")))
            .mapToObj(time -> context().getTopicName() + region() + "#" + time)
            .toList();
  }

  @Override
  public int region() {
    return RealGroup.number(context().getRegionId());
  }
}
