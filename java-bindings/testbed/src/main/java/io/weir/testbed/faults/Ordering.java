package io.weir.testbed.faults;

import java.util.Locale;

/** Weir's setting of that name, which decides what order the checker asks for. */
public enum Ordering {
  KEY,
  OWNER,
  STRICT,
  NONE;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean keepsRegionsWhole() {
    return this == OWNER || this == STRICT;
  }
}
