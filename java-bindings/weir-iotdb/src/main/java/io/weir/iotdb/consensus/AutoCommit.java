package io.weir.iotdb.consensus;

import java.util.List;
import java.util.Optional;

/**
 * Tells a consumer that commits by the client's timer from one that commits when it is done.
 *
 * <p>The first kind is done with a response when it polls again, and commits up to 10 s later. The
 * second may poll several times before it works. The handshake does not say which it is. But the
 * timer sends its messages sorted, and they sort in the reverse of the order in which they came.
 */
final class AutoCommit {
  /** Fewer come back reversed from a hash set too often. */
  private static final int LEAST_MESSAGES = 4;

  private AutoCommit() {}

  /** Whether a commit of these ids, in this order, is the timer's; empty if that cannot be told. */
  static Optional<Boolean> isBehind(List<Long> messageIds) {
    for (int at = 1; at < messageIds.size(); at++) {
      if (messageIds.get(at) > messageIds.get(at - 1)) {
        return Optional.of(false);
      }
    }
    return messageIds.size() >= LEAST_MESSAGES ? Optional.of(true) : Optional.empty();
  }
}
