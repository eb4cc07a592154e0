// Annotations on declarations, parameters and types, with their values (JVMS 4.7.16 to 4.7.22).

private static final class AnnotationReader {
  private final ConstantPool pool;
  private final UseRecorder recorder;
  private final Cursor in;

  AnnotationReader(ConstantPool pool, UseRecorder recorder, Cursor in) {
    this.pool = pool;
    this.recorder = recorder;
    this.in = in;
  }

  private String readType(String kind) {
    String descriptor = pool.text(in.u2());
    String type = recorder.useDescriptor(descriptor, kind, kind);
    return type != null ? type : descriptor;
  }

  private AnnotationInfo readAnnotation(String kind) {
    AnnotationInfo annotation = new AnnotationInfo();
    annotation.type = readType(kind);
    in.each(() -> annotation.values.put(pool.text(in.u2()), readValue()));
    return annotation;
  }

  Object readValue() {
    switch (in.u1()) {
      case 'c':
        return readType("annotation-value");
      case 'e':
        readType("annotation-value");
        return pool.text(in.u2());
      case '@':
        return readAnnotation("annotation-value");
      case '[':
        List<Object> values = new ArrayList<>();
        in.each(() -> values.add(readValue()));
        return values;
      case 'Z':
        return !pool.value(in.u2()).equals(0);
      case 'C':
        return (char) ((Integer) pool.value(in.u2())).intValue();
      default:
        return pool.value(in.u2());
    }
  }

  void readInto(List<AnnotationInfo> annotations) {
    in.each(() -> annotations.add(readAnnotation("annotation")));
  }

  void readParameters(List<List<AnnotationInfo>> parameters) {
    for (int index = 0, count = in.u1(); index < count; index++) {
      if (index == parameters.size()) {
        parameters.add(new ArrayList<>());
      }
      readInto(parameters.get(index));
    }
  }

  private int readTargetSize() {
    int target = in.u1();
    if (target == 0x40 || target == 0x41) {
      return 6 * in.u2();
    } else if (target <= 0x01 || target == 0x16) {
      return 1;
    } else if (target >= 0x13 && target <= 0x15) {
      return 0;
    }
    return target >= 0x47 ? 3 : 2;
  }

  void readOnTypes() {
    in.each(() -> {
      in.advance(readTargetSize());
      in.advance(2 * in.u1());
      readAnnotation("annotation");
    });
  }
}
