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

  enum Point {
    ENTRY,
    RETURN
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
        if (point == Point.ENTRY) {
          code.accept(next);
        }
      }

      @Override
      public void visitInsn(int opcode) {
        if (point == Point.RETURN && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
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
