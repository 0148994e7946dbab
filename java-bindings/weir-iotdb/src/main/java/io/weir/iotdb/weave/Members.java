package io.weir.iotdb.weave;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.bytebuddy.description.field.FieldDescription;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.description.type.TypeDescription;

/** Finds members in type descriptions, so that no host class is loaded. */
final class Members {
  private Members() {}

  /** The methods of that name that code inside {@code type} can call; overridden ones left out. */
  static List<MethodDescription.InDefinedShape> methods(TypeDescription type, String name) {
    Map<String, MethodDescription.InDefinedShape> byParameters = new LinkedHashMap<>();
    for (TypeDefinition level : type) {
      for (MethodDescription.InDefinedShape method : level.asErasure().getDeclaredMethods()) {
        if (method.getInternalName().equals(name)
            && !method.isBridge()
            && method.isVisibleTo(type)
            && (!method.isConstructor() || level.asErasure().equals(type))) {
          byParameters.putIfAbsent(
              method.getParameters().asTypeList().asErasures().toString(), method);
        }
      }
    }
    return new ArrayList<>(byParameters.values());
  }

  /** The field of that name that code inside {@code type} can read. */
  static Optional<FieldDescription.InDefinedShape> field(TypeDescription type, String name) {
    for (TypeDefinition level : type) {
      for (FieldDescription.InDefinedShape field : level.asErasure().getDeclaredFields()) {
        if (field.getName().equals(name) && field.isVisibleTo(type)) {
          return Optional.of(field);
        }
      }
    }
    return Optional.empty();
  }

  /** The one method that passes the test. None, or several, is a mismatch. */
  static MethodDescription.InDefinedShape only(
      TypeDescription type, String name, String wanted, Predicate<MethodDescription> test) {
    List<MethodDescription.InDefinedShape> found =
        methods(type, name).stream().filter(test).collect(Collectors.toList());
    if (found.size() != 1) {
      throw new HostMismatchException(
          type.getName() + " has " + found.size() + " methods " + name + " " + wanted + ", not 1");
    }
    return found.get(0);
  }
}
