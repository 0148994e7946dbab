package io.weir.iotdb.losses;

/** All tests of a JVM share one node's book. */
public final class NodeLosses {
  private NodeLosses() {}

  public static void forget() {
    LossBook.ofNode().byPlace.clear();
  }
}
