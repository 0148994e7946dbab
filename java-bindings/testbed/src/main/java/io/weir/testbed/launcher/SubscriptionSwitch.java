package io.weir.testbed.launcher;

import java.lang.instrument.Instrumentation;
import java.util.List;
import net.bytebuddy.jar.asm.Opcodes;

/** Turns subscription on in a build that has it off, so that there is a stock side to measure. */
final class SubscriptionSwitch {
  private SubscriptionSwitch() {}

  static void turnOn(Instrumentation instrumentation) {
    for (String config : List.of("subscription/config/SubscriptionConfig", "conf/CommonConfig")) {
      instrumentation.addTransformer(
          new MethodPatch(
              "org/apache/iotdb/commons/" + config,
              "getSubscriptionEnabled",
              MethodPatch.Point.RETURN,
              code -> {
                code.visitInsn(Opcodes.POP);
                code.visitInsn(Opcodes.ICONST_1);
              }),
          true);
    }
    // Its caller has "false" compiled in, which leaves subscription no memory.
    instrumentation.addTransformer(
        new MethodPatch(
            "org/apache/iotdb/db/conf/DataNodeMemoryConfig",
            "resolveQueryMemoryProportions",
            MethodPatch.Point.ENTRY,
            code -> {
              code.visitInsn(Opcodes.ICONST_1);
              code.visitVarInsn(Opcodes.ISTORE, 1);
            }),
        true);
  }
}
