package io.weir.iotdb.weave;

import static net.bytebuddy.matcher.ElementMatchers.is;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;

/**
 * The changes to one host class. Each call checks its seam at once, and throws {@link
 * HostMismatchException} if the host does not have it.
 */
public final class Seams {
  private final Weave weave;
  private final TypeDescription type;
  private final List<AsmVisitorWrapper> changes = new ArrayList<>();
  private final Set<Class<?>> views = new HashSet<>();

  Seams(Weave weave, TypeDescription type) {
    this.weave = weave;
    this.type = type;
  }

  /** Whether the class has a method or field of that name. */
  public boolean has(String member) {
    return !Members.methods(type, member).isEmpty() || Members.field(type, member).isPresent();
  }

  /** Whether the class has that method with so many parameters. */
  public boolean has(String method, int arity) {
    return Members.methods(type, method).stream().anyMatch(m -> m.getParameters().size() == arity);
  }

  /** Checks that the class has a method that a subclass overrides. */
  public Seams requireOverridable(String method, String descriptor) {
    Members.only(
        type,
        method,
        "to override as " + descriptor,
        m -> m.isPublic() && !m.isFinal() && m.getDescriptor().equals(descriptor));
    return this;
  }

  /**
   * Inlines Byte Buddy advice into a method, or into a constructor, whose name is {@code <init>}.
   */
  public Seams advise(String method, int arity, Class<?> advice) {
    MethodDescription target = declared(method, arity);
    changes.add(Advice.to(weave.own(advice), weave.locator()).on(is(target)));
    return this;
  }

  /** As {@link #advise(String, int, Class)}, with the entry and the exit from different classes. */
  public Seams advise(String method, int arity, Class<?> entry, Class<?> exit) {
    MethodDescription target = declared(method, arity);
    changes.add(Advice.to(weave.own(entry), weave.own(exit), weave.locator()).on(is(target)));
    return this;
  }

  /**
   * Makes the class implement a public interface. Each abstract method calls the host's method of
   * the same name and arity, private and static ones too, unless it is marked {@link Calls} or
   * {@link Reads}. Parameters and results of type Object are cast.
   */
  public Seams implement(Class<?> view) {
    if (views.add(view)) {
      changes.add(new Bridges(type, weave.own(view)));
    }
    return this;
  }

  /**
   * Inside an instance method, passes the result of each call to {@code called} through {@code
   * public static T hook(T result, Object self)}.
   */
  public Seams filterCall(String method, int arity, String called, Class<?> hooks, String hook) {
    MethodDescription target = declared(method, arity);
    if (target.isStatic()) {
      throw new HostMismatchException(target + " is static");
    }
    MethodDescription filter = Members.only(weave.own(hooks), hook, "", m -> m.isStatic());
    changes.add(
        new AsmVisitorWrapper.ForDeclaredMethods()
            .method(is(target), new CallFilter(called, filter)));
    return this;
  }

  /** A static method of the class, to call once the host runs. */
  public HostMember staticMethod(String method, int arity) {
    MethodDescription target = declared(method, arity);
    if (!target.isStatic()) {
      throw new HostMismatchException(target + " is not static");
    }
    return new HostMember(weave.loader(), type.getName(), method, target.getDescriptor());
  }

  private MethodDescription.InDefinedShape declared(String method, int arity) {
    return Members.only(
        type,
        method,
        "with " + arity + " parameters",
        m ->
            m.getParameters().size() == arity
                && m.getDeclaringType().equals(type)
                && !m.isAbstract());
  }

  boolean changesAnything() {
    return !changes.isEmpty();
  }

  byte[] rewrite(byte[] original) {
    DynamicType.Builder<?> builder =
        new ByteBuddy().decorate(type, ClassFileLocator.Simple.of(type.getName(), original));
    for (AsmVisitorWrapper change : changes) {
      builder = builder.visit(change);
    }
    try (DynamicType changed = builder.make(weave.pool())) {
      return changed.getBytes();
    } catch (IllegalStateException | IllegalArgumentException e) {
      throw new HostMismatchException(type.getName() + ": " + e.getMessage(), e);
    }
  }
}
