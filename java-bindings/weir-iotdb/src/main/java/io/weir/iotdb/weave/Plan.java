package io.weir.iotdb.weave;

import io.weir.iotdb.support.Log;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Which parts fit a host, and the class files that they make. Making a plan changes nothing. */
public final class Plan {
  private final HostClasses host;
  private final Map<String, PartReport> reports = new LinkedHashMap<>();
  private final Changes changes = new Changes();
  private final List<Runnable> preparations = new ArrayList<>();
  private final Map<String, byte[]> classFiles = new LinkedHashMap<>();

  /**
   * Tries the parts in turn.
   *
   * @param veto why a part is not wanted, whether or not it fits
   * @param pin why the host is known to need a part, whatever its classes suggest
   * @param loaded the names of the classes that it is too late to change
   */
  public Plan(
      HostClasses host,
      List<Part> parts,
      Function<Part, Optional<String>> veto,
      Function<Part, Optional<String>> pin,
      Supplier<Set<String>> loaded) {
    this.host = host;
    for (Part part : parts) {
      reports.put(part.name(), consider(part, veto.apply(part), pin.apply(part), loaded));
    }
    for (String className : changes.classNames()) {
      classFiles.put(className, changes.rewrite(host, className, host.bytes(className)));
    }
  }

  private PartReport consider(
      Part part, Optional<String> veto, Optional<String> pin, Supplier<Set<String>> loaded) {
    Weave weave = new Weave(host);
    List<String> misfits;
    boolean unrecognised;
    try {
      Optional<String> unneeded = part.unneeded(host);
      unrecognised = unneeded.isPresent();
      if (unrecognised && !pin.isPresent()) {
        return new PartReport(
            part.name(), PartReport.State.NOT_NEEDED, unneeded.get(), Collections.emptyList());
      }
      part.describe(weave);
      loaded.get().stream()
          .filter(weave.changes().classNames()::contains)
          .forEach(
              name -> weave.misfit(name, "was loaded before the agent; list this agent first"));
      misfits = weave.tryOut();
    } catch (RuntimeException | LinkageError e) {
      return off(part, "the host's classes could not be read: " + e, Collections.emptyList());
    }
    if (veto.isPresent()) {
      return off(part, veto.get(), misfits);
    }
    if (unrecognised) {
      return off(part, pin.get() + ", but its classes are not as released", misfits);
    }
    if (!misfits.isEmpty()) {
      return off(part, "it does not fit this host", misfits);
    }
    for (String needed : part.needs()) {
      if (reports.get(needed).state() == PartReport.State.OFF) {
        return off(part, "it needs " + needed + ", which is off", misfits);
      }
    }
    changes.addAll(weave.changes());
    preparations.addAll(weave.preparations());
    return new PartReport(part.name(), PartReport.State.ON, null, misfits);
  }

  private static PartReport off(Part part, String reason, List<String> misfits) {
    return new PartReport(part.name(), PartReport.State.OFF, reason, misfits);
  }

  public PartReport report(Part part) {
    return reports.get(part.name());
  }

  public List<PartReport> reports() {
    return new ArrayList<>(reports.values());
  }

  /** The changed class files, by class name. */
  public Map<String, byte[]> classFiles() {
    return Collections.unmodifiableMap(classFiles);
  }

  /** Has the JVM use the changed classes. */
  public void install(Instrumentation instrumentation) {
    preparations.forEach(Runnable::run);
    instrumentation.addTransformer(new Replacer());
  }

  /** Hands out class files that are ready, so nothing is left to fail while the host loads. */
  private final class Replacer implements ClassFileTransformer {
    @Override
    public byte[] transform(
        ClassLoader from, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
      String className = name == null ? "" : name.replace('/', '.');
      byte[] ready = host.loader().equals(from) ? classFiles.get(className) : null;
      if (ready == null) {
        return null;
      }
      try {
        // An earlier agent's changes are kept where they leave the seams in place.
        return Arrays.equals(bytes, host.bytes(className))
            ? ready
            : changes.rewrite(host, className, bytes);
      } catch (RuntimeException e) {
        Log.warn("another agent's changes to " + className + " are set aside", e);
        return ready;
      }
    }
  }
}
