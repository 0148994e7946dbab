package io.weir.releases;

import io.weir.releases.classes.HostLoader;
import io.weir.releases.classes.ServerJar;
import io.weir.releases.classes.Siblings;
import java.time.Duration;

/** The real broker of one release in this JVM, with the agent or without. */
final class Host {
  private static final String INSIDE = "io.weir.releases.inside.";

  static final Host WOVEN = new Host("WovenGroup", true);
  static final Host STOCK = new Host("StockGroup", false);

  private final HostLoader loader =
      new HostLoader(ServerJar.of(System.getProperty("running.version")), Siblings.STAND_INS);
  private final String groupClass;

  private Host(String groupClass, boolean withAgent) {
    this.groupClass = groupClass;
    if (withAgent) {
      create("Agent", HostLoader.class, loader);
    }
  }

  HostGroup newGroup() {
    return newGroup(Duration.ofHours(1));
  }

  HostGroup newGroup(Duration consumerTimeout) {
    return (HostGroup) create(groupClass, Duration.class, consumerTimeout);
  }

  private <T> Object create(String className, Class<T> parameter, T argument) {
    try {
      return loader.loadClass(INSIDE + className).getConstructor(parameter).newInstance(argument);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
