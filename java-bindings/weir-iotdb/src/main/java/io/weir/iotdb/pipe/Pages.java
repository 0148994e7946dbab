package io.weir.iotdb.pipe;

/** The pages of one event, as often as consumers ask for them. Not thread-safe. */
interface Pages {
  Page first() throws Exception;

  /** The page at the offset that the page before it named. */
  Page at(long offset) throws Exception;

  /** Brings the host's cursor to where the event may be committed although nobody read it. */
  void skipToEnd() throws Exception;

  /** Forgets all pages; the event is read anew when it is next delivered. */
  void reset();
}
