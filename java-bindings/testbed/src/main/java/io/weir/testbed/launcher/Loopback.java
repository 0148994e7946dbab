package io.weir.testbed.launcher;

import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Makes "any local address" mean loopback in this JVM. IoTDB 2.0.1-beta binds that address whatever
 * its settings say. Changing it in the JDK covers Thrift, Ratis and Netty's native sockets alike.
 */
final class Loopback {
  private static final String INET_ADDRESS = "java/net/InetAddress";

  private Loopback() {}

  static void confine(Instrumentation instrumentation) throws UnmodifiableClassException {
    instrumentation.addTransformer(
        new MethodPatch(
            INET_ADDRESS,
            "anyLocalAddress",
            MethodPatch.Point.RETURN,
            code -> {
              code.visitInsn(Opcodes.POP);
              MethodPatch.call(
                  code, INET_ADDRESS, "getLoopbackAddress", "()Ljava/net/InetAddress;");
            }),
        true);
    instrumentation.retransformClasses(InetAddress.class);
    if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
      throw new IllegalStateException("cannot confine this JDK to loopback; use JDK 17");
    }
  }
}
