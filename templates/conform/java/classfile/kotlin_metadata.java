// The types of Kotlin's declarations that no descriptor has: value classes, which are erased, and type aliases.
// In kotlin.Metadata, `d1` is a protocol buffer and `d2` its strings, where a class reads like a descriptor. Every such
// string is a use; the buffer only tells which member makes it.

/** A field of a protocol buffer: a number, or else bytes, which may be a message. */
private static final class BufferField {
  long number;
  long value = -1;
  ByteBuffer body = ByteBuffer.allocate(0);

  static long readVarint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0, next = 0x80; in.hasRemaining() && (next & 0x80) != 0; shift += 7) {
      next = in.get();
      value |= (long) (next & 0x7F) << shift;
    }
    return value;
  }

  static ByteBuffer takeBytes(ByteBuffer in, long size) {
    return new Cursor(in).take((int) Math.min(size, in.remaining())).bytes;
  }

  List<BufferField> innerFields() {
    final int varint = 0, fixed64 = 1, delimited = 2;
    List<BufferField> found = new ArrayList<>();
    for (ByteBuffer in = body.duplicate(); in.hasRemaining();) {
      BufferField field = new BufferField();
      long key = readVarint(in), form = key & 7;
      field.number = key >> 3;
      if (form == varint) {
        field.value = readVarint(in);
      } else {
        field.body = takeBytes(in, form == delimited ? readVarint(in) : form == fixed64 ? 8 : 4);
      }
      found.add(field);
    }
    return found;
  }

  BufferField innerField(int wanted) {
    return innerFields().stream().filter(field -> field.number == wanted).findFirst().orElse(new BufferField());
  }
}

private static final class KotlinMetadata {
  private static final int NAME = 2, SIGNATURE = 100, SIGNATURE_NAME = 1, SIGNATURE_DESCRIPTOR = 2, GETTER = 3;
  private final UseRecorder recorder;
  private final AnnotationInfo metadata;
  private final List<?> strings;
  private final Set<Long> accounted = new TreeSet<>();

  KotlinMetadata(UseRecorder recorder, AnnotationInfo metadata) {
    this.recorder = recorder;
    this.metadata = metadata;
    strings = metadata.list("d2");
  }

  /** What a field of a message holds, by Kotlin's metadata.proto; empty if it is of no interest. */
  private static String roleOf(String message, long field) {
    switch (message + " " + field) {
      case "class 8": return "constructor";
      case "class 9": case "file 3": return "function";
      case "class 10": case "file 4": return "property";
      case "class 16": return "subclasses";
      case "constructor 2": case "function 6": return "parameter";
      case "function 4": case "property 4": return "type parameter";
      case "function 3": case "function 5": case "property 3": case "property 5": case "parameter 3":
      case "type parameter 5": case "type 13": case "argument 2": return "type";
      case "type 2": return "argument";
      case "type 6": case "type 12": return "type name";
      default: return "";
    }
  }

  void useTypes() {
    String text = metadata.list("d1").stream().map(String::valueOf).collect(Collectors.joining());
    Object kind = metadata.values.getOrDefault("k", 1);
    // A zero marks this encoding, where each character is a byte. A table about the strings comes first.
    if (text.startsWith("\0") && Arrays.asList(1, 2, 5).contains(kind)) {
      ByteBuffer in = ByteBuffer.wrap(text.substring(1).getBytes(StandardCharsets.ISO_8859_1));
      BufferField.takeBytes(in, BufferField.readVarint(in));
      BufferField whole = new BufferField();
      whole.body = in.slice();
      walkMessage(kind.equals(1) ? "class" : "file", whole);
    }
    for (long index = 0; index < strings.size(); index++) {
      String type = accounted.contains(index) ? null : takeClass(index);
      if (type != null && !isUsed(type)) {
        recorder.use(type, "declared-type", null, null);
      }
    }
  }

  private boolean isUsed(String type) {
    return recorder.uses != null
        && recorder.uses.stream().anyMatch(use -> use.target.equals(type) && !use.kind.equals("nesting"));
  }

  private String textAt(long index) {
    return index >= 0 && index < strings.size() ? strings.get((int) index).toString().replace('/', '.') : null;
  }

  /** Many of Kotlin's own types have no class, so only its value classes count. */
  private String takeClass(long index) {
    accounted.add(index);
    String text = textAt(index);
    boolean isClass = text != null && text.matches("L(?!kotlin\\.(?!Result;|U|time\\.))[^;]+;");
    return isClass ? text.substring(1, text.length() - 1) : null;
  }

  private void walkMessage(String role, BufferField message) {
    for (BufferField field : message.innerFields()) {
      String inner = roleOf(role, field.number);
      if (inner.equals("type name")) {
        useInMember(takeClass(field.value));
      } else if (inner.equals("subclasses")) {
        // The source of a sealed class does not name them.
        while (field.body.hasRemaining()) {
          takeClass(BufferField.readVarint(field.body));
        }
      } else if (inner.matches("constructor|function|property")) {
        recorder.member = memberFor(inner, field);
        walkMessage(recorder.member == null ? "" : inner, field);
        recorder.member = null;
      } else if (!inner.isEmpty()) {
        walkMessage(inner, field);
      }
    }
  }

  /** What a declaration is compiled to. Its signature is written only as far as it does not follow from the rest. */
  private Member memberFor(String role, BufferField message) {
    BufferField whole = message.innerField(SIGNATURE);
    BufferField signature = role.equals("property") ? whole.innerField(GETTER) : whole;
    String written = textAt(signature.innerField(SIGNATURE_NAME).value);
    String name = written != null ? written
        : role.equals("constructor") ? "<init>" : textAt(message.innerField(NAME).value);
    String descriptor = textAt(signature.innerField(SIGNATURE_DESCRIPTOR).value);
    return Stream.concat(recorder.file.fields.stream(), recorder.file.methods.stream())
        .filter(member -> member.name.equals(name) && (descriptor == null || member.descriptor.equals(descriptor)))
        .findFirst().orElse(null);
  }

  private void useInMember(String type) {
    String types = recorder.member.descriptor + recorder.member.signature;
    if (type != null && !types.contains("L" + type + ";") && !types.contains("L" + type + "<")) {
      recorder.line = recorder.member.line;
      recorder.use(type, "declared-type", null, null);
      recorder.line = 0;
    }
  }
}
