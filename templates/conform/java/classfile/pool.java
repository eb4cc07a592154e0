// The uses that the entries of the constant pool stand for.

private static final class ConstantPool extends Constants {
  final List<Cursor> bootstraps = new ArrayList<>();
  final boolean[] isAccounted;
  private final UseRecorder recorder;

  ConstantPool(Cursor in, UseRecorder recorder) {
    super(in);
    this.recorder = recorder;
    isAccounted = new boolean[offsets.length];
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
    Cursor in = bootstraps.get(operand(index, 0)).copy();
    int method = in.u2();
    // The call takes what a lambda captures, and gives the interface that it implements.
    boolean isLambda = isHandleOf(method, "java.lang.invoke.LambdaMetafactory", ".*");
    useNameAndType(operand(index, 2), isLambda ? "lambda" : "descriptor");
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

  private boolean isHandleOf(int index, String type, String methodRegex) {
    int reference = tag(index) == METHOD_HANDLE ? operand(index, 1) : 0;
    return reference != 0 && name(operand(reference, 0)).equals(type)
        && name(operand(reference, 2)).matches(methodRegex);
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
