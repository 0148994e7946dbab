package io.weir.releases.inside;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.host.common.ReceiverHooks;
import io.weir.iotdb.weave.Wired;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A group that Weir serves. No receiver runs, so this does the two things that its hooks would. */
public final class WovenGroup extends RealGroup {
  public WovenGroup(Duration consumerTimeout) {
    super(consumerTimeout);
  }

  @Override
  public List<Event> poll(String consumer, int budget, String... topics) {
    Wired.get(ReceiverHooks.class).takeFrameSize((long) budget * UNIT_BYTES * 10 / 9, null);
    return super.poll(consumer, budget, topics);
  }

  @Override
  public void leave(String consumer) {
    Wired.get(Groups.class).find(name).ifPresent(group -> group.consumers().leave(consumer));
  }

  @Override
  public Map<Integer, String> owners(String topic) {
    return queuesInWeir(topic)
        .filter(queue -> queue.owner().isPresent())
        .collect(Collectors.toMap(queue -> number(queue.region()), queue -> queue.owner().get()));
  }
}
