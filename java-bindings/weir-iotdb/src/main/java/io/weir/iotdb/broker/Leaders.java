package io.weir.iotdb.broker;

import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Which node leads each Region of the cluster.
 *
 * <p>The host announces leaders to every node, but names no database and never says that a Region
 * elsewhere is gone. For Regions without a replica here, both come from the {@link Catalog}.
 */
public final class Leaders {
  public static final long CATALOG_LIFETIME_MS = 30_000;

  private final Catalog catalog;
  private final Executor background;
  private final Clock clock;
  private final Map<String, Integer> nodeByRegion = new ConcurrentHashMap<>();
  private final AtomicLong version = new AtomicLong();
  private final AtomicBoolean reading = new AtomicBoolean();
  private volatile Map<String, String> databaseByRegion = Collections.emptyMap();
  private volatile boolean catalogOutdated = true;
  private volatile boolean catalogUnreadable;
  private volatile long catalogReadMs;

  public Leaders(Catalog catalog, Clock clock) {
    this(catalog, Leaders::inBackground, clock);
  }

  public Leaders(Catalog catalog, Executor background, Clock clock) {
    this.catalog = catalog;
    this.background = background;
    this.clock = clock;
  }

  private static void inBackground(Runnable task) {
    Chore.daemon("weir-regions", task).start();
  }

  /** Changes whenever {@link #count} may give another result. */
  public long version() {
    return version.get();
  }

  public int localNodeId() {
    return catalog.localNodeId();
  }

  /** A negative node id means that the Region has no leader. */
  public void set(String region, int nodeId) {
    Integer before = nodeId < 0 ? nodeByRegion.remove(region) : nodeByRegion.put(region, nodeId);
    if (before == null && nodeId >= 0) {
      catalogOutdated = true;
    }
    version.incrementAndGet();
  }

  public boolean leads(int nodeId, String region) {
    return Integer.valueOf(nodeId).equals(nodeByRegion.get(region));
  }

  /** A replica has left this node: its Region was deleted, or lives on elsewhere. */
  public void replicaRemoved(String region) {
    Map<String, String> others = new HashMap<>(databaseByRegion);
    others.remove(region);
    databaseByRegion = others;
    catalogOutdated = true;
    version.incrementAndGet();
  }

  /** How many of a topic's Regions each node leads: those bound here, and others in its scope. */
  public Map<Integer, Integer> count(Set<String> boundHere, Predicate<String> scope) {
    Map<String, String> databases = databaseByRegion;
    Map<String, Boolean> inScope = new HashMap<>();
    Map<Integer, Integer> regionsByNode = new HashMap<>();
    nodeByRegion.forEach(
        (region, node) -> {
          String database = databases.get(region);
          if (boundHere.contains(region)
              || (database != null && inScope.computeIfAbsent(database, scope::test))) {
            regionsByNode.merge(node, 1, Integer::sum);
          }
        });
    return regionsByNode;
  }

  /** How many of these each node leads. One that the catalog does not have is no DataRegion. */
  public Map<Integer, Integer> count(Set<String> regions) {
    Set<String> known = new HashSet<>(regions);
    known.retainAll(databaseByRegion.keySet());
    return count(known, database -> false);
  }

  /** Reads the catalog in the background if that is due. A node that leads alone never needs it. */
  public void refresh() {
    boolean due = catalogOutdated || clock.monotonicMs() - catalogReadMs >= CATALOG_LIFETIME_MS;
    if (due && anotherNodeLeads() && reading.compareAndSet(false, true)) {
      try {
        background.execute(this::readCatalog);
      } catch (RuntimeException | Error noThread) {
        reading.set(false);
        throw noThread;
      }
    }
  }

  private boolean anotherNodeLeads() {
    int localNodeId = localNodeId();
    return nodeByRegion.values().stream().anyMatch(node -> node != localNodeId);
  }

  private void readCatalog() {
    catalogOutdated = false;
    try {
      Map<String, String> read = catalog.databasesByRegion();
      catalogUnreadable = false;
      if (!read.equals(databaseByRegion)) {
        databaseByRegion = read;
        version.incrementAndGet();
      }
    } catch (IOException | RuntimeException e) {
      if (!catalogUnreadable) {
        Log.warn(
            "cannot list the cluster's Regions; until that works again, consumers may hold uneven"
                + " shares of the cluster, and every Region here keeps an owner",
            e);
      }
      catalogUnreadable = true;
    } finally {
      catalogReadMs = clock.monotonicMs();
      reading.set(false);
    }
  }
}
