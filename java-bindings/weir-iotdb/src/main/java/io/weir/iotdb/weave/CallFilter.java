package io.weir.iotdb.weave;

import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/** Passes the result of a call inside a host method through a static hook. */
final class CallFilter implements AsmVisitorWrapper.ForDeclaredMethods.MethodVisitorWrapper {
  private final String called;
  private final MethodDescription hook;

  CallFilter(String called, MethodDescription hook) {
    this.called = called;
    this.hook = hook;
  }

  @Override
  public MethodVisitor wrap(
      TypeDescription type,
      MethodDescription method,
      MethodVisitor next,
      Implementation.Context context,
      TypePool pool,
      int writerFlags,
      int readerFlags) {
    String result = ")" + hook.getReturnType().asErasure().getDescriptor();
    return new MethodVisitor(OpenedClassReader.ASM_API, next) {
      private boolean found;

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (name.equals(called) && descriptor.endsWith(result)) {
          found = true;
          super.visitVarInsn(Opcodes.ALOAD, 0);
          super.visitMethodInsn(
              Opcodes.INVOKESTATIC,
              hook.getDeclaringType().asErasure().getInternalName(),
              hook.getName(),
              hook.getDescriptor(),
              false);
        }
      }

      @Override
      public void visitMaxs(int stack, int locals) {
        if (!found) {
          throw new HostMismatchException(
              type.getName() + " does not call " + called + " in " + method.getName());
        }
        super.visitMaxs(stack + 1, locals);
      }
    };
  }
}
