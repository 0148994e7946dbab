package io.weir.testbed.client;

/** What a consumer has polled of a consensus topic, as a place to seek to. */
public record Bookmark(String topic, Object positions) {
  public static Bookmark of(Consumer consumer, String topic) {
    return new Bookmark(
        topic, Members.invoke(stock(consumer), "positions", new Class<?>[] {String.class}, topic));
  }

  public void seekAfter(Consumer consumer) {
    Members.invoke(
        stock(consumer),
        "seekAfter",
        new Class<?>[] {String.class, positions.getClass()},
        topic,
        positions);
  }

  private static Object stock(Consumer consumer) {
    return Members.read(consumer, "stock");
  }
}
