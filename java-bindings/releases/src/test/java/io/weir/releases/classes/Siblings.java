package io.weir.releases.classes;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import org.objectweb.asm.tree.ClassNode;

/** What to start from for the classes around a server jar, whose own siblings are unpublished. */
public enum Siblings {
  /** The modules of 2.0.1-beta. */
  BETA,

  /** The modules of the whole release. */
  RELEASE,
  /** This module's stand-ins, which also replace classes of the server jar; else its release's. */
  STAND_INS;

  private static final ClassLoader BETA_JARS =
      classPath(
          entry -> entry.endsWith(".jar") && !entry.endsWith("-" + WholeRelease.VERSION + ".jar"));
  private static final ClassLoader RELEASE_JARS = releaseJars();
  private static final ClassLoader OWN_CLASSES = classPath(entry -> entry.endsWith("test-classes"));

  private static ClassLoader classPath(Predicate<String> chosen) {
    return new URLClassLoader(
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(chosen)
            .map(Siblings::url)
            .toArray(URL[]::new),
        ClassLoader.getPlatformClassLoader());
  }

  private static ClassLoader releaseJars() {
    try {
      return WholeRelease.jars();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static URL url(String file) {
    try {
      return Path.of(file).toUri().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(file, e);
    }
  }

  boolean replaces(String internalName) {
    return this == STAND_INS
        && HostClassFiles.isIotdbs(internalName)
        && OWN_CLASSES.getResource(internalName + ".class") != null;
  }

  Optional<ClassNode> find(String internalName) {
    ClassLoader jars = this == BETA ? BETA_JARS : RELEASE_JARS;
    return ClassFiles.find(replaces(internalName) ? OWN_CLASSES : jars, internalName)
        .map(ClassFiles::parse);
  }
}
