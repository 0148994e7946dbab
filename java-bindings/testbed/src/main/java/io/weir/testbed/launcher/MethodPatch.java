package io.weir.testbed.launcher;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.function.Consumer;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/** Adds straight-line code to one method as its class loads. */
record MethodPatch(String owner, String method, Point point, Consumer<MethodVisitor> code)
    implements ClassFileTransformer {

  /** Where the code goes. */
  record Point(String name) {
    static final Point ENTRY = new Point("<entry>");
    static final Point RETURN = new Point("<return>");

    static Point afterCallOf(String method) {
      return new Point(method);
    }
  }

  /** Has a method of IoTDB's call the listener's static {@code reached} with that name. */
  static MethodPatch reporting(
      String owner, String method, Point point, Class<?> listener, String name) {
    return new MethodPatch(
        "org/apache/iotdb/" + owner,
        method,
        point,
        code -> {
          code.visitLdcInsn(name);
          call(code, listener.getName().replace('.', '/'), "reached", "(Ljava/lang/String;)V");
        });
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    if (!owner.equals(name)) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String found, String descriptor, String signature, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, found, descriptor, signature, thrown);
            return found.equals(method) ? patched(next) : next;
          }
        },
        0);
    return writer.toByteArray();
  }

  private MethodVisitor patched(MethodVisitor next) {
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitCode() {
        super.visitCode();
        if (point.equals(Point.ENTRY)) {
          code.accept(next);
        }
      }

      @Override
      public void visitMethodInsn(
          int opcode, String type, String called, String descriptor, boolean isInterface) {
        super.visitMethodInsn(opcode, type, called, descriptor, isInterface);
        if (point.equals(Point.afterCallOf(called))) {
          code.accept(next);
        }
      }

      @Override
      public void visitInsn(int opcode) {
        if (point.equals(Point.RETURN) && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
          code.accept(next);
        }
        super.visitInsn(opcode);
      }
    };
  }

  static void call(MethodVisitor code, String owner, String method, String descriptor) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, owner, method, descriptor, false);
  }
}
