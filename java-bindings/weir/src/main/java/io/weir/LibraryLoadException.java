package io.weir;

/** The native library cannot be used. The message names the remedy. */
public final class LibraryLoadException extends WeirException {
  private static final long serialVersionUID = 1L;

  LibraryLoadException(String message) {
    super(message);
  }
}
