package io.weir.iotdb.pipe;

import io.weir.iotdb.store.PageStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Pages of rows. The host parses them once and cannot go back, so each is kept and a later delivery
 * is a replay. A page's offset is its index.
 */
final class TabletPages implements Pages {
  private enum Cursor {
    ON_NEW_PAGE,
    ON_KEPT_PAGE,
    AT_END,
    /** A read failed, so the host may have passed over rows. */
    LOST
  }

  private static final class KeptPage {
    final PageStore.Kept bytes;
    private final short type;
    private final boolean last;

    KeptPage(Page page, PageStore store) throws IOException {
      this.bytes = store.keep(page.bytes());
      this.type = page.type();
      this.last = page.isLast();
    }

    Page read() throws IOException {
      return new Page(type, bytes.read(), last);
    }
  }

  private final SourceEvent source;
  private final PageStore store;
  private final List<KeptPage> kept = new ArrayList<>();
  private Cursor cursor = Cursor.ON_NEW_PAGE;

  TabletPages(SourceEvent source, PageStore store) {
    this.source = source;
    this.store = store;
  }

  @Override
  public Page first() throws Exception {
    restartIfLost();
    return at(0);
  }

  private void restartIfLost() throws Exception {
    if (cursor == Cursor.LOST) {
      source.restart();
      cursor = Cursor.ON_NEW_PAGE;
    }
  }

  @Override
  public Page at(long offset) throws Exception {
    if (offset >= 0 && offset < kept.size()) {
      return kept.get((int) offset).read();
    }
    if (offset != kept.size() || cursor == Cursor.AT_END || cursor == Cursor.LOST) {
      throw new PageRefusedException("the event has no page " + offset + " to give now");
    }
    if (cursor == Cursor.ON_KEPT_PAGE) {
      advance(offset);
    }
    Page page = source.page();
    kept.add(new KeptPage(page, store));
    cursor = page.isLast() ? Cursor.AT_END : Cursor.ON_KEPT_PAGE;
    return page;
  }

  private void advance(long offset) throws Exception {
    cursor = Cursor.LOST;
    try {
      source.advance(offset);
      cursor = Cursor.ON_NEW_PAGE;
    } finally {
      if (cursor == Cursor.LOST) {
        reset();
        // At once: this frees the host's parser, whose memory the events ahead may be waiting for.
        restartIfLost();
      }
    }
  }

  @Override
  public void skipToEnd() throws Exception {
    restartIfLost();
    for (long offset = kept.size(); !source.page().isLast(); offset++) {
      advance(offset);
    }
    cursor = Cursor.AT_END;
  }

  @Override
  public void reset() {
    kept.forEach(page -> page.bytes.release());
    kept.clear();
    cursor = Cursor.LOST;
  }
}
