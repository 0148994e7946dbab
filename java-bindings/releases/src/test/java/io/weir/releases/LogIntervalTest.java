package io.weir.releases;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.releases.classes.HostLoader;
import io.weir.releases.classes.ServerJar;
import io.weir.releases.classes.Siblings;
import java.lang.reflect.InvocationTargetException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The repair {@code log-interval} in 2.0.2's server jar, on a node that has no queue left. */
class LogIntervalTest {
  /** Asks the host whether to log a warning, as a poll does that finds its queue gone. */
  private static Optional<?> warn(String options) throws Exception {
    HostLoader host = new HostLoader(ServerJar.of("2.0.2"), Siblings.BETA);
    host.installAgent(options);
    Class<?> manager =
        host.loadClass("org.apache.iotdb.db.subscription.resource.log.SubscriptionLogManager");
    return (Optional<?>)
        manager
            .getMethod("schedule", Class.class, String.class, String.class)
            .invoke(manager.getConstructor().newInstance(), manager, "group", "topic");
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
