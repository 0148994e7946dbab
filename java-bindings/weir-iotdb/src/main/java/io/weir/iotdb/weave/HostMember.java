package io.weir.iotdb.weave;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

/**
 * A static method of the host that is not public. It is checked at the start and resolved at first
 * use.
 */
public final class HostMember {
  private final ClassLoader loader;
  private final String className;
  private final String name;
  private final String methodDescriptor;

  private volatile MethodHandle handle;

  HostMember(ClassLoader loader, String className, String name, String methodDescriptor) {
    this.loader = loader;
    this.className = className;
    this.name = name;
    this.methodDescriptor = methodDescriptor;
  }

  /** Calls the method. */
  public Object call(Object... arguments) {
    try {
      if (handle == null) {
        MethodHandle exact = resolve().asFixedArity();
        handle =
            exact
                .asType(exact.type().generic())
                .asSpreader(Object[].class, exact.type().parameterCount());
      }
      return handle.invokeExact(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(className + "." + name + " failed", e);
    }
  }

  private MethodHandle resolve() throws ReflectiveOperationException {
    Class<?> owner = Class.forName(className, true, loader);
    Class<?>[] parameters =
        MethodType.fromMethodDescriptorString(methodDescriptor, loader).parameterArray();
    Method method = owner.getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return MethodHandles.lookup().unreflect(method);
  }
}
