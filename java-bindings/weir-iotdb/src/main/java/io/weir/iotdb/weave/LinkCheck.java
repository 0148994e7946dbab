package io.weir.iotdb.weave;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.utility.OpenedClassReader;

/**
 * Checks that the host has all that the agent's host-facing classes use. They are compiled against
 * one IoTDB version and run on others, where a missing member would otherwise show only in use.
 */
final class LinkCheck {
  private static final String HOST_FACING = "io.weir.iotdb.host.";

  private final Weave weave;
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> waiting = new ArrayDeque<>();

  LinkCheck(Weave weave) {
    this.weave = weave;
  }

  /** Checks those classes, and the host-facing ones that they lead to. */
  void check(Collection<String> roots) {
    roots.stream().filter(seen::add).forEach(waiting::add);
    while (!waiting.isEmpty()) {
      weave.host().read(waiting.remove(), new Uses());
    }
  }

  /** Returns the class if it is the host's. */
  private Optional<TypeDescription> use(String internalName) {
    String name = internalName.replace('/', '.');
    if (name.startsWith(HOST_FACING) && seen.add(name)) {
      waiting.add(name);
    }
    boolean hosts = !name.startsWith("[") && !name.startsWith("java") && !HostClasses.isOwn(name);
    if (hosts && !weave.host().has(name)) {
      weave.misfit(name, "is missing");
      return Optional.empty();
    }
    return hosts ? Optional.of(weave.host().describe(name)) : Optional.empty();
  }

  private void useMember(String owner, String name, String descriptor) {
    use(owner)
        .ifPresent(host -> weave.attempt(host.getName(), () -> require(host, name, descriptor)));
  }

  private void require(TypeDescription host, String name, String descriptor) {
    boolean found =
        name.equals("<init>")
            ? declares(host, name, descriptor)
            : offers(host, name, descriptor)
                || offers(weave.host().describe(Object.class.getName()), name, descriptor);
    if (!found) {
      weave.misfit(host.getName(), "has no " + name + " " + descriptor);
    }
  }

  private static boolean offers(TypeDescription type, String name, String descriptor) {
    return declares(type, name, descriptor)
        || (type.getSuperClass() != null
            && offers(type.getSuperClass().asErasure(), name, descriptor))
        || type.getInterfaces().asErasures().stream().anyMatch(i -> offers(i, name, descriptor));
  }

  private static boolean declares(TypeDescription type, String name, String descriptor) {
    return Stream.<net.bytebuddy.description.ByteCodeElement>concat(
            type.getDeclaredMethods().stream(), type.getDeclaredFields().stream())
        .anyMatch(
            member ->
                (member.isPublic() || member.isProtected())
                    && member.getInternalName().equals(name)
                    && member.getDescriptor().equals(descriptor));
  }

  private final class Uses extends ClassVisitor {
    Uses() {
      super(OpenedClassReader.ASM_API);
    }

    @Override
    public void visit(
        int version, int access, String name, String signature, String parent, String[] views) {
      use(parent);
      Arrays.stream(views).forEach(LinkCheck.this::use);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String method, String type, String signature, String[] exceptions) {
      return new MethodVisitor(api) {
        @Override
        public void visitTypeInsn(int opcode, String name) {
          use(name);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
          useMember(owner, name, descriptor);
        }

        @Override
        public void visitMethodInsn(
            int opcode, String owner, String name, String descriptor, boolean isInterface) {
          useMember(owner, name, descriptor);
        }

        @Override
        public void visitInvokeDynamicInsn(
            String name, String descriptor, Handle bootstrap, Object... arguments) {
          for (Object argument : arguments) {
            if (argument instanceof Handle) {
              Handle target = (Handle) argument;
              useMember(target.getOwner(), target.getName(), target.getDesc());
            }
          }
        }
      };
    }
  }
}
