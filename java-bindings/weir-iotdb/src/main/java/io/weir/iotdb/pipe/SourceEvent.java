package io.weir.iotdb.pipe;

import java.io.IOException;
import java.util.Optional;

/**
 * An event of the host's pipe broker: a cursor over pages that starts on the first. Only one thread
 * uses it at a time.
 */
public interface SourceEvent {
  /** What consumers name the event by. */
  Object id();

  int region();

  /** How many of the host's entries (files or tablets) the event stands for. */
  int entries();

  /** Whether the pages are pieces of a file, which can be read at any offset and again. */
  boolean isFile();

  /** Whether the event turned out to end on its first page with no row, which no client accepts. */
  boolean isEmpty();

  /** Whether the first page only announces the event, and its rows start on the second. */
  default boolean opensWithoutRows() {
    return false;
  }

  /** Whether reading on may bring forth a successor, which must come before later events. */
  default boolean mayContinue() {
    return false;
  }

  /** Serializes the page under the cursor. */
  Page page() throws IOException;

  /** Moves to the next page. After a failure, rows may be skipped until {@link #restart}. */
  void advance(long offset) throws Exception;

  /** Goes back to a first page from which every row that is still owed is read again. */
  void restart();

  /**
   * Tells the host that the event is consumed, and frees it.
   *
   * @throws RuntimeException if the rest of its batch could not be read; the event then stands for
   *     that rest, after a {@link #restart}
   */
  void commit();

  /** Commits the event and the unread rest of its batch, for an event that cannot be read. */
  void abandon() throws Exception;

  /** Frees the event and leaves the host's progress where it is. */
  void release();

  /** Takes the next event of the same batch, if advancing or committing has brought one forth. */
  Optional<SourceEvent> takeSuccessor();

  /** Wraps a page as the host's receiver wants it. */
  Object toHostEvent(Page page);
}
