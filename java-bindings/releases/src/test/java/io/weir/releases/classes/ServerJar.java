package io.weir.releases.classes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.tree.ClassNode;

/** The class files of a release's official {@code iotdb-server} jar, by internal name. */
public record ServerJar(String release, Map<String, byte[]> classes, References references) {
  private static final String SUFFIX = ".class";
  private static final Map<String, ServerJar> READ = new ConcurrentHashMap<>();

  public static ServerJar of(String release) {
    return READ.computeIfAbsent(release, ServerJar::read);
  }

  private static ServerJar read(String release) {
    Path file = Path.of(System.getProperty("servers"), fileName(release));
    if (!Files.exists(file)) {
      throw new IllegalStateException(file + " is missing; `make test-releases` fetches it");
    }
    Map<String, byte[]> classes = new HashMap<>();
    try (ZipFile jar = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        if (name.endsWith(SUFFIX)) {
          classes.put(
              name.substring(0, name.length() - SUFFIX.length()),
              jar.getInputStream(entry).readAllBytes());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new ServerJar(release, classes, new References(classes.values()));
  }

  static String fileName(String release) {
    return "iotdb-server-" + release + ".jar";
  }

  /** This jar, less the methods and fields of that name in one class. */
  public ServerJar without(String className, String member) {
    ClassNode type = ClassFiles.parse(classes.get(className.replace('.', '/')));
    boolean lostMethod = type.methods.removeIf(method -> method.name.equals(member));
    boolean lostField = type.fields.removeIf(field -> field.name.equals(member));
    if (!lostMethod && !lostField) {
      throw new IllegalArgumentException(className + " has no " + member);
    }
    Map<String, byte[]> changed = new HashMap<>(classes);
    changed.put(type.name, ClassFiles.write(type));
    return new ServerJar(release, changed, references);
  }
}
