package io.weir;

/** Weir has a bug. This group refuses all further calls; other groups go on. */
public final class GroupFailedException extends WeirException {
  private static final long serialVersionUID = 1L;

  GroupFailedException(String message) {
    super(message);
  }
}
