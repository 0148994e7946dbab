package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * A released jar may load a later library, and JNI finds a method by its name alone. So the list
 * only grows, and each addition raises the ABI number.
 */
class NativeMethodsTest {
  private static String signature(Method method) {
    return method.getName()
        + MethodType.methodType(method.getReturnType(), method.getParameterTypes());
  }

  @Test
  void theNativeMethodsAreThoseListed() throws IOException {
    assertEquals(
        new TreeSet<>(Files.readAllLines(Paths.get("src/test/resources/native-methods.txt"))),
        Arrays.stream(Native.class.getDeclaredMethods())
            .filter(method -> Modifier.isNative(method.getModifiers()))
            .map(NativeMethodsTest::signature)
            .collect(Collectors.toCollection(TreeSet::new)));
  }
}
