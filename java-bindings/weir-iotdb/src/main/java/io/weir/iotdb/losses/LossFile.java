package io.weir.iotdb.losses;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.google.gson.Gson;
import io.weir.iotdb.support.Os;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;

/** The file of a node's losses: a line with the version and a checksum, and one of JSON. */
final class LossFile {
  private static final String VERSION = "weir-losses 1 ";
  private static final Gson GSON = new Gson();

  /** The names of its fields, and of those of {@link Loss}, are the format. */
  static final class Content {
    final List<Loss> losses;

    /** An earlier file was damaged, and nobody has acknowledged that. */
    final boolean incomplete;

    Content(Collection<Loss> losses, boolean incomplete) {
      this.losses = new ArrayList<>(losses);
      this.incomplete = incomplete;
    }
  }

  private final Path path;

  LossFile(Path path) {
    this.path = path;
  }

  Content read() throws IOException {
    if (Files.notExists(path)) {
      return new Content(Collections.emptyList(), false);
    }
    List<String> lines = Files.readAllLines(path, UTF_8);
    if (lines.size() != 2 || !lines.get(0).equals(heading(lines.get(1)))) {
      throw new IOException("its version or checksum is wrong");
    }
    return GSON.fromJson(lines.get(1), Content.class);
  }

  /** After a crash at any moment, the file is either as before or as given. */
  void write(Content content) throws IOException {
    String json = GSON.toJson(content);
    Path draft = sibling(".new");
    Files.createDirectories(path.getParent());
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      out.write((heading(json) + "\n" + json + "\n").getBytes(UTF_8));
      out.getFD().sync();
    }
    Files.move(draft, path, ATOMIC_MOVE);
    // Java cannot open a folder on Windows, whose file system journals the move itself.
    if (!Os.IS_WINDOWS) {
      try (FileChannel folder = FileChannel.open(path.getParent())) {
        folder.force(true);
      }
    }
  }

  /** A copy, since a crash before the next write must not leave the node with no file. */
  void keepDamaged() throws IOException {
    Files.copy(path, sibling(".damaged"), REPLACE_EXISTING);
  }

  private Path sibling(String ending) {
    return path.resolveSibling(path.getFileName() + ending);
  }

  private static String heading(String json) {
    CRC32 checksum = new CRC32();
    checksum.update(json.getBytes(UTF_8));
    return VERSION + Long.toHexString(checksum.getValue());
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
