package io.weir.releases.classes;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** All the official jars of the release that the tests run, with no stand-in. */
public final class WholeRelease {
  public static final String VERSION = System.getProperty("running.version");
  private static final Path LIB = Path.of(System.getProperty("running.lib"));
  private static final Path SERVER = LIB.resolve(ServerJar.fileName(VERSION));

  private WholeRelease() {}

  /** A loader that sees the jars and the JDK alone. */
  public static URLClassLoader jars() throws IOException {
    return withServer(SERVER);
  }

  public static URLClassLoader withServer(Path server) throws IOException {
    List<URL> urls = new ArrayList<>(List.of(server.toUri().toURL()));
    try (Stream<Path> files = Files.list(LIB)) {
      for (Path jar : files.filter(file -> !file.equals(SERVER)).sorted().toList()) {
        urls.add(jar.toUri().toURL());
      }
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  /**
   * Copies the server's jar, and opens the copy for more changes.
   *
   * @param renamed by class, a private member that gets another name
   */
  public static FileSystem patchServer(Path copy, Map<String, String> renamed) throws IOException {
    FileSystem jar = FileSystems.newFileSystem(Files.copy(SERVER, copy));
    for (Map.Entry<String, String> member : renamed.entrySet()) {
      Path file = jar.getPath(member.getKey().replace('.', '/') + ".class");
      ClassWriter changed = new ClassWriter(0);
      new ClassReader(Files.readAllBytes(file))
          .accept(new ClassRemapper(changed, new Renaming(member.getValue())), 0);
      Files.write(file, changed.toByteArray());
    }
    return jar;
  }

  private static final class Renaming extends Remapper {
    private final String member;

    Renaming(String member) {
      this.member = member;
    }

    @Override
    public String mapFieldName(String owner, String name, String descriptor) {
      return name.equals(member) ? name + "Renamed" : name;
    }

    @Override
    public String mapMethodName(String owner, String name, String descriptor) {
      return mapFieldName(owner, name, descriptor);
    }
  }
}
