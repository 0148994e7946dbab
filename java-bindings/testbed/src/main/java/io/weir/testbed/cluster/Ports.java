package io.weir.testbed.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Optional;
import java.util.stream.IntStream;

/** Hands out loopback ports from a block that no other testbed on the machine uses. */
final class Ports {
  /** Below the ephemeral range, so no outgoing connection takes the port of a node that is down. */
  private static final int FIRST = 20_000;

  private static final int LAST = 32_000;
  private static final int BLOCK = 500;

  /** Listening on a block's first port claims the block, for as long as this process lives. */
  private static final ServerSocket CLAIM =
      IntStream.iterate(FIRST, port -> port < LAST, port -> port + BLOCK)
          .mapToObj(Ports::listen)
          .flatMap(Optional::stream)
          .findFirst()
          .orElseThrow(() -> new IllegalStateException("too many testbeds are running"));

  private static int handedOut;

  private Ports() {}

  /** They go in turn, because a port stays free until its node has started. */
  static synchronized int next() {
    for (int tries = 0; tries < BLOCK; tries++) {
      int port = CLAIM.getLocalPort() + 1 + handedOut++ % (BLOCK - 1);
      try (ServerSocket free = listen(port).orElse(null)) {
        if (free != null) {
          return port;
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    throw new IllegalStateException("no port is free after " + CLAIM.getLocalPort());
  }

  private static Optional<ServerSocket> listen(int port) {
    try {
      return Optional.of(new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
    } catch (IOException inUse) {
      return Optional.empty();
    }
  }
}
