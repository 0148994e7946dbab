package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.weir.iotdb.host.Parts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.HookFailures;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Plan;
import io.weir.iotdb.weave.Weave;
import io.weir.releases.classes.WholeRelease;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The agent's guards in the whole release's own classes. */
class GuardsTest {
  /** The release with those class files in place of its own, and the agent beside it. */
  private static final class Woven extends URLClassLoader {
    private final Map<String, byte[]> classFiles;

    Woven(URLClassLoader jars, Map<String, byte[]> classFiles) {
      super(jars.getURLs(), jars.getParent());
      this.classFiles = classFiles;
      addURL(Parts.class.getProtectionDomain().getCodeSource().getLocation());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (name.startsWith("io.weir.") && !name.startsWith("io.weir.iotdb.host.")) {
        return GuardsTest.class.getClassLoader().loadClass(name);
      }
      byte[] file = classFiles.get(name);
      return file == null ? super.findClass(name) : defineClass(name, file, 0, file.length);
    }
  }

  @Test
  void everyClassThatTheAgentChangesPassesTheVerifier() throws Exception {
    try (URLClassLoader jars = WholeRelease.jars()) {
      Map<String, byte[]> classFiles =
          new Parts(
                  jars,
                  Parts.options("enable-subscription=true"),
                  Optional.empty(),
                  Collections::emptySet)
              .classFiles();
      assertFalse(classFiles.isEmpty());
      try (Woven host = new Woven(jars, classFiles)) {
        for (String name : classFiles.keySet()) {
          // Listing its methods links a class, and does not initialize it.
          assertSame(
              host,
              host.loadClass(name).getDeclaredMethods()[0].getDeclaringClass().getClassLoader());
        }
      }
    }
  }

  private static final class FailingPart extends Part {
    FailingPart() {
      super("failing");
    }

    @Override
    public void describe(Weave weave) {
      weave
          .on(Names.EVENT)
          .advise("nack", 0, Failing.Gate.class)
          .advise("isPoisoned", 0, Failing.BothEnds.class)
          .replace("getNackCount", 0, Failing.BothEnds.class)
          .filterCall("isPoisoned", 0, "get", Failing.class, "hook");
    }
  }

  @Test
  void anEventBehavesAsStockWhileEveryKindOfSeamFails() throws Exception {
    HookFailures failures = new HookFailures();
    failures.install();
    try (URLClassLoader jars = WholeRelease.jars();
        Woven host = new Woven(jars, failingEvent(jars))) {
      Class<?> type = host.loadClass(Names.EVENT);
      Object event =
          type.getConstructor(
                  short.class,
                  host.loadClass(Names.PROTOCOL + "SubscriptionPollPayload"),
                  host.loadClass(Names.PROTOCOL + "SubscriptionCommitContext"))
              .newInstance((short) 0, null, null);
      for (long nacks = 1; nacks <= 10; nacks++) {
        type.getMethod("nack").invoke(event);
        assertEquals(nacks, type.getMethod("getNackCount").invoke(event));
        assertEquals(nacks == 10, type.getMethod("isPoisoned").invoke(event));
      }
    }
    assertEquals(
        Map.of(
            "Failing.Gate in SubscriptionEvent.nack", 10L,
            "Failing.BothEnds in SubscriptionEvent.isPoisoned", 20L,
            "Failing.BothEnds in SubscriptionEvent.getNackCount", 10L,
            "Failing.hook in SubscriptionEvent.isPoisoned", 10L),
        failures.all().stream()
            .collect(Collectors.toMap(HookFailures.Failure::place, HookFailures.Failure::count)));
  }

  private static Map<String, byte[]> failingEvent(URLClassLoader jars) {
    Plan plan =
        new Plan(
            new HostClasses(jars),
            List.of(new FailingPart()),
            part -> Optional.empty(),
            part -> Optional.empty(),
            Collections::emptySet);
    assertEquals(List.of(), plan.reports().get(0).misfits());
    return plan.classFiles();
  }
}
