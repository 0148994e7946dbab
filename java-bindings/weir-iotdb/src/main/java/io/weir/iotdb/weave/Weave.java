package io.weir.iotdb.weave;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.pool.TypePool;

/** The changes that one {@link Part} wants to make, and those of its seams that do not fit. */
public final class Weave {
  private final HostClasses host;
  private final Changes changes = new Changes();
  private final Set<String> ownClasses = new LinkedHashSet<>();
  private final Set<String> misfits = new LinkedHashSet<>();
  private final List<Runnable> preparations = new ArrayList<>();

  Weave(HostClasses host) {
    this.host = host;
  }

  public HostClasses host() {
    return host;
  }

  /** The seams of a host class. */
  public Seams on(String className) {
    return new Seams(this, className);
  }

  /** Checks the host API that a class of the agent uses, where no advice leads to that class. */
  public void uses(Class<?> ownClass) {
    ownClasses.add(ownClass.getName());
  }

  /** Has that step run if the part is applied, before the host starts. */
  public void prepare(Runnable step) {
    preparations.add(step);
  }

  /** Has advice find that object through {@link Wired}, if the part is applied. */
  public void wire(Object object) {
    uses(object.getClass());
    prepare(() -> Wired.put(object));
  }

  /** Notes what does not fit, in words that follow the class's name. */
  public void misfit(String className, String what) {
    misfits.add(className + " " + what);
  }

  /** Runs a check on a class, and notes its failure in place of throwing it. */
  void attempt(String className, Runnable check) {
    try {
      check.run();
    } catch (HostMismatchException e) {
      misfits.add(e.getMessage());
    } catch (TypePool.Resolution.NoSuchTypeException e) {
      misfit(e.getName(), "is missing");
    } catch (RuntimeException e) {
      misfit(className, "does not fit: " + e.getMessage());
    }
  }

  /** Checks the links, tries every change in memory, and returns all that does not fit. */
  List<String> tryOut() {
    new LinkCheck(this).check(ownClasses);
    for (String className : changes.classNames()) {
      try {
        changes.rewrite(host, className, host.bytes(className));
      } catch (RuntimeException together) {
        // One by one, which is slower, so that each misfit is named.
        for (AsmVisitorWrapper change : changes.of(className)) {
          attempt(
              className,
              () ->
                  Changes.rewrite(
                      host, className, host.bytes(className), Collections.singleton(change)));
        }
        if (misfits.isEmpty()) {
          misfit(className, "does not fit: " + together.getMessage());
        }
      }
    }
    return new ArrayList<>(misfits);
  }

  /** Describes a class of the agent without reflection, which would load the host types in it. */
  TypeDescription own(Class<?> ownClass) {
    uses(ownClass);
    return host.describe(ownClass.getName());
  }

  Changes changes() {
    return changes;
  }

  List<Runnable> preparations() {
    return preparations;
  }
}
