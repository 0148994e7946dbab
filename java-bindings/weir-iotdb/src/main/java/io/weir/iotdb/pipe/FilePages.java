package io.weir.iotdb.pipe;

import java.io.IOException;

/** The pieces of a TsFile. The file stays on disk until the commit, so nothing is kept. */
final class FilePages implements Pages {
  private final SourceEvent source;

  FilePages(SourceEvent source) {
    this.source = source;
  }

  @Override
  public Page first() throws IOException {
    return source.page();
  }

  @Override
  public Page at(long offset) throws Exception {
    try {
      source.advance(offset);
      return source.page();
    } finally {
      // Frees the piece, which the host counts against the memory of all pipes.
      source.restart();
    }
  }

  @Override
  public void skipToEnd() {}

  @Override
  public void reset() {}
}
