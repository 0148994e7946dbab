package io.weir.releases.inside;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.releases.HostGroup;
import io.weir.releases.classes.CallCounts;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.ErrorPayload;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** The host's {@link SubscriptionEvent}. */
record RealEvent(SubscriptionEvent event) implements HostGroup.Event {
  SubscriptionCommitContext context() {
    return event.getCommitContext();
  }

  @Override
  public String name() {
    return event.getCurrentResponse().getPayload() instanceof ErrorPayload error
        ? "error: " + error.getErrorMessage()
        : context().getTopicName() + region() + "#" + context().getCommitId();
  }

  @Override
  public int region() {
    return RealGroup.number(context().getRegionId());
  }

  @Override
  public long nacks() {
    return event.getNackCount();
  }

  @Override
  public void sent() {
    event.markResponseDelivered(event.getCurrentResponse());
    assertTrue(event.isPayloadDetached());
  }

  @Override
  public int measurings() {
    return CallCounts.of(event);
  }
}
