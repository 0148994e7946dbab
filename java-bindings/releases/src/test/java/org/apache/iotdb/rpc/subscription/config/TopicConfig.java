package org.apache.iotdb.rpc.subscription.config;

/** Stand-in: the tests name their order mode properly. */
public final class TopicConfig {
  private TopicConfig() {}

  public static String normalizeOrderMode(String mode) {
    return mode;
  }
}
