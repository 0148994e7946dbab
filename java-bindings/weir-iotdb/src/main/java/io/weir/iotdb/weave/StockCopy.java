package io.weir.iotdb.weave;

import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.member.MethodReturn;
import net.bytebuddy.implementation.bytecode.member.MethodVariableAccess;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.utility.OpenedClassReader;

/** An unchanged copy of a host method, to run when the advice that stands in its way fails. */
final class StockCopy extends AddedMethod {
  private final HostClasses host;
  private final MethodDescription.InDefinedShape method;
  private final String name;

  StockCopy(HostClasses host, MethodDescription.InDefinedShape method, String name) {
    this.host = host;
    this.method = method;
    this.name = name;
  }

  @Override
  void writeTo(ClassVisitor hostClass, Implementation.Context context) {
    String className = method.getDeclaringType().getName();
    ClassVisitor copier =
        new ClassVisitor(OpenedClassReader.ASM_API) {
          @Override
          public MethodVisitor visitMethod(
              int access, String found, String descriptor, String signature, String[] thrown) {
            return found.equals(method.getName()) && descriptor.equals(method.getDescriptor())
                ? hostClass.visitMethod(
                    ACCESS | (access & Opcodes.ACC_STATIC), name, descriptor, signature, thrown)
                : null;
          }
        };
    OpenedClassReader.of(host.bytes(className)).accept(copier, 0);
  }

  /** For an exception handler in the method: calls the copy, and returns what it returns. */
  StackManipulation returnResult() {
    return new StackManipulation.AbstractBase() {
      @Override
      public Size apply(MethodVisitor code, Implementation.Context context) {
        MethodVariableAccess.allArgumentsOf(method).prependThisReference().apply(code, context);
        code.visitMethodInsn(
            method.isStatic() ? Opcodes.INVOKESTATIC : Opcodes.INVOKESPECIAL,
            method.getDeclaringType().getInternalName(),
            name,
            method.getDescriptor(),
            false);
        MethodReturn.of(method.getReturnType()).apply(code, context);
        // The rest of the handler is never reached, but the verifier reads it.
        code.visitFrame(Opcodes.F_SAME, 0, new Object[0], 0, new Object[0]);
        code.visitInsn(Opcodes.NOP);
        return new Size(0, method.getStackSize() + 2);
      }
    };
  }
}
