package io.weir.iotdb.broker;

import io.weir.iotdb.support.Log;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * Finds a pipe subscription, made without the agent, whose names are too long for the host's folder
 * of its files. The host only logs each file that it then fails to hand over.
 */
public final class PipeNames {
  private static volatile int mostBytes = Integer.MAX_VALUE;

  private PipeNames() {}

  /** The limit is for the names of group and topic together, on a host that has such folders. */
  public static void limit(boolean hasFolders, int bytes) {
    mostBytes = hasFolders ? bytes : Integer.MAX_VALUE;
  }

  static Optional<String> fault(String group, String topic) {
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
