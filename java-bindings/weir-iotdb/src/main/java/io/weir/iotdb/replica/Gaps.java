package io.weir.iotdb.replica;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** The entries of its peers that a replica lacks and may still get, though it has later ones. */
public final class Gaps {
  private final Sendings sendings;
  private final Map<Integer, Peer> peers = new HashMap<>();

  /** The numbers from one missing entry to another. */
  public static final class Span {
    public final long first;
    public final long last;

    Span(long first, long last) {
      this.first = first;
      this.last = last;
    }
  }

  private static final class Peer {
    long highest;

    /** From the first number of each gap to its last. */
    final NavigableMap<Long, Long> gaps = new TreeMap<>();

    Peer(long highest) {
      this.highest = highest;
    }
  }

  public Gaps(Sendings sendings) {
    this.sendings = sendings;
  }

  /**
   * The replica begins to apply that entry.
   *
   * @param stored gives the node's last entry in the replica's files
   */
  public synchronized void applies(int node, long number, LongSupplier stored) {
    Peer peer = peers.computeIfAbsent(node, key -> new Peer(stored.getAsLong()));
    if (number > peer.highest + 1) {
      peer.gaps.put(peer.highest + 1, number - 1);
    }
    peer.highest = Math.max(peer.highest, number);
  }

  /** That entry, which it began to apply, is in its files. */
  public synchronized void applied(int node, long number) {
    Peer peer = peers.get(node);
    Map.Entry<Long, Long> around = peer.gaps.floorEntry(number);
    if (around != null && number <= around.getValue()) {
      peer.gaps.remove(around.getKey());
      if (around.getKey() < number) {
        peer.gaps.put(around.getKey(), number - 1);
      }
      if (number < around.getValue()) {
        peer.gaps.put(number + 1, around.getValue());
      }
    }
    forgetFinal(node, peer);
  }

  /** It could not apply that entry, which the node will send again. */
  public synchronized void refused(int node, long number) {
    peers.get(node).gaps.putIfAbsent(number, number);
  }

  /** By node, the first entry that is missing. */
  public synchronized Map<Integer, Long> firstMissing() {
    Map<Integer, Long> missing = new HashMap<>();
    peers.forEach(
        (node, peer) -> {
          forgetFinal(node, peer);
          if (!peer.gaps.isEmpty()) {
            missing.put(node, peer.gaps.firstKey());
          }
        });
    return missing;
  }

  /** From the node's first missing entry after that number to its last missing one. */
  public synchronized Optional<Span> after(int node, long number) {
    Peer peer = peers.get(node);
    if (peer == null) {
      return Optional.empty();
    }
    forgetFinal(node, peer);
    return peer.gaps.entrySet().stream()
        .filter(gap -> gap.getValue() > number)
        .findFirst()
        .map(gap -> new Span(Math.max(gap.getKey(), number + 1), peer.gaps.lastEntry().getValue()));
  }

  /** A write that failed on its own node leaves a number that never comes. */
  private void forgetFinal(int node, Peer peer) {
    peer.gaps.values().removeIf(last -> sendings.isFinal(node, last));
  }
}
