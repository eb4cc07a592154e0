// A method's Code attribute (JVMS 4.7.3, 6.5): the uses in its instructions, handlers, variables and frames.

private static final class BodyReader {
  static final int LDC = 0x12, LDC_W = 0x13, LDC2_W = 0x14, IINC = 0x84, TABLESWITCH = 0xAA, LOOKUPSWITCH = 0xAB,
      GETSTATIC = 0xB2, INVOKEINTERFACE = 0xB9, INVOKEDYNAMIC = 0xBA, NEW = 0xBB, ANEWARRAY = 0xBD, CHECKCAST = 0xC0,
      INSTANCEOF = 0xC1, WIDE = 0xC4, MULTIANEWARRAY = 0xC5;
  /** Bytes of operands, sixteen opcodes a piece. The switches and `wide` have more, which they measure themselves. */
  static final String OPERAND_SIZES = "0000000000000000" + "1212211111000000" + "0000000000000000" + "0000001111100000"
      + "0000000000000000" + "0000000000000000" + "0000000000000000" + "0000000000000000" + "0000200000000000"
      + "0000000002222222" + "2222222221000000" + "0022222224421200" + "2200132244";
  static final String[] ACCESSES =
      {"static-read", "static-write", "read", "write", "call", "call", "static-call", "call"};
  private final ConstantPool pool;
  private final UseRecorder recorder;
  private final SourceMap sourceMap;
  private int[] lines;

  BodyReader(ConstantPool pool, UseRecorder recorder, SourceMap sourceMap) {
    this.sourceMap = sourceMap;
    this.pool = pool;
    this.recorder = recorder;
  }

  /** Java 1.0 betas, which are `narrow`, gave the sizes of a method's code in fewer bytes. */
  void readBody(Cursor in, boolean isNarrow) {
    in.advance(isNarrow ? 2 : 4);
    Cursor instructions = in.take(isNarrow ? in.u2() : in.u4());
    Cursor handlers = in.take(8 * in.u2());
    lines = new int[instructions.bytes.limit()];
    readLines(in.copy());
    while (instructions.bytes.hasRemaining()) {
      locate(instructions.offset());
      readInstruction(instructions);
    }
    while (handlers.bytes.hasRemaining()) {
      handlers.advance(4);
      locate(handlers.u2());
      pool.useClass(handlers.u2(), "catch");
    }
    in.each(() -> readAttribute(pool.text(in.u2()), in.take(in.u4())));
    recorder.line = 0;
  }

  private void locate(int offset) {
    recorder.line = offset < lines.length ? sourceMap.ownLine(lines[offset]) : 0;
  }

  private void readLines(Cursor in) {
    in.each(() -> {
      boolean isTable = pool.text(in.u2()).equals("LineNumberTable");
      Cursor table = in.take(in.u4());
      for (int left = isTable ? table.u2() : 0; left > 0; left--) {
        int offset = table.u2();
        int line = table.u2();
        if (offset < lines.length) {
          lines[offset] = line;
        }
        int own = sourceMap.ownLine(line);
        if (own > 0 && (recorder.member.line == 0 || own < recorder.member.line)) {
          recorder.member.line = own;
        }
      }
    });
    for (int offset = 1; offset < lines.length; offset++) {
      lines[offset] = lines[offset] == 0 ? lines[offset - 1] : lines[offset];
    }
  }

  private void readInstruction(Cursor in) {
    int opcode = in.u1();
    int size = OPERAND_SIZES.charAt(opcode) - '0';
    int operand = size == 0 ? 0 : size == 1 ? in.u1() : in.u2();
    in.advance(Math.max(0, size - 2));
    if (opcode >= GETSTATIC && opcode <= INVOKEINTERFACE) {
      pool.useMember(operand, ACCESSES[opcode - GETSTATIC]);
    } else if ((opcode >= LDC && opcode <= LDC2_W) || opcode == INVOKEDYNAMIC) {
      pool.useConstant(operand, "class-literal");
    } else if (opcode == NEW) {
      pool.useClass(operand, "new");
    } else if (opcode == ANEWARRAY || opcode == MULTIANEWARRAY) {
      pool.useClass(operand, "array");
    } else if (opcode == CHECKCAST || opcode == INSTANCEOF) {
      pool.useClass(operand, opcode == CHECKCAST ? "cast" : "instanceof");
    } else if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
      in.advance((-in.offset() & 3) + 4);
      int first = in.u4();
      in.advance(opcode == LOOKUPSWITCH ? 8 * first : 4 * (in.u4() - first + 1));
    } else if (opcode == WIDE) {
      in.advance(operand == IINC ? 4 : 2);
    }
  }

  private void readAttribute(String name, Cursor in) {
    recorder.line = 0;
    if (name.equals("LocalVariableTable") || name.equals("LocalVariableTypeTable")) {
      in.each(() -> readVariable(in));
    } else if (name.equals("StackMapTable")) {
      readFrames(in);
    } else if (name.equals("RuntimeVisibleTypeAnnotations") || name.equals("RuntimeInvisibleTypeAnnotations")) {
      new AnnotationReader(pool, recorder, in).readOnTypes();
    }
  }

  /** A variable's range starts just after the instruction that first stores it. A descriptor is a signature too. */
  private void readVariable(Cursor in) {
    int start = in.u2();
    in.advance(2);
    sourceMap.useVariable(pool.text(in.u2()), start < lines.length ? lines[start] : 0);
    locate(Math.max(0, start - 1));
    new SignatureReader(recorder, pool.string(in.u2()), "local-variable").readSignature();
    in.advance(2);
  }

  private void readFrames(Cursor in) {
    final int oneOnStack = 64, reserved = 128, oneOnStackExtended = 247, sameExtended = 251, full = 255;
    for (int left = in.u2(), offset = -1; left > 0; left--) {
      int type = in.u1();
      offset += 1 + (type < reserved ? type % oneOnStack : in.u2());
      locate(offset);
      if (type == full) {
        readFrameTypes(in, in.u2());
        readFrameTypes(in, in.u2());
      } else if (type > sameExtended) {
        readFrameTypes(in, type - sameExtended);
      } else if ((type >= oneOnStack && type < reserved) || type == oneOnStackExtended) {
        readFrameTypes(in, 1);
      }
    }
  }

  private void readFrameTypes(Cursor in, int count) {
    final int object = 7, uninitialized = 8;
    for (; count > 0; count--) {
      int tag = in.u1();
      if (tag == object) {
        pool.useClass(in.u2(), "local-variable");
      } else if (tag == uninitialized) {
        in.advance(2);
      }
    }
  }
}
