package io.weir.releases.classes;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** Reads and writes class files. */
final class ClassFiles {
  private ClassFiles() {}

  static Optional<byte[]> find(ClassLoader loader, String internalName) {
    try (InputStream file = loader.getResourceAsStream(internalName + ".class")) {
      return file == null ? Optional.empty() : Optional.of(file.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ClassNode parse(byte[] file) {
    ClassNode type = new ClassNode();
    new ClassReader(file).accept(type, 0);
    return type;
  }

  /** The name and descriptor of each method and field. */
  static Set<String> members(ClassNode type) {
    return Stream.concat(
            type.methods.stream().map(method -> method.name + method.desc),
            type.fields.stream().map(field -> field.name + field.desc))
        .collect(Collectors.toSet());
  }

  static byte[] write(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }
}
