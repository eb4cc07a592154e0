// The constant pool (JVMS 4.4).
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.nio.ByteBuffer;

/** Big-endian numbers. Reading past the end throws. */
private static final class Cursor {
  final ByteBuffer bytes;

  Cursor(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  int u1() {
    return bytes.get() & 0xFF;
  }

  int u2() {
    return bytes.getChar();
  }

  int u4() {
    return bytes.getInt();
  }

  int offset() {
    return bytes.position();
  }

  void advance(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("a negative size");
    }
    bytes.position(offset() + count);
  }

  Cursor take(int count) {
    ByteBuffer part = bytes.slice();
    part.limit(count);
    advance(count);
    return new Cursor(part);
  }

  Cursor copy() {
    return new Cursor(bytes.duplicate());
  }

  void skipAttributes() {
    each(() -> {
      advance(2);
      advance(u4());
    });
  }

  /** Repeats the step as often as the next two bytes say. */
  void each(Runnable step) {
    for (int left = u2(); left > 0; left--) {
      step.run();
    }
  }
}

private static class Constants {
  static final int UTF8 = 1, INTEGER = 3, FLOAT = 4, LONG = 5, DOUBLE = 6, CLASS = 7, STRING = 8, NAME_AND_TYPE = 12,
      METHOD_HANDLE = 15, METHOD_TYPE = 16, DYNAMIC = 17, INVOKE_DYNAMIC = 18;
  static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
  private final ByteBuffer bytes;
  final int[] offsets;
  private final String[] texts;

  Constants(Cursor in) {
    bytes = in.bytes;
    offsets = new int[in.u2()];
    texts = new String[offsets.length];
    for (int index = 1; index < offsets.length; index++) {
      int tag = in.u1();
      if (tag != UTF8 && SIZES[tag] == 0) {
        throw new IllegalArgumentException("a constant of no known kind");
      }
      offsets[index] = in.offset();
      in.advance(tag == UTF8 ? in.u2() : SIZES[tag]);
      index += tag == LONG || tag == DOUBLE ? 1 : 0;
    }
  }

  int tag(int index) {
    return offsets[index] == 0 ? 0 : bytes.get(offsets[index] - 1);
  }

  int operand(int index, int offset) {
    return bytes.getChar(offsets[index] + offset);
  }

  String string(int index) {
    int length = operand(index, 0);
    String text = new String(bytes.array(), offsets[index] + 2, length, StandardCharsets.UTF_8);
    try {
      return text.indexOf('\uFFFD') < 0 ? text
          : new DataInputStream(new ByteArrayInputStream(bytes.array(), offsets[index], length + 2)).readUTF();
    } catch (IOException notModifiedUtf8) {
      return text;
    }
  }

  String text(int index) {
    return texts[index] == null ? texts[index] = string(index).replace('/', '.').intern() : texts[index];
  }

  /** The name in a class or a name-and-type entry. */
  String name(int index) {
    return text(operand(index, 0));
  }

  Object value(int index) {
    switch (tag(index)) {
      case INTEGER: return bytes.getInt(offsets[index]);
      case FLOAT: return bytes.getFloat(offsets[index]);
      case LONG: return bytes.getLong(offsets[index]);
      case DOUBLE: return bytes.getDouble(offsets[index]);
      default: return string(tag(index) == STRING ? operand(index, 0) : index);
    }
  }
}
