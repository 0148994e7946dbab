package io.weir.iotdb.consensus;

import io.weir.Response;
import java.util.ArrayList;
import java.util.List;

/** The slices that a consumer receives and answers as one, with the tokens of that delivery. */
final class Message {
  final String consumer;
  final List<Slice> slices = new ArrayList<>();
  final List<Long> tokens = new ArrayList<>();

  private Message(String consumer) {
    this.consumer = consumer;
  }

  /**
   * Packs those events of a response, which are of one Region and in the order of their ids, into
   * as few messages as can be.
   */
  static List<Message> pack(String consumer, Response<Object> response, List<Integer> indexes) {
    List<Message> messages = new ArrayList<>();
    Message last = null;
    for (int index : indexes) {
      Slice slice = (Slice) response.event(index);
      if (last == null || !areNeighbours(last.slices.get(0), slice)) {
        last = new Message(consumer);
        messages.add(last);
      }
      last.slices.add(slice);
      last.tokens.add(response.token(index));
    }
    return messages;
  }

  /** A listener fails a whole message, so one that may be the cause takes no other with it. */
  private static boolean areNeighbours(Slice one, Slice other) {
    return one.failures == 0
        && other.failures == 0
        && one.batch.equals(other.batch)
        && one.rows.heading.equals(other.rows.heading);
  }

  Batch batch() {
    return slices.get(0).batch;
  }
}
