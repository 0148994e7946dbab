package io.weir.iotdb.broker;

import io.weir.iotdb.support.Log;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * Finds a pipe subscription, made without the agent, whose names are too long for the host's folder
 * of its files. The host only logs each file that it then fails to hand over.
 */
public final class PipeNames {
  private PipeNames() {}

  static Optional<String> fault(String group, String topic, int mostBytes) {
    return (group + topic).getBytes(StandardCharsets.UTF_8).length <= mostBytes
        ? Optional.empty()
        : Optional.of(
            "IoTDB cannot hand over the files of topic "
                + Log.quote(topic)
                + ", since the two names have more than "
                + mostBytes
                + " bytes together. Move the consumers to a group with a shorter name.");
  }
}
