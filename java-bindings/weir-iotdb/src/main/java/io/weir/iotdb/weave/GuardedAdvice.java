package io.weir.iotdb.weave;

import static net.bytebuddy.matcher.ElementMatchers.is;

import java.util.HashSet;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.jar.asm.AnnotationVisitor;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Type;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * An advice class as if each of its methods said {@code suppress = Throwable.class}. One that fails
 * then returns zero or null. Where that would leave the host's body out, a {@link StockCopy} runs.
 */
final class GuardedAdvice {
  private static final String ENTER = Type.getDescriptor(Advice.OnMethodEnter.class);
  private static final String EXIT = Type.getDescriptor(Advice.OnMethodExit.class);

  private final HostClasses host;
  private final ClassFileLocator locator;
  private final TypeDescription advice;

  /** The annotations' attributes, such as skipOn, whose value is OnDefaultValue. */
  private final Set<String> onDefault = new HashSet<>();

  GuardedAdvice(HostClasses host, String adviceName) {
    this.host = host;
    ClassWriter guarded = new ClassWriter(0);
    OpenedClassReader.of(host.bytes(adviceName)).accept(new Suppressing(guarded), 0);
    this.locator =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(adviceName, guarded.toByteArray()), host.locator());
    this.advice = TypePool.Default.WithLazyResolution.of(locator).describe(adviceName).resolve();
    if (onDefault.contains("repeatOn")) {
      throw new HostMismatchException(
          adviceName + " would repeat for ever if it failed; repeat on OnNonDefaultValue");
    }
  }

  /** Inlines the advice around the method's body. */
  AsmVisitorWrapper around(MethodDescription.InDefinedShape method, boolean mayRefuse) {
    Guard guard = new Guard(advice.getName(), method, mayRefuse);
    Advice inlined = Advice.to(advice, locator);
    return onDefault.contains("skipOn")
        ? withStockCopy(inlined, method, guard)
        : inlined.withExceptionHandler(guard.report()).on(is(method));
  }

  /** Inlines the advice's exit in place of the method's body. */
  AsmVisitorWrapper inPlaceOf(MethodDescription.InDefinedShape method, TypeDescription skip) {
    Guard guard = new Guard(advice.getName(), method, false);
    return withStockCopy(Advice.to(skip, advice, locator), method, guard);
  }

  /** Only the first of the guarded methods comes before the body, which must not run twice. */
  private AsmVisitorWrapper withStockCopy(
      Advice inlined, MethodDescription.InDefinedShape method, Guard guard) {
    StockCopy copy = new StockCopy(host, method, guard.helperName());
    Advice.ExceptionHandler handler =
        (instrumented, type) ->
            new StackManipulation.Compound(guard.report(), onlyFirst(copy.returnResult()));
    return new AsmVisitorWrapper.Compound(
        copy, inlined.withExceptionHandler(handler).on(is(method)));
  }

  /** Byte Buddy writes one handler for both ends of a method, at the entry first. */
  private static StackManipulation onlyFirst(StackManipulation code) {
    return new StackManipulation.AbstractBase() {
      private boolean written;

      @Override
      public Size apply(MethodVisitor method, Implementation.Context context) {
        Size size = written ? Size.ZERO : code.apply(method, context);
        written = true;
        return size;
      }
    };
  }

  private final class Suppressing extends ClassVisitor {
    Suppressing(ClassVisitor next) {
      super(OpenedClassReader.ASM_API, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] thrown) {
      return new MethodVisitor(
          api, super.visitMethod(access, name, descriptor, signature, thrown)) {
        @Override
        public AnnotationVisitor visitAnnotation(String type, boolean visible) {
          AnnotationVisitor next = super.visitAnnotation(type, visible);
          return type.equals(ENTER) || type.equals(EXIT) ? new SuppressAll(next) : next;
        }
      };
    }
  }

  private final class SuppressAll extends AnnotationVisitor {
    SuppressAll(AnnotationVisitor next) {
      super(OpenedClassReader.ASM_API, next);
    }

    @Override
    public void visit(String attribute, Object value) {
      if (value.equals(Type.getType(Advice.OnDefaultValue.class))) {
        onDefault.add(attribute);
      }
      if (!attribute.equals("suppress")) {
        super.visit(attribute, value);
      }
    }

    @Override
    public void visitEnd() {
      super.visit("suppress", Type.getType(Throwable.class));
      super.visitEnd();
    }
  }
}
