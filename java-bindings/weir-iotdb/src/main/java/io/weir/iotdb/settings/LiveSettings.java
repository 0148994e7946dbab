package io.weir.iotdb.settings;

import io.weir.iotdb.support.Log;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The settings in force: the options, and the last good state of the settings file. */
public final class LiveSettings {
  private final List<Given> options;
  private final Path file;
  private final boolean mustExist;
  private volatile GivenSettings current;
  private volatile String fault;

  /** What the last look found, and what was last acted on: the lines, or why there are none. */
  private Object seen;

  private Object taken;

  /** The file may be null. One that an option names must exist, since the name may be mistyped. */
  LiveSettings(List<Given> options, Path file, boolean mustExist) {
    this.options = options;
    this.file = file;
    this.mustExist = mustExist;
    List<String> lines = file == null ? null : read();
    this.current =
        new GivenSettings(
            options, file == null ? Collections.emptyList() : SettingsFile.parse(file, lines));
    this.taken = lines;
  }

  /** The same object until the file changes. */
  public GivenSettings current() {
    return current;
  }

  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }

  /** Why the file is not in force as it now is. */
  public Optional<String> fault() {
    return Optional.ofNullable(fault);
  }

  /** Acts on a change when two looks in a row find it, since an editor may be halfway through. */
  public synchronized void look() {
    try {
      List<String> lines = read();
      if (hasSettledAt(lines)) {
        take(lines);
      }
    } catch (IllegalArgumentException e) {
      if (hasSettledAt(e.getMessage())) {
        refuse(e);
      }
    }
  }

  /** A link that leads nowhere is a fault, and not the absence of a file. */
  private List<String> read() {
    return !mustExist && Files.notExists(file, LinkOption.NOFOLLOW_LINKS)
        ? Collections.emptyList()
        : SettingsFile.read(file);
  }

  private boolean hasSettledAt(Object found) {
    boolean settled = found.equals(seen) && !found.equals(taken);
    seen = found;
    taken = settled ? found : taken;
    return settled;
  }

  private void take(List<String> lines) {
    try {
      List<Given> given = SettingsFile.parse(file, lines);
      current = new GivenSettings(options, given);
      fault = null;
      Log.info("the settings file has changed, and now gives " + Log.quote(given.toString()));
    } catch (IllegalArgumentException e) {
      refuse(e);
    }
  }

  private void refuse(IllegalArgumentException e) {
    fault = e.getMessage();
    Log.error(fault + ". The last good settings stay in force.");
  }
}
