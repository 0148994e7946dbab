package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
  @ParameterizedTest
  @CsvSource({
    "Windows 10,          amd64,   '', windows-x86_64",
    "Windows Server 2022, amd64,   '', windows-x86_64",
    "Mac OS X,            x86_64,  '', macos-x86_64",
    "Mac OS X,            aarch64, '', macos-aarch64",
    "FreeBSD,             amd64,   /lib/libc.so.7, freebsd-x86_64",
    "Linux, amd64,   '',                                   linux-x86_64",
    "Linux, amd64,   /usr/lib/x86_64-linux-gnu/libc.so.6,  linux-x86_64",
    "Linux, aarch64, /usr/lib64/libc-2.17.so,              linux-aarch64",
    "Linux, amd64,   /home/ld-musl-tests/libmusl.so,       linux-x86_64",
    "Linux, aarch64, /lib/ld-musl-aarch64.so.1,            linux-musl-aarch64",
    "Linux, amd64,   /lib/ld-musl-x86_64.so.1 (deleted),   linux-musl-x86_64",
    "Linux, amd64,   /usr/lib/x86_64-linux-musl/libc.so,   linux-musl-x86_64",
  })
  void aPlatformHasTheNameOfItsFolder(String osName, String osArch, String mapped, String name) {
    String line = "7f5c8a1d2000-7f5c8a1e6000 r--p 00000000 fe:00 1835 " + mapped + "\n";
    assertEquals(name, Platform.name(osName, osArch, line));
  }
}
