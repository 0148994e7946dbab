package org.apache.iotdb.commons.concurrent;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;

/** Stand-in: the threads on which queues close. */
public final class IoTDBThreadPoolFactory {
  private IoTDBThreadPoolFactory() {}

  public static ExecutorService newCachedThreadPoolWithDaemon(String name) {
    return ForkJoinPool.commonPool();
  }
}
