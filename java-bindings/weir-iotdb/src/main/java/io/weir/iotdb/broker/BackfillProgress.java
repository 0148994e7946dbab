package io.weir.iotdb.broker;

/** How far a Region has come in sending rows from the database's files. Immutable. */
public final class BackfillProgress {
  /** Why the rows come from the files. */
  public enum Cause {
    /** The WAL lacks them. */
    WAL_GAP,
    /** They were loaded as a file, and never were in the WAL. */
    LOAD,
    /** The group starts from the beginning, or replays. */
    HISTORY
  }

  private final Cause cause;
  private final long filesDone;
  private final long files;
  private final long bytesDone;
  private final long bytes;
  private final long rowsSent;
  private final boolean mayRepeat;

  public BackfillProgress(
      Cause cause,
      long filesDone,
      long files,
      long bytesDone,
      long bytes,
      long rowsSent,
      boolean mayRepeat) {
    this.cause = cause;
    this.filesDone = filesDone;
    this.files = files;
    this.bytesDone = bytesDone;
    this.bytes = bytes;
    this.rowsSent = rowsSent;
    this.mayRepeat = mayRepeat;
  }

  public Cause cause() {
    return cause;
  }

  public long filesDone() {
    return filesDone;
  }

  public long files() {
    return files;
  }

  public long bytesDone() {
    return bytesDone;
  }

  public long bytes() {
    return bytes;
  }

  public long rowsSent() {
    return rowsSent;
  }

  /** Whether the group may have had some of these rows before. */
  public boolean mayRepeat() {
    return mayRepeat;
  }
}
