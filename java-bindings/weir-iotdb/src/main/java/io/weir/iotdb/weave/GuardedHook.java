package io.weir.iotdb.weave;

import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.assign.TypeCasting;
import net.bytebuddy.implementation.bytecode.constant.ClassConstant;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;
import net.bytebuddy.implementation.bytecode.member.MethodReturn;
import net.bytebuddy.implementation.bytecode.member.MethodVariableAccess;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;

/**
 * Calls the hook of a {@link CallFilter}, and gives the host's own result if that fails. It is a
 * method of its own, since a handler at the call would drop what the host has on its stack.
 */
final class GuardedHook extends AddedMethod {
  private static final String THROWABLE = "java/lang/Throwable";

  private final MethodDescription.InDefinedShape method;
  private final MethodDescription.InDefinedShape hook;
  private final Guard guard;
  private final String name;

  GuardedHook(
      MethodDescription.InDefinedShape method,
      String called,
      MethodDescription.InDefinedShape hook) {
    this.method = method;
    this.hook = hook;
    this.guard = new Guard(hook.getDeclaringType().getName() + "$" + hook.getName(), method, false);
    this.name = guard.helperName() + method.getParameters().size() + called;
  }

  /** Replaces the host's result on the stack. */
  void call(MethodVisitor code) {
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        method.getDeclaringType().getInternalName(),
        name,
        hook.getDescriptor(),
        false);
  }

  @Override
  void writeTo(ClassVisitor hostClass, Implementation.Context context) {
    MethodVisitor code =
        hostClass.visitMethod(ACCESS | Opcodes.ACC_STATIC, name, hook.getDescriptor(), null, null);
    Label start = new Label();
    Label failed = new Label();
    code.visitCode();
    code.visitTryCatchBlock(start, failed, failed, THROWABLE);
    code.visitLabel(start);
    receiver().apply(code, context);
    MethodVariableAccess.of(hook.getReturnType()).loadFrom(0).apply(code, context);
    code.visitVarInsn(Opcodes.ALOAD, hook.getReturnType().getStackSize().getSize());
    MethodInvocation.invoke(hook).apply(code, context);
    MethodReturn.of(hook.getReturnType()).apply(code, context);
    code.visitLabel(failed);
    code.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {THROWABLE});
    guard.report().apply(code, context);
    MethodVariableAccess.of(hook.getReturnType()).loadFrom(0).apply(code, context);
    MethodReturn.of(hook.getReturnType()).apply(code, context);
    code.visitMaxs(hook.getStackSize(), hook.getStackSize());
    code.visitEnd();
  }

  private StackManipulation receiver() {
    TypeDescription wired = TypeDescription.ForLoadedType.of(Wired.class);
    return hook.isStatic()
        ? StackManipulation.Trivial.INSTANCE
        : new StackManipulation.Compound(
            ClassConstant.of(hook.getDeclaringType()),
            MethodInvocation.invoke(Members.only(wired, "get", "", MethodDescription::isStatic)),
            TypeCasting.to(hook.getDeclaringType()));
  }
}
