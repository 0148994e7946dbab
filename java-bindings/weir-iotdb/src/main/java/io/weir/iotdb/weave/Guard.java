package io.weir.iotdb.weave;

import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.constant.TextConstant;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;

/** What woven code does with a Throwable that came out of one hook in one host method. */
final class Guard {
  private final String place;
  private final boolean mayRefuse;

  Guard(String hook, MethodDescription method, boolean mayRefuse) {
    this.place =
        unqualified(hook).replace('$', '.')
            + " in "
            + unqualified(method.getDeclaringType().asErasure().getName())
            + "."
            + method.getInternalName();
    this.mayRefuse = mayRefuse;
  }

  private static String unqualified(String className) {
    return className.substring(className.lastIndexOf('.') + 1);
  }

  /** A name for a method that this guard adds to the host's class. */
  String helperName() {
    return "weir$" + place.replaceAll("\\W", "_");
  }

  /** Takes the Throwable off the stack. */
  StackManipulation report() {
    return new StackManipulation.Compound(
        new TextConstant(place),
        MethodInvocation.invoke(
            Members.only(
                TypeDescription.ForLoadedType.of(HookFailures.class),
                mayRefuse ? "caughtUnlessRefusal" : "caught",
                "",
                MethodDescription::isStatic)));
  }
}
