package io.weir.iotdb.host.pipe;

import io.weir.iotdb.pipe.SourceQueue.Spread;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lets the pipe broker ask {@link PipeDeal} without linking to it, so that it can drop out alone.
 */
final class Spreads {
  private static volatile Function<String, Spread> byPipeName = pipeName -> null;

  private Spreads() {}

  static void findWith(Function<String, Spread> finder) {
    byPipeName = finder;
  }

  static Optional<Spread> of(String pipeName) {
    return Optional.ofNullable(byPipeName.apply(pipeName));
  }
}
