package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.releases.classes.HostLoader;
import io.weir.releases.classes.ServerJar;
import io.weir.releases.classes.Siblings;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/** The repair {@code log-interval} in 2.0.2's server jar, on a node that has no queue left. */
class LogIntervalTest {
  private static Optional<?> warn(String options) throws Exception {
    HostLoader host = new HostLoader(ServerJar.of("2.0.2"), Siblings.STAND_INS);
    Object warning =
        host.loadClass("io.weir.releases.inside.SpacedWarning")
            .getConstructor(HostLoader.class, String.class)
            .newInstance(host, options);
    return (Optional<?>) ((Callable<?>) warning).call();
  }

  @Test
  void withoutTheRepairTheWarningThrows() {
    assertEquals(
        "java.lang.IllegalArgumentException: bound must be greater than origin",
        assertThrows(InvocationTargetException.class, () -> warn("repairs=-log-interval"))
            .getCause()
            .toString());
  }

  @Test
  void withItTheWarningIsLogged() throws Exception {
    assertTrue(warn("").isPresent());
  }
}
