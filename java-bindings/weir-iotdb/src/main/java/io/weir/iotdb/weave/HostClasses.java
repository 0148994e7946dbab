package io.weir.iotdb.weave;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;

/** A host's class files, read without loading them: a loaded class can no longer be changed. */
public final class HostClasses {
  private final ClassLoader loader;
  private final ClassFileLocator locator;
  private final TypePool pool;

  /** The loader need not see the agent. */
  public HostClasses(ClassLoader loader) {
    this.loader = loader;
    this.locator = new Locator();
    this.pool = TypePool.Default.WithLazyResolution.of(locator);
  }

  static boolean isOwn(String className) {
    return className.startsWith("io.weir.");
  }

  /**
   * Whether it is an interface of the agent's, which a class of the host can be made to implement.
   */
  static boolean isView(TypeDescription type) {
    return isOwn(type.getName()) && type.isInterface();
  }

  /** Whether the host has that class. */
  public boolean has(String className) {
    return loader.getResource(className.replace('.', '/') + ".class") != null;
  }

  /** Whether the host has that class, and it declares a method or field of that name. */
  public boolean has(String className, String member) {
    return !methods(className, member).isEmpty()
        || (has(className)
            && !describe(className).getDeclaredFields().filter(named(member)).isEmpty());
  }

  /** Whether the host has that class, and it declares that method with so many parameters. */
  public boolean has(String className, String method, int arity) {
    return methods(className, method).stream().anyMatch(m -> m.getParameters().size() == arity);
  }

  private List<? extends MethodDescription> methods(String className, String name) {
    return has(className)
        ? describe(className).getDeclaredMethods().filter(named(name))
        : Collections.emptyList();
  }

  /** Whether a method of that name in that class calls one named {@code called}. */
  public boolean calls(String className, String method, String called) {
    if (!has(className)) {
      return false;
    }
    Set<String> calls = new HashSet<>();
    MethodVisitor collector =
        new MethodVisitor(OpenedClassReader.ASM_API) {
          @Override
          public void visitMethodInsn(
              int opcode, String owner, String name, String descriptor, boolean isInterface) {
            calls.add(name);
          }
        };
    read(
        className,
        new ClassVisitor(OpenedClassReader.ASM_API) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return name.equals(method) ? collector : null;
          }
        });
    return calls.contains(called);
  }

  void read(String className, ClassVisitor visitor) {
    OpenedClassReader.of(bytes(className))
        .accept(visitor, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
  }

  TypeDescription describe(String className) {
    TypePool.Resolution resolution = pool.describe(className);
    if (!resolution.isResolved()) {
      throw new HostMismatchException(className + " is missing");
    }
    return resolution.resolve();
  }

  byte[] bytes(String className) {
    try {
      return locator.locate(className).resolve();
    } catch (IOException e) {
      throw new HostMismatchException(className + " cannot be read", e);
    }
  }

  ClassLoader loader() {
    return loader;
  }

  ClassFileLocator locator() {
    return locator;
  }

  TypePool pool() {
    return pool;
  }

  /** Finds the agent's classes in the agent, and all others in the host. */
  private final class Locator implements ClassFileLocator {
    private final ClassFileLocator host = ForClassLoader.of(loader);
    private final ClassFileLocator agent = ForClassLoader.of(HostClasses.class.getClassLoader());

    @Override
    public Resolution locate(String name) throws IOException {
      return (isOwn(name) || name.startsWith("net.bytebuddy.") ? agent : host).locate(name);
    }

    @Override
    public void close() {}
  }
}
