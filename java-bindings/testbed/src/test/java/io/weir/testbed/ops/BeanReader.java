package io.weir.testbed.ops;

import com.sun.tools.attach.VirtualMachine;
import io.weir.testbed.cluster.Node;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.management.ObjectName;

/** Reads Weir's MXBean from inside a test's DataNode: a JMX connector would listen everywhere. */
public final class BeanReader {
  private BeanReader() {}

  static String read(Node node, String attribute) throws Exception {
    Path jar = Files.createTempFile(node.folder(), "bean-reader", ".jar");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Agent-Class", BeanReader.class.getName());
    String classFile = BeanReader.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream in = ClassLoader.getSystemResourceAsStream(classFile)) {
      out.putNextEntry(new JarEntry(classFile));
      in.transferTo(out);
    }
    Path result = node.folder().resolve(attribute);
    VirtualMachine dataNode = VirtualMachine.attach(Long.toString(node.pid()));
    try {
      dataNode.loadAgent(jar.toString(), result.toString());
    } finally {
      dataNode.detach();
    }
    return Files.readString(result);
  }

  /** Runs in the DataNode, and writes to that file the attribute that it is named after. */
  public static void agentmain(String file) throws Exception {
    Path result = Path.of(file);
    Object rows =
        ManagementFactory.getPlatformMBeanServer()
            .getAttribute(new ObjectName("io.weir:type=Weir"), result.getFileName().toString());
    Files.writeString(result, Arrays.toString((Object[]) rows));
  }
}
