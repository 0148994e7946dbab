package io.weir.iotdb.weave;

import io.weir.iotdb.Log;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.pool.TypePool;

/**
 * A set of changes to a host, made all together or not at all.
 *
 * <p>Describe the seams with {@link #on}, then call {@link #install}. Until then the host's classes
 * are only read as files: a host class that is loaded earlier can no longer be changed.
 */
public final class Weave {
  private final ClassLoader loader;
  private final ClassFileLocator locator;
  private final TypePool pool;
  private final Map<String, Seams> seamsByClass = new LinkedHashMap<>();
  private final Set<String> ownClasses = new LinkedHashSet<>();

  /** Starts an empty weave over the classes of a loader that sees both the host and the agent. */
  public Weave(ClassLoader loader) {
    this.loader = loader;
    this.locator = ClassFileLocator.ForClassLoader.of(loader);
    this.pool = TypePool.Default.of(locator);
  }

  static boolean isOwn(String className) {
    return className.startsWith("io.weir.");
  }

  /** Whether the host has that class. */
  public boolean has(String className) {
    return pool.describe(className).isResolved();
  }

  /** The seams of a host class. */
  public Seams on(String className) {
    return seamsByClass.computeIfAbsent(className, name -> new Seams(this, describe(name)));
  }

  /** Checks the host API that a class of the agent uses, where no advice leads to that class. */
  public void uses(Class<?> ownClass) {
    ownClasses.add(ownClass.getName());
  }

  /** Checks everything and returns the changed class files by class name. Changes nothing. */
  public Map<String, byte[]> rewrite() {
    new LinkCheck(this).check(ownClasses);
    Map<String, byte[]> changed = new LinkedHashMap<>();
    seamsByClass.forEach(
        (name, seams) -> {
          if (seams.changesAnything()) {
            changed.put(name, seams.rewrite(bytes(name)));
          }
        });
    return changed;
  }

  /**
   * Rewrites every class in memory and, only if all of them could be, has the JVM use the results.
   *
   * @throws HostMismatchException if a seam does not fit; the host is then unchanged
   */
  public void install(Instrumentation instrumentation) {
    Map<String, byte[]> changed = rewrite();
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (changed.containsKey(loaded.getName())) {
        throw new HostMismatchException(
            loaded.getName() + " was loaded before the agent started; list this agent first");
      }
    }
    instrumentation.addTransformer(new Replacer(changed));
  }

  TypeDescription describe(String className) {
    TypePool.Resolution resolution = pool.describe(className);
    if (!resolution.isResolved()) {
      throw new HostMismatchException("there is no class " + className);
    }
    return resolution.resolve();
  }

  /** Describes a class of the agent without reflection, which would load the host types in it. */
  TypeDescription own(Class<?> ownClass) {
    uses(ownClass);
    return describe(ownClass.getName());
  }

  byte[] bytes(String className) {
    try {
      return locator.locate(className).resolve();
    } catch (IOException e) {
      throw new HostMismatchException("cannot read " + className, e);
    }
  }

  ClassLoader loader() {
    return loader;
  }

  ClassFileLocator locator() {
    return locator;
  }

  TypePool pool() {
    return pool;
  }

  /** Hands out class files that are ready, so nothing is left to fail while the host loads. */
  private final class Replacer implements ClassFileTransformer {
    private final Map<String, byte[]> changed;

    Replacer(Map<String, byte[]> changed) {
      this.changed = changed;
    }

    @Override
    public byte[] transform(
        ClassLoader from, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
      String className = name == null ? "" : name.replace('/', '.');
      byte[] ready = loader.equals(from) ? changed.get(className) : null;
      if (ready == null) {
        return null;
      }
      try {
        // An earlier agent's changes are kept where they leave the seams in place.
        return Arrays.equals(bytes, bytes(className))
            ? ready
            : seamsByClass.get(className).rewrite(bytes);
      } catch (RuntimeException e) {
        Log.warn("another agent's changes to " + className + " are set aside", e);
        return ready;
      }
    }
  }
}
