package io.weir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A record as the native library wrote it, for generated getters to read. Immutable. */
class Fields {
  private final long[] words;
  private final int start;

  /** The words again, and then the texts. Null if the record has no text. */
  private final Object[] wordsAndTexts;

  Fields(long[] words) {
    this(words, 0, null);
  }

  Fields(Object[] wordsAndTexts) {
    this((long[]) wordsAndTexts[0], 0, wordsAndTexts);
  }

  Fields(Fields same) {
    this(same.words, same.start, same.wordsAndTexts);
  }

  private Fields(long[] words, int start, Object[] wordsAndTexts) {
    this.words = words;
    this.start = start;
    this.wordsAndTexts = wordsAndTexts;
  }

  final long word(int offset) {
    return words[start + offset];
  }

  final String text(int offset) {
    return (String) wordsAndTexts[1 + (int) word(offset)];
  }

  final Fields from(int offset) {
    return new Fields(words, start + offset, wordsAndTexts);
  }

  /** Reads these as a list of records, each of that many words. */
  final <T> List<T> list(int wordsEach, Function<Fields, T> read) {
    List<T> records = new ArrayList<>();
    for (int offset = 0; offset < words.length; offset += wordsEach) {
      records.add(read.apply(from(offset)));
    }
    return records;
  }
}
