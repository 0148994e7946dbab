package io.weir.iotdb.replica;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/** The entries of its peers that a replica lacks and may still get, though it has later ones. */
public final class Gaps {
  private final Sendings sendings;
  private final Map<Integer, Peer> peers = new HashMap<>();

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
    peers.get(node).gaps.put(number, number);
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

  /** A write that failed on its own node leaves a number that never comes. */
  private void forgetFinal(int node, Peer peer) {
    peer.gaps.values().removeIf(last -> sendings.isFinal(node, last));
  }
}
