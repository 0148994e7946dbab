package io.weir;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Loads a library through a temporary copy, which is deleted at once. Windows refuses that until
 * the process has ended, so there each start deletes the copies of earlier ones.
 */
final class LibraryCopy {
  private static final String FILE = System.mapLibraryName(NativeLoader.NAME);

  /** Marks a copy that was loaded. One without this mark may be about to be. */
  private static final String SPENT = FILE + ".spent";

  private LibraryCopy() {}

  static void load(URL library, Path parent) throws IOException {
    // Only its owner can enter this folder, or on Windows the user's temporary folder around it, so
    // nobody can swap the file before it is loaded.
    File folder = Files.createTempDirectory(parent, NativeLoader.NAME).toAbsolutePath().toFile();
    File copy = new File(folder, FILE);
    try (InputStream bytes = library.openStream()) {
      Files.copy(bytes, copy.toPath());
      System.load(copy.getPath());
    } finally {
      copy.delete();
      if (!folder.delete()) {
        leaveToALaterStart(folder);
      }
    }
  }

  private static void leaveToALaterStart(File own) {
    File[] folders =
        own.getParentFile().listFiles((in, name) -> name.startsWith(NativeLoader.NAME));
    for (File folder : folders == null ? new File[0] : folders) {
      File mark = new File(folder, SPENT);
      File copy = new File(folder, FILE);
      if (mark.exists() && (copy.delete() || !copy.exists())) {
        mark.delete();
        folder.delete();
      }
    }
    try {
      new File(own, SPENT).createNewFile();
    } catch (IOException e) {
      // The copy stays, which must not fail a load that has worked.
    }
  }
}
