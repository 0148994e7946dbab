package io.weir.iotdb.weave;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;

/** Changes by class. Each has a key, so one that two parts share is made once. */
final class Changes {
  private final Map<String, Map<String, AsmVisitorWrapper>> byClass = new LinkedHashMap<>();

  void add(String className, String key, AsmVisitorWrapper change) {
    byClass.computeIfAbsent(className, name -> new LinkedHashMap<>()).putIfAbsent(key, change);
  }

  void addAll(Changes others) {
    others.byClass.forEach(
        (className, changes) -> changes.forEach((key, change) -> add(className, key, change)));
  }

  Set<String> classNames() {
    return byClass.keySet();
  }

  Collection<AsmVisitorWrapper> of(String className) {
    return byClass.get(className).values();
  }

  byte[] rewrite(HostClasses host, String className, byte[] original) {
    return rewrite(host, className, original, of(className));
  }

  static byte[] rewrite(
      HostClasses host, String className, byte[] original, Collection<AsmVisitorWrapper> changes) {
    DynamicType.Builder<?> builder =
        new ByteBuddy()
            .decorate(host.describe(className), ClassFileLocator.Simple.of(className, original));
    for (AsmVisitorWrapper change : changes) {
      builder = builder.visit(change);
    }
    try (DynamicType changed = builder.make(host.pool())) {
      return changed.getBytes();
    }
  }
}
