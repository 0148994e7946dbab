package io.weir.iotdb.weave;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The one static way in. Advice is inlined into the host's methods, which have no reference to the
 * agent, so it finds its object here. All other code is handed its collaborators.
 */
public final class Wired {
  private static final Map<Class<?>, Object> BY_CLASS = new ConcurrentHashMap<>();

  private Wired() {}

  /** The object of that class which an applied part has given to {@link Weave#wire}. */
  public static <T> T get(Class<T> type) {
    return type.cast(BY_CLASS.get(type));
  }

  static void put(Object object) {
    BY_CLASS.put(object.getClass(), object);
  }
}
