package io.weir.releases.classes;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Counts, for each object, the calls of one method whose effect a test could not tell apart. */
public final class CallCounts implements ClassFileTransformer {
  private static final Map<String, String> METHOD_BY_CLASS =
      Map.of(
          "org/apache/iotdb/db/subscription/broker/consensus/ConsensusPrefetchingQueue", "requeue",
          "org/apache/iotdb/db/subscription/event/SubscriptionEvent",
              "getCurrentResponseByteBuffer");
  private static final Map<Object, Integer> COUNTS =
      Collections.synchronizedMap(new WeakHashMap<>());

  public static void count(Object called) {
    COUNTS.merge(called, 1, Integer::sum);
  }

  public static int of(Object called) {
    return COUNTS.getOrDefault(called, 0);
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] file) {
    if (!METHOD_BY_CLASS.containsKey(name)) {
      return null;
    }
    ClassNode type = ClassFiles.parse(file);
    String counter = Type.getInternalName(CallCounts.class);
    for (MethodNode method : type.methods) {
      if (method.name.equals(METHOD_BY_CLASS.get(name))) {
        method.instructions.insert(
            new MethodInsnNode(Opcodes.INVOKESTATIC, counter, "count", "(Ljava/lang/Object;)V"));
        method.instructions.insert(new VarInsnNode(Opcodes.ALOAD, 0));
      }
    }
    return ClassFiles.write(type);
  }
}
