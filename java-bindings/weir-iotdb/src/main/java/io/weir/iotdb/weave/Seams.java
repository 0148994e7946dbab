package io.weir.iotdb.weave;

import java.util.Arrays;
import java.util.function.Supplier;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;

/**
 * The changes to one host class. A seam that the class does not have is noted as a misfit.
 *
 * <p>No advice and no hook can throw into the host: the woven method catches it, tells {@link
 * HookFailures}, and goes on with the host's own body or result.
 */
public final class Seams {
  private final Weave weave;
  private final String className;

  Seams(Weave weave, String className) {
    this.weave = weave;
    this.className = className;
  }

  /** Whether the class declares a method or field of that name. */
  public boolean has(String member) {
    return weave.host().has(className, member);
  }

  /** Of a method's known numbers of parameters, the first that this host has; else the last. */
  public int arity(String method, int... known) {
    return Arrays.stream(known)
        .filter(arity -> weave.host().has(className, method, arity))
        .findFirst()
        .orElse(known[known.length - 1]);
  }

  /** Checks that the class has a method that a subclass overrides. */
  public Seams requireOverridable(String method, String descriptor) {
    weave.attempt(
        className,
        () ->
            Members.only(
                type(),
                method,
                "to override as " + descriptor,
                m -> m.isPublic() && !m.isFinal() && m.getDescriptor().equals(descriptor)));
    return this;
  }

  /**
   * Inlines Byte Buddy advice into a method, or into a constructor, whose name is {@code <init>}.
   */
  public Seams advise(String method, int arity, Class<?> advice) {
    return advise(method, arity, advice, false);
  }

  /**
   * As {@link #advise}, but the advice may throw a {@link Refusal}. Only for a method whose callers
   * turn an exception into an error for the client.
   */
  public Seams adviseRefusing(String method, int arity, Class<?> advice) {
    return advise(method, arity, advice, true);
  }

  private Seams advise(String method, int arity, Class<?> advice, boolean mayRefuse) {
    return change(
        method + arity + advice.getName(),
        () -> guarded(advice).around(declared(method, arity), mayRefuse));
  }

  private GuardedAdvice guarded(Class<?> advice) {
    return new GuardedAdvice(weave.host(), weave.own(advice).getName());
  }

  /** Leaves a method's body out, so that it returns null, false or nothing. */
  public Seams skip(String method, int arity) {
    return advise(method, arity, Skip.class);
  }

  /** Leaves a method's body out, and lets exit advice give its result. */
  public Seams replace(String method, int arity, Class<?> exit) {
    return change(
        method + arity + exit.getName(),
        () -> guarded(exit).inPlaceOf(declared(method, arity), weave.own(Skip.class)));
  }

  /**
   * Makes the class implement a public interface. Each abstract method calls the host's method of
   * the same name and arity, private and static ones too, unless it is marked {@link Calls}, {@link
   * Reads}, {@link Writes} or {@link Keeps}. Parameters and results of type Object are cast.
   */
  public Seams implement(Class<?> view) {
    return change(view.getName(), () -> new Bridges(weave, type(), weave.own(view)));
  }

  /**
   * Inside an instance method, passes the result of each call to {@code called} through {@code
   * public T hook(T result, S self)}, where S is a type or a view of the class. A hook that is not
   * static is called on the {@link Wired} object.
   */
  public Seams filterCall(String method, int arity, String called, Class<?> hooks, String hook) {
    return change(
        method + arity + called + hook,
        () -> {
          MethodDescription.InDefinedShape target = declared(method, arity);
          if (target.isStatic()) {
            throw new HostMismatchException(className + " has a static " + method);
          }
          return CallFilter.in(
              target,
              called,
              Members.only(weave.own(hooks), hook, "that take " + className, this::takesSelf));
        });
  }

  private boolean takesSelf(MethodDescription hook) {
    TypeDescription self = hook.getParameters().get(1).getType().asErasure();
    return HostClasses.isView(self)
        || self.represents(Object.class)
        || self.isAssignableFrom(type());
  }

  private Seams change(String key, Supplier<AsmVisitorWrapper> change) {
    weave.attempt(className, () -> weave.changes().add(className, key, change.get()));
    return this;
  }

  private TypeDescription type() {
    return weave.host().describe(className);
  }

  private MethodDescription.InDefinedShape declared(String method, int arity) {
    return Members.only(
        type(),
        method,
        "with " + arity + " parameters",
        m ->
            m.getParameters().size() == arity
                && m.getDeclaringType().asErasure().getName().equals(className)
                && !m.isAbstract());
  }

  static final class Skip {
    private Skip() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter() {
      return true;
    }
  }
}
