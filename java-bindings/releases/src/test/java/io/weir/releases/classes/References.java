package io.weir.releases.classes;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The classes and members that a jar's code names. Its release is sure to have them. */
public final class References {
  record Member(String name, String descriptor, boolean isStatic) {
    boolean isMethod() {
      return descriptor.startsWith("(");
    }

    String key() {
      return name + descriptor;
    }
  }

  private record Declared(String superclass, Set<String> members) {}

  private final Set<String> types = new HashSet<>();
  private final Set<String> interfaces = new HashSet<>();
  private final Map<String, Set<Member>> membersByOwner = new HashMap<>();

  References(Collection<byte[]> classFiles) {
    // A remapper is shown every name of a class, in signatures too.
    Remapper typeCollector =
        new Remapper() {
          @Override
          public String map(String internalName) {
            types.add(internalName);
            return internalName;
          }
        };
    Map<String, Declared> declared = new HashMap<>();
    for (byte[] file : classFiles) {
      ClassNode type = new ClassNode();
      new ClassReader(file)
          .accept(
              new ClassRemapper(type, typeCollector),
              ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      interfaces.addAll(type.interfaces);
      type.methods.forEach(method -> method.instructions.forEach(this::note));
      declared.put(type.name, new Declared(type.superName, ClassFiles.members(type)));
    }
    declared.keySet().forEach(owner -> members(owner).forEach(m -> inherit(owner, m, declared)));
  }

  /** What the jar uses through one of its classes and does not declare, a superclass has. */
  private void inherit(String owner, Member member, Map<String, Declared> declared) {
    Declared type = declared.get(owner);
    if (type == null) {
      add(owner, false, member);
    } else if (!type.members().contains(member.key())) {
      inherit(type.superclass(), member, declared);
    }
  }

  private void note(AbstractInsnNode step) {
    int opcode = step.getOpcode();
    if (step instanceof MethodInsnNode call) {
      add(call.owner, call.itf, new Member(call.name, call.desc, opcode == Opcodes.INVOKESTATIC));
    } else if (step instanceof FieldInsnNode field) {
      boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
      add(field.owner, false, new Member(field.name, field.desc, isStatic));
    } else if (step instanceof InvokeDynamicInsnNode lambda) {
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle target) {
          boolean isStatic = target.getTag() == Opcodes.H_INVOKESTATIC;
          add(
              target.getOwner(),
              target.isInterface(),
              new Member(target.getName(), target.getDesc(), isStatic));
        }
      }
    }
  }

  private void add(String owner, boolean isInterface, Member member) {
    if (isInterface) {
      interfaces.add(owner);
    }
    membersByOwner.computeIfAbsent(owner, unused -> new LinkedHashSet<>()).add(member);
  }

  boolean names(String type) {
    return types.contains(type);
  }

  boolean isInterface(String type) {
    return interfaces.contains(type);
  }

  Set<Member> members(String owner) {
    return membersByOwner.getOrDefault(owner, Set.of());
  }
}
