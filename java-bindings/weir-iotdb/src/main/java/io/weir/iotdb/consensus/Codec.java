package io.weir.iotdb.consensus;

import java.io.IOException;
import java.util.List;

/** Takes the events of a {@link RegionQueue} apart, and makes messages of the parts. */
public interface Codec {
  /** What a queue can give. */
  enum Kind {
    ROWS,
    WATERMARK,
    /** No event, but an error for the consumer. */
    ERROR
  }

  Kind kindOf(Object event);

  /** The node whose writes the event holds. */
  int writerOf(Object event);

  /** Roughly the size of the event's rows, or at least that of a watermark's message. */
  long bytesOf(Object event);

  /**
   * All rows of the events, each device's in their order.
   *
   * @param mostBytes of a message that holds one part alone; only a single row can need more
   */
  List<Rows> cut(List<Object> events, boolean byDevice, long mostBytes) throws IOException;

  /** The same rows in smaller parts. */
  List<Rows> cutFurther(Rows rows, long mostBytes, int mostRows) throws IOException;

  /**
   * One message for a consumer, which commits it by that id.
   *
   * @param delivered the event whose position the client is to take as its own, or null
   */
  Object message(long id, List<Rows> parts, Object delivered);

  /** A watermark as one consumer's message. */
  Object copyOf(Object watermark);
}
