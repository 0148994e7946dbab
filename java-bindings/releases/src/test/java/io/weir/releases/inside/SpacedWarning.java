package io.weir.releases.inside;

import io.weir.iotdb.host.Parts;
import io.weir.releases.classes.HostLoader;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Asks the host whether to log a warning, as a poll does that finds its queue gone. */
public final class SpacedWarning implements Callable<Optional<?>> {
  private static final String MANAGER =
      "org.apache.iotdb.db.subscription.resource.log.SubscriptionLogManager";

  private final HostLoader host;

  public SpacedWarning(HostLoader host, String options) {
    this.host = host;
    new Parts(host, Parts.options(options), Parts.loadLibrary(), Collections::emptySet)
        .install(host.instrumentation());
  }

  @Override
  public Optional<?> call() throws ReflectiveOperationException {
    Class<?> manager = host.loadClass(MANAGER);
    return (Optional<?>)
        manager
            .getMethod("schedule", Class.class, String.class, String.class)
            .invoke(manager.getConstructor().newInstance(), manager, "group", "topic");
  }
}
