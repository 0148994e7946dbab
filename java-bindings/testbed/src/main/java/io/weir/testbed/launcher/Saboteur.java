package io.weir.testbed.launcher;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Collection;
import java.util.Properties;

/** Makes Weir's core panic in each group of a running DataNode. */
public final class Saboteur {
  /** Answers with the exception that each group's panic became, by group. */
  public static final Hatch HATCH = new Hatch("sabotage");

  private Saboteur() {}

  static void install() throws IOException {
    HATCH.open(Saboteur::failGroups);
  }

  private static Properties failGroups() throws ReflectiveOperationException {
    Properties faults = new Properties();
    Object node =
        Class.forName("io.weir.iotdb.weave.Wired")
            .getMethod("get", Class.class)
            .invoke(null, Class.forName("io.weir.iotdb.broker.Groups"));
    Object groups = call(node, "all");
    for (Object group : (Collection<?>) groups) {
      try {
        call(call(group, "broker"), "forceFailure");
      } catch (InvocationTargetException e) {
        faults.put(call(group, "name"), e.getCause().getClass().getSimpleName());
      }
    }
    return faults;
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }
}
