package io.weir.iotdb.broker;

import io.weir.iotdb.support.Log;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** The protocol by which data Regions replicate. Only one of IoTDB's has consensus topics. */
public final class Protocol {
  public static final String SETTING = "data_region_consensus_protocol_class";
  private static final String WITH_CONSENSUS_TOPICS = "org.apache.iotdb.consensus.iot.IoTConsensus";

  private final AtomicReference<String> chosen = new AtomicReference<>(WITH_CONSENSUS_TOPICS);

  public void chosen(String protocol) {
    if (!protocol.equals(chosen.getAndSet(protocol))) {
      limit(protocol).ifPresent(Log::warn);
    }
  }

  /** As {@link #limit}, for the running DataNode. */
  public Optional<String> limitHere() {
    return limit(chosen.get());
  }

  /** Why there are no consensus topics under that protocol, if there are none. */
  public static Optional<String> limit(String protocol) {
    return protocol.equals(WITH_CONSENSUS_TOPICS)
        ? Optional.empty()
        : Optional.of(
            "Only pipe topics are served, since "
                + SETTING
                + " is "
                + Log.quote(protocol)
                + ". IoTDB refuses to create a topic with mode=incremental unless it is "
                + WITH_CONSENSUS_TOPICS
                + ".");
  }
}
