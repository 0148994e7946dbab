package io.weir.iotdb.backfill;

/** The share of its time for which backfill may read: what the machine has to spare for it. */
public final class Duty {
  /** Above this load, writes begin to wait for a core. */
  private static final double BUSY = 0.75;

  /** Of a busy machine, so that a backfill ends. Sending costs about as much again as reading. */
  private static final double LEAST_SHARE = 0.02;

  private volatile double duty = 1;

  /** Takes the machine's load over the last second, from 0 to 1. */
  public void look(boolean writing, double load, int cores) {
    double least = Math.min(1, LEAST_SHARE * cores);
    double wanted = duty + (BUSY - load) * cores / 2;
    // At full load there is no telling how much too much it takes.
    duty = !writing ? 1 : load > (1 + BUSY) / 2 ? least : Math.max(least, Math.min(1, wanted));
  }

  /** How long to rest after a step of that length. */
  public long restAfter(long step) {
    return (long) (step / duty) - step;
  }
}
