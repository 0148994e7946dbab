package io.weir.iotdb.host.common;

import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;

/**
 * Tells whether a host has a member that older releases lack. One as new as 2.0.12 is taken to have
 * it. If it is renamed there, its seams then do not fit, and are not left out in silence.
 */
public final class NewerMembers {
  private NewerMembers() {}

  public static boolean hasAll(HostClasses host) {
    return host.has(Names.CONSENSUS_QUEUE, "requeue");
  }

  public static boolean has(Weave weave, String className, String member) {
    return hasAll(weave.host()) || weave.host().has(className, member);
  }

  public static boolean has(Weave weave, String className, String method, int arity) {
    return hasAll(weave.host()) || weave.host().has(className, method, arity);
  }
}
