package io.weir;

/** Hears that a {@link HostQueue} has thrown. See {@link Broker.Builder#onQueueFault}. */
@FunctionalInterface
public interface FaultHandler {
  /**
   * Receives the first of a run of faults, on the thread that met it, with no Weir lock held. It is
   * not called again for that Region until the Region has worked. What it throws is logged.
   */
  void fault(String topic, String region, Throwable cause);
}
