package io.weir.releases.classes;

import io.weir.iotdb.host.Release;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.IllegalClassFormatException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** What a DataNode's class loader is to the agent: one host, and a copy of the agent beside it. */
public final class HostLoader extends ClassLoader {
  private static final List<String> LINKED_TO_THE_HOST =
      List.of("io/weir/iotdb/", "io/weir/releases/inside/");

  private final String release;
  private final HostClassFiles host;
  private final List<ClassFileTransformer> transformers = new CopyOnWriteArrayList<>();

  public HostLoader(ServerJar server, Siblings siblings) {
    super(HostLoader.class.getClassLoader());
    this.release = server.release();
    this.host = new HostClassFiles(server, siblings);
  }

  /** Installs this loader's copy of the agent, with those options. */
  public void installAgent(String options) throws ReflectiveOperationException {
    loadClass("io.weir.releases.inside.Agent")
        .getConstructor(HostLoader.class, String.class)
        .newInstance(this, options);
  }

  /** Takes transformers, as the JVM's does, for the classes of this loader alone. */
  public Instrumentation instrumentation() {
    return (Instrumentation)
        Proxy.newProxyInstance(
            getParent(),
            new Class<?>[] {Instrumentation.class},
            (self, method, arguments) -> {
              if (!method.getName().equals("addTransformer")) {
                throw new UnsupportedOperationException(method.getName());
              }
              transformers.add((ClassFileTransformer) arguments[0]);
              return null;
            });
  }

  /** Empty for a class that is the parent's to load, and for one that the host lacks. */
  private Optional<byte[]> ownClassFile(String internalName) {
    if (LINKED_TO_THE_HOST.stream().anyMatch(internalName::startsWith)) {
      return ClassFiles.find(getParent(), internalName);
    }
    return isParents(internalName) ? Optional.empty() : host.find(internalName);
  }

  private boolean isParents(String internalName) {
    return !HostClassFiles.isIotdbs(internalName)
        && getParent().getResource(internalName + ".class") != null;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      String internalName = name.replace('.', '/');
      Optional<byte[]> own = ownClassFile(internalName);
      if (own.isPresent()) {
        byte[] file = transform(internalName, own.get());
        return defineClass(name, file, 0, file.length);
      }
      return isParents(internalName) ? getParent().loadClass(name) : findClass(name);
    }
  }

  private byte[] transform(String internalName, byte[] original) throws ClassNotFoundException {
    byte[] file = original;
    for (ClassFileTransformer transformer : transformers) {
      try {
        byte[] changed = transformer.transform(this, internalName, null, null, file);
        file = changed == null ? file : changed;
      } catch (IllegalClassFormatException e) {
        throw new ClassNotFoundException(internalName, e);
      }
    }
    return file;
  }

  @Override
  public InputStream getResourceAsStream(String name) {
    if (name.equals(Release.VERSION_FILE)) {
      return new ByteArrayInputStream(("version=" + release).getBytes(StandardCharsets.UTF_8));
    }
    String internalName = internalName(name);
    return !name.endsWith(".class") || isParents(internalName)
        ? getParent().getResourceAsStream(name)
        : host.find(internalName).map(ByteArrayInputStream::new).orElse(null);
  }

  /** The agent only asks whether a class is there. */
  @Override
  public URL getResource(String name) {
    String internalName = internalName(name);
    if (isParents(internalName)) {
      return getParent().getResource(name);
    }
    try {
      return host.find(internalName).isEmpty() ? null : new URL("file:/" + name);
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  private static String internalName(String resource) {
    return resource.replaceFirst("\\.class$", "");
  }
}
