package io.weir.iotdb.consensus;

import io.weir.iotdb.weave.Keeps;

/** An event of the host's that knows how many rows it holds. */
public interface CountedRows {
  @Keeps("weirRows")
  long weirRows();

  @Keeps("weirRows")
  void weirRows(long rows);
}
