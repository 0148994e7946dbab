package io.weir.iotdb.weave;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.field.FieldDescription;
import net.bytebuddy.description.field.FieldList;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.method.MethodList;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.implementation.bytecode.member.FieldAccess;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;
import net.bytebuddy.implementation.bytecode.member.MethodReturn;
import net.bytebuddy.implementation.bytecode.member.MethodVariableAccess;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/** Makes a host class implement one of the agent's interfaces. */
final class Bridges extends AsmVisitorWrapper.AbstractBase {
  private final Weave weave;
  private final TypeDescription host;
  private final TypeDescription view;
  private final Map<MethodDescription, StackManipulation> bodies = new LinkedHashMap<>();

  private final Map<String, FieldDescription> addedFields = new LinkedHashMap<>();

  Bridges(Weave weave, TypeDescription host, TypeDescription view) {
    this.weave = weave;
    this.host = host;
    this.view = view;
    addMethodsOf(view);
  }

  private void addMethodsOf(TypeDescription type) {
    for (MethodDescription.InDefinedShape method : type.getDeclaredMethods()) {
      weave.attempt(
          host.getName(),
          () -> {
            if (method.isAbstract() && !isImplemented(method)) {
              bodies.put(method, body(method));
            }
          });
    }
    type.getInterfaces().asErasures().forEach(this::addMethodsOf);
  }

  private StackManipulation body(MethodDescription.InDefinedShape bridge) {
    AnnotationDescription.Loadable<Reads> reads =
        bridge.getDeclaredAnnotations().ofType(Reads.class);
    AnnotationDescription.Loadable<Keeps> keeps =
        bridge.getDeclaredAnnotations().ofType(Keeps.class);
    if (keeps != null) {
      return keep(bridge, keeps.load().value());
    }
    AnnotationDescription.Loadable<Writes> writes =
        bridge.getDeclaredAnnotations().ofType(Writes.class);
    if (writes != null) {
      return write(bridge, writes.load().value());
    }
    return reads == null ? call(bridge) : read(bridge, reads.load().value());
  }

  private StackManipulation keep(MethodDescription bridge, String name) {
    boolean sets = !bridge.getParameters().isEmpty();
    FieldDescription.InDefinedShape field =
        new FieldDescription.Latent(
            host,
            new FieldDescription.Token(
                name,
                Opcodes.ACC_PRIVATE
                    | Opcodes.ACC_VOLATILE
                    | Opcodes.ACC_TRANSIENT
                    | Opcodes.ACC_SYNTHETIC,
                sets ? bridge.getParameters().get(0).getType() : bridge.getReturnType()));
    addedFields.put(name, field);
    return new StackManipulation.Compound(
        MethodVariableAccess.allArgumentsOf(bridge).prependThisReference(),
        sets ? FieldAccess.forField(field).write() : FieldAccess.forField(field).read(),
        MethodReturn.of(bridge.getReturnType()));
  }

  private boolean isImplemented(MethodDescription wanted) {
    for (MethodDescription method : Members.methods(host, wanted.getName())) {
      if (method.getDescriptor().equals(wanted.getDescriptor())) {
        if (method.isPublic() && !method.isStatic() && wanted.getDeclaredAnnotations().isEmpty()) {
          return true;
        }
        throw new HostMismatchException(
            host.getName() + " has a " + method.getName() + " that clashes with " + wanted);
      }
    }
    return false;
  }

  private StackManipulation read(MethodDescription bridge, String name) {
    FieldDescription.InDefinedShape field =
        Members.field(host, name)
            .filter(found -> converts(found.getType(), bridge.getReturnType()))
            .orElseThrow(
                () ->
                    new HostMismatchException(
                        host.getName()
                            + " has no field "
                            + name
                            + " that fits "
                            + bridge.getReturnType().asErasure().getSimpleName()));
    return new StackManipulation.Compound(
        field.isStatic() ? StackManipulation.Trivial.INSTANCE : MethodVariableAccess.loadThis(),
        FieldAccess.forField(field).read(),
        convert(field.getType(), bridge.getReturnType()),
        MethodReturn.of(bridge.getReturnType()));
  }

  private StackManipulation write(MethodDescription bridge, String name) {
    TypeDescription type = parameter(bridge, 0).asErasure();
    FieldDescription.InDefinedShape field =
        Members.field(host, name)
            .filter(found -> !found.isFinal() && !found.isStatic())
            .filter(found -> found.getType().asErasure().equals(type))
            .orElseThrow(
                () ->
                    new HostMismatchException(
                        host.getName()
                            + " has no "
                            + type.getSimpleName()
                            + " "
                            + name
                            + " to set"));
    return new StackManipulation.Compound(
        MethodVariableAccess.allArgumentsOf(bridge).prependThisReference(),
        FieldAccess.forField(field).write(),
        MethodReturn.VOID);
  }

  private StackManipulation call(MethodDescription.InDefinedShape bridge) {
    AnnotationDescription.Loadable<Calls> calls =
        bridge.getDeclaredAnnotations().ofType(Calls.class);
    String name = calls == null ? bridge.getName() : calls.load().value();
    MethodDescription.InDefinedShape target =
        Members.only(
            host, name, "that fit " + bridge.getDescriptor(), method -> fits(bridge, method));
    List<StackManipulation> steps = new ArrayList<>();
    if (!target.isStatic()) {
      steps.add(MethodVariableAccess.loadThis());
    }
    for (int i = 0; i < target.getParameters().size(); i++) {
      steps.add(MethodVariableAccess.load(bridge.getParameters().get(i)));
      steps.add(convert(parameter(bridge, i), parameter(target, i)));
    }
    steps.add(MethodInvocation.invoke(target));
    steps.add(convert(target.getReturnType(), bridge.getReturnType()));
    steps.add(MethodReturn.of(bridge.getReturnType()));
    return new StackManipulation.Compound(steps);
  }

  private static boolean fits(MethodDescription bridge, MethodDescription target) {
    if (bridge.getParameters().size() != target.getParameters().size()) {
      return false;
    }
    for (int i = 0; i < target.getParameters().size(); i++) {
      if (!converts(parameter(bridge, i), parameter(target, i))) {
        return false;
      }
    }
    return bridge.getReturnType().represents(void.class)
        || converts(target.getReturnType(), bridge.getReturnType());
  }

  private static TypeDefinition parameter(MethodDescription method, int index) {
    return method.getParameters().get(index).getType();
  }

  /** Widening always holds. A cast is taken on trust only from Object or to an interface. */
  private static boolean converts(TypeDefinition from, TypeDefinition to) {
    if (from.represents(void.class)) {
      return false;
    }
    return from.asErasure().represents(Object.class)
        || (!from.isPrimitive() && HostClasses.isView(to.asErasure()))
        || assign(from, to, Assigner.Typing.STATIC).isValid();
  }

  private static StackManipulation convert(TypeDefinition from, TypeDefinition to) {
    return assign(from, to, Assigner.Typing.DYNAMIC);
  }

  private static StackManipulation assign(
      TypeDefinition from, TypeDefinition to, Assigner.Typing typing) {
    return Assigner.DEFAULT.assign(
        from.asErasure().asGenericType(), to.asErasure().asGenericType(), typing);
  }

  @Override
  public ClassVisitor wrap(
      TypeDescription type,
      ClassVisitor next,
      Implementation.Context context,
      TypePool pool,
      FieldList<FieldDescription.InDefinedShape> fields,
      MethodList<?> methods,
      int writerFlags,
      int readerFlags) {
    return new ClassVisitor(OpenedClassReader.ASM_API, next) {
      @Override
      public void visit(
          int version, int access, String name, String signature, String parent, String[] views) {
        String[] all = Arrays.copyOf(views, views.length + 1);
        all[views.length] = view.getInternalName();
        super.visit(version, access, name, signature, parent, all);
      }

      @Override
      public void visitEnd() {
        addedFields.forEach(
            (name, field) ->
                next.visitField(field.getModifiers(), name, field.getDescriptor(), null, null)
                    .visitEnd());
        bodies.forEach(
            (method, body) -> {
              MethodVisitor code =
                  next.visitMethod(
                      Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC,
                      method.getName(),
                      method.getDescriptor(),
                      null,
                      null);
              code.visitCode();
              code.visitMaxs(body.apply(code, context).getMaximalSize(), method.getStackSize());
              code.visitEnd();
            });
        super.visitEnd();
      }
    };
  }
}
