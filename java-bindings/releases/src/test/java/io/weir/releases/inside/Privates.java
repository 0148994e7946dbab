package io.weir.releases.inside;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;

/** Reaches the private members of the host's objects. */
final class Privates {
  private Privates() {}

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <T> T get(Object target, String name) {
    try {
      return (T) field(target, name).get(target);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static void set(Object target, String name, Object value) {
    try {
      field(target, name).set(target, value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static Object call(Object target, String name, MethodType type, Object... arguments) {
    try {
      return MethodHandles.privateLookupIn(target.getClass(), MethodHandles.lookup())
          .bind(target, name, type)
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field field(Object target, String name) throws NoSuchFieldException {
    Field field = target.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
