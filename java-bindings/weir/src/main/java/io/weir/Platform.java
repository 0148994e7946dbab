package io.weir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.regex.Pattern;

/** Names the JVM's platform as the Makefile names the jar's folders. */
final class Platform {
  /** The file of musl on Alpine, or on Debian and Void. That of glibc has a version in its name. */
  private static final Pattern MUSL = Pattern.compile("/ld-musl-[^/\\s]+\\s|/libc\\.so\\s");

  private Platform() {}

  static String name() {
    return name(System.getProperty("os.name"), System.getProperty("os.arch"), mappedFiles());
  }

  static String name(String osName, String osArch, String mappedFiles) {
    // The first word of "Windows Server 2022" or "Mac OS X".
    String system = osName.toLowerCase(Locale.ROOT).replaceFirst(" .*", "");
    if (system.equals("mac")) {
      system = "macos";
    } else if (system.equals("linux") && MUSL.matcher(mappedFiles).find()) {
      system = "linux-musl";
    }
    return system + "-" + osArch.replace("amd64", "x86_64").replace("arm64", "aarch64");
  }

  /** Both C libraries may be installed, so only what this process runs on tells. */
  private static String mappedFiles() {
    try {
      return new String(Files.readAllBytes(Paths.get("/proc/self/maps")), ISO_8859_1);
    } catch (IOException | SecurityException noProcfs) {
      return "";
    }
  }
}
