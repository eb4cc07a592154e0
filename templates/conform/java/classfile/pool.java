// The constant pool (JVMS 4.4), and the uses that its entries stand for.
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

  /** Repeats the step as often as the next two bytes say. */
  void each(Runnable step) {
    for (int left = u2(); left > 0; left--) {
      step.run();
    }
  }
}

private static final class ConstantPool {
  static final int UTF8 = 1, INTEGER = 3, FLOAT = 4, LONG = 5, DOUBLE = 6, CLASS = 7, STRING = 8, NAME_AND_TYPE = 12,
      METHOD_HANDLE = 15, METHOD_TYPE = 16, DYNAMIC = 17, INVOKE_DYNAMIC = 18;
  static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
  final List<Cursor> bootstraps = new ArrayList<>();
  final boolean[] isAccounted;
  private final UseRecorder recorder;
  private final ByteBuffer bytes;
  private final int[] offsets;
  private final String[] texts;

  ConstantPool(Cursor in, UseRecorder recorder) {
    this.recorder = recorder;
    bytes = in.bytes;
    offsets = new int[in.u2()];
    texts = new String[offsets.length];
    isAccounted = new boolean[offsets.length];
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

  /** Index 0 stands for no class. */
  String useClass(int index, String kind) {
    return index == 0 ? null : useClass(index, kind, null, null);
  }

  private String useClass(int index, String kind, String member, String descriptor) {
    isAccounted[index] = true;
    if (name(index).startsWith("[")) {
      recorder.useDescriptor(name(index), kind, kind);
    } else {
      recorder.use(name(index), kind, member, descriptor);
    }
    return name(index);
  }

  private void useNameAndType(int index, String resultKind) {
    isAccounted[index] = true;
    recorder.useDescriptor(text(operand(index, 2)), "descriptor", resultKind);
  }

  void useMember(int index, String kind) {
    int member = operand(index, 2);
    useNameAndType(member, "descriptor");
    useClass(operand(index, 0), kind, name(member), text(operand(member, 2)));
  }

  /** A lambda, a string concatenation or a computed constant: what it refers to is in its bootstrap's arguments. */
  private void useDynamic(int index) {
    useNameAndType(operand(index, 2), "lambda");
    Cursor in = bootstraps.get(operand(index, 0)).copy();
    int method = in.u2();
    useConstant(method, "class-literal");
    // In a pattern switch over an enum, the labels are bare strings.
    boolean isOverEnum = isHandleOf(method, "java.lang.runtime.SwitchBootstraps", "enumSwitch");
    in.each(() -> {
      int argument = in.u2();
      useConstant(argument, "class-literal");
      if (isOverEnum && tag(argument) == STRING) {
        String descriptor = text(operand(operand(index, 2), 2));
        useEnumLabel(descriptor.substring(2, descriptor.indexOf(';')), argument);
      }
    });
    // In any other, a label is EnumDesc.of(ClassDesc.of("a.Mode"), "DARK"): the class is only a string.
    Cursor label = argumentsOfFactory(index, "java.lang.Enum$EnumDesc", 2);
    Cursor type = label == null ? null : argumentsOfFactory(label.u2(), "java.lang.constant.ClassDesc", 1);
    if (type != null) {
      useEnumLabel(name(type.u2()), label.u2());
    }
  }

  /** A label counts as it does in an older switch, which reads the constant's field. */
  private void useEnumLabel(String type, int label) {
    recorder.use(type, "static-read", name(label), "L" + type + ";");
  }

  private boolean isHandleOf(int index, String type, String method) {
    int reference = tag(index) == METHOD_HANDLE ? operand(index, 1) : 0;
    return reference != 0 && name(operand(reference, 2)).equals(method) && name(operand(reference, 0)).equals(type);
  }

  /** Null unless the constant is computed by `type.of` from so many arguments. */
  private Cursor argumentsOfFactory(int index, String type, int count) {
    if (tag(index) != DYNAMIC) {
      return null;
    }
    Cursor in = bootstraps.get(operand(index, 0)).copy();
    in.advance(2);
    return in.u2() == 1 + count && isHandleOf(in.u2(), type, "of") ? in : null;
  }

  void useConstant(int index, String classKind) {
    int tag = tag(index);
    isAccounted[index] = true;
    if (tag == CLASS) {
      useClass(index, classKind);
    } else if (tag == METHOD_HANDLE) {
      useMember(operand(index, 1), "method-reference");
    } else if (tag == METHOD_TYPE) {
      recorder.useDescriptor(name(index), "descriptor", "descriptor");
    } else if (tag == DYNAMIC || tag == INVOKE_DYNAMIC) {
      useDynamic(index);
    } else if (tag == NAME_AND_TYPE) {
      useNameAndType(index, "descriptor");
    } else if (tag == STRING && recorder.member != null) {
      recorder.member.strings.add((String) value(index));
    }
  }

  /** An inlined constant leaves only its owner's class entry, which nothing refers to. */
  void useRest() {
    for (int index = 1; index < offsets.length; index++) {
      boolean namesTypes = tag(index) == CLASS || tag(index) == NAME_AND_TYPE || tag(index) == METHOD_TYPE;
      if (namesTypes && !isAccounted[index]) {
        useConstant(index, "constant");
      }
    }
  }
}
