package io.weir.iotdb.weave;

import static net.bytebuddy.matcher.ElementMatchers.is;

import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/** Passes the result of a call inside a host method through a hook. */
final class CallFilter implements AsmVisitorWrapper.ForDeclaredMethods.MethodVisitorWrapper {
  private final String called;
  private final String result;
  private final GuardedHook hook;

  private CallFilter(String called, String result, GuardedHook hook) {
    this.called = called;
    this.result = result;
    this.hook = hook;
  }

  static AsmVisitorWrapper in(
      MethodDescription.InDefinedShape method,
      String called,
      MethodDescription.InDefinedShape hook) {
    GuardedHook guarded = new GuardedHook(method, called, hook);
    String result = ")" + hook.getReturnType().asErasure().getDescriptor();
    return new AsmVisitorWrapper.Compound(
        guarded,
        new AsmVisitorWrapper.ForDeclaredMethods()
            .method(is(method), new CallFilter(called, result, guarded)));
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
    return new MethodVisitor(OpenedClassReader.ASM_API, next) {
      private boolean found;

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (name.equals(called) && descriptor.endsWith(result)) {
          found = true;
          hook.call(next);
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
