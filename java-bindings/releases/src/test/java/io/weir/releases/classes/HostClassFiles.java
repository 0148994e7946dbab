package io.weir.releases.classes;

import io.weir.releases.classes.References.Member;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A whole host, made of a server jar and its siblings.
 *
 * <p>The server's classes stay as they are. A sibling gains each class and member that the server
 * names and it lacks, as a blank that returns zero or null. So every signature of the server
 * resolves, and no missing sibling keeps a seam from being judged.
 */
final class HostClassFiles {
  private static final String OBJECT = "java/lang/Object";
  private static final String CONSTRUCTOR = "<init>";

  private final ServerJar server;
  private final Siblings siblings;
  private final Map<String, Optional<byte[]>> made = new ConcurrentHashMap<>();

  HostClassFiles(ServerJar server, Siblings siblings) {
    this.server = server;
    this.siblings = siblings;
  }

  static boolean isIotdbs(String internalName) {
    return internalName.startsWith("org/apache/iotdb/")
        || internalName.startsWith("org/apache/tsfile/");
  }

  Optional<byte[]> find(String internalName) {
    return isServers(internalName)
        ? Optional.of(server.classes().get(internalName))
        : made.computeIfAbsent(
            internalName, name -> outline(name).map(this::complete).map(ClassFiles::write));
  }

  private boolean isServers(String name) {
    return server.classes().containsKey(name) && !siblings.replaces(name);
  }

  private Optional<ClassNode> outline(String name) {
    if (isServers(name)) {
      return Optional.of(ClassFiles.parse(server.classes().get(name)));
    }
    return siblings
        .find(name)
        .or(() -> server.references().names(name) ? Optional.of(blank(name)) : Optional.empty());
  }

  private ClassNode blank(String name) {
    int kind =
        server.references().isInterface(name) ? Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT : 0;
    String parent = name.endsWith("Exception") ? "java/lang/RuntimeException" : OBJECT;
    ClassNode type = new ClassNode();
    type.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC | kind, name, null, parent, null);
    return type;
  }

  private ClassNode complete(ClassNode type) {
    for (Member member : server.references().members(type.name)) {
      if (isIotdbs(type.name) && !offers(type, member)) {
        int access = Opcodes.ACC_PUBLIC | (member.isStatic() ? Opcodes.ACC_STATIC : 0);
        if (member.isMethod()) {
          type.methods.add(blankMethod(type, access, member));
        } else {
          type.fields.add(new FieldNode(access, member.name(), member.descriptor(), null, null));
        }
      }
    }
    return type;
  }

  private boolean offers(ClassNode type, Member member) {
    return ClassFiles.members(type).contains(member.key())
        || (!member.name().equals(CONSTRUCTOR)
            && Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
                .flatMap(parent -> outline(parent).stream())
                .anyMatch(parent -> offers(parent, member)));
  }

  private static MethodNode blankMethod(ClassNode type, int access, Member member) {
    MethodNode method = new MethodNode(access, member.name(), member.descriptor(), null, null);
    Type result = Type.getReturnType(member.descriptor());
    if (member.name().equals(CONSTRUCTOR)) {
      method.visitVarInsn(Opcodes.ALOAD, 0);
      method.visitMethodInsn(Opcodes.INVOKESPECIAL, type.superName, CONSTRUCTOR, "()V", false);
    }
    method.visitInsn(
        switch (result.getSort()) {
          case Type.VOID -> Opcodes.NOP;
          case Type.OBJECT, Type.ARRAY -> Opcodes.ACONST_NULL;
          case Type.LONG -> Opcodes.LCONST_0;
          case Type.FLOAT -> Opcodes.FCONST_0;
          case Type.DOUBLE -> Opcodes.DCONST_0;
          default -> Opcodes.ICONST_0;
        });
    method.visitInsn(result.getOpcode(Opcodes.IRETURN));
    return method;
  }
}
