package io.weir.testbed.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Partitions between nodes, by nftables. All nodes share one address, so each runs under a group id
 * of its own, by which the rules tell who sends.
 */
public final class Network {
  private static final String TABLE = "table inet partition";

  private Network() {}

  /** Whether the {@code run} script has made a network namespace for this process alone. */
  public static boolean isOwn() {
    return Boolean.getBoolean("testbed.own-network");
  }

  /** Meanwhile no packet passes between that node and those. Clients still reach them all. */
  public static void cutDuring(Node one, List<Node> others, Runnable meanwhile) {
    if (!isOwn()) {
      throw new IllegalStateException("a partition needs a network namespace of its own");
    }
    // A sender hears of a packet that is dropped on the way out, so they go on the way in.
    nft(
        """
        %s {
          chain sent { type filter hook output priority 0; %s; %s; }
          chain received { type filter hook input priority 0; meta mark 1 counter drop; }
        }
        """
            .formatted(TABLE, marking(List.of(one), others), marking(others, List.of(one))));
    try {
      meanwhile.run();
      if (nft("list " + TABLE).contains("counter packets 0 ")) {
        throw new IllegalStateException("the partition stopped no packet");
      }
    } finally {
      nft("delete " + TABLE);
    }
  }

  /** What goes before a node's command line. */
  static List<String> launcher(Node node) {
    return isOwn() ? List.of("setpriv", "--keep-groups", "--regid", group(node)) : List.of();
  }

  private static String group(Node node) {
    return node.ports().get(0);
  }

  private static String marking(List<Node> from, List<Node> to) {
    return "meta skgid { %s } tcp dport { %s } meta mark set 1"
        .formatted(
            from.stream().map(Network::group).collect(Collectors.joining(", ")),
            to.stream().flatMap(node -> node.ports().stream()).collect(Collectors.joining(", ")));
  }

  private static String nft(String script) {
    try {
      Process nft = new ProcessBuilder("nft", script).redirectErrorStream(true).start();
      String output = new String(nft.getInputStream().readAllBytes(), UTF_8);
      if (nft.onExit().join().exitValue() != 0) {
        throw new IllegalStateException("nft: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
