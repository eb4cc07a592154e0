// One class file (JVMS 4). An attribute that names no types is stepped over, so that any version of Java reads.

/** Adds every use to `uses`, unless that is null. */
private static ClassFile readClassFile(byte[] bytes, List<Use> uses) {
  List<Use> written = uses == null ? null : new ArrayList<>();
  ClassFile file = new ClassFileReader(bytes, written).readClass();
  if (uses != null) {
    uses.addAll(withInlinedCalls(written));
  }
  return file;
}

private static final class ClassFileReader {
  private final Cursor whole;
  private final UseRecorder recorder;
  private final ClassFile file;
  private final SourceMap sourceMap;
  private ConstantPool pool;
  private boolean isNarrow;

  ClassFileReader(byte[] bytes, List<Use> uses) {
    whole = new Cursor(ByteBuffer.wrap(bytes));
    recorder = new UseRecorder(uses);
    file = recorder.file;
    sourceMap = new SourceMap(recorder);
  }

  ClassFile readClass() {
    if (whole.u4() != 0xCAFEBABE) {
      throw new IllegalArgumentException("no class file");
    }
    int minorVersion = whole.u2();
    isNarrow = whole.u2() == 45 && minorVersion <= 2;
    pool = new ConstantPool(whole, recorder);
    file.flags = whole.u2();
    int own = whole.u2();
    file.name = pool.name(own);
    pool.isAccounted[own] = true;
    file.superclass = pool.useClass(whole.u2(), "extends");
    whole.each(() -> file.interfaces.add(pool.useClass(whole.u2(), "implements")));
    readAhead(whole.copy());
    whole.each(() -> file.fields.add(readMember("field-type")));
    whole.each(() -> file.methods.add(readMember("parameter")));
    recorder.member = null;
    readAttributes(whole, file);
    pool.useRest();
    sourceMap.useRest();
    for (AnnotationInfo annotation : file.annotations) {
      if (annotation.type.equals("kotlin.Metadata")) {
        new KotlinMetadata(recorder, annotation).useTypes();
      }
    }
    return file;
  }

  /** Instructions need the bootstrap methods and the source map, which come after them. */
  private void readAhead(Cursor in) {
    Runnable skipMember = () -> {
      in.advance(6);
      in.skipAttributes();
    };
    in.each(skipMember);
    in.each(skipMember);
    in.each(() -> {
      String name = pool.text(in.u2());
      Cursor table = in.take(in.u4());
      if (name.equals("SourceDebugExtension")) {
        sourceMap.readMap(StandardCharsets.UTF_8.decode(table.bytes).toString());
      }
      for (int left = name.equals("BootstrapMethods") ? table.u2() : 0; left > 0; left--) {
        pool.bootstraps.add(table.copy());
        table.advance(2);
        table.advance(2 * table.u2());
      }
    });
  }

  private Member readMember(String kind) {
    Member member = Member.read(file, whole, pool);
    List<Use> uses = recorder.uses == null ? Collections.emptyList() : recorder.uses;
    int first = uses.size();
    recorder.member = member;
    recorder.useDescriptor(member.descriptor, kind, "return");
    readAttributes(whole, member);
    uses.subList(first, uses.size()).forEach(use -> use.line = use.line == 0 ? member.line : use.line);
    return member;
  }

  private void readAttributes(Cursor in, Declaration holder) {
    in.each(() -> {
      String name = pool.text(in.u2());
      Cursor body = in.take(in.u4());
      if (holder instanceof Member) {
        readMemberAttribute(name, body, (Member) holder);
      } else if (holder == file) {
        readClassAttribute(name, body);
      }
      if (name.equals("Signature")) {
        int index = body.u2();
        holder.signature = pool.text(index);
        new SignatureReader(recorder, pool.string(index), "generic").readSignature();
      } else if (name.equals("RuntimeVisibleAnnotations") || name.equals("RuntimeInvisibleAnnotations")) {
        new AnnotationReader(pool, recorder, body).readInto(holder.annotations);
      } else if (name.equals("RuntimeVisibleTypeAnnotations") || name.equals("RuntimeInvisibleTypeAnnotations")) {
        new AnnotationReader(pool, recorder, body).readOnTypes();
      }
    });
  }

  private void readMemberAttribute(String name, Cursor in, Member member) {
    if (name.equals("Code")) {
      new BodyReader(pool, recorder, sourceMap).readBody(in, isNarrow);
    } else if (name.equals("Exceptions")) {
      useClasses(in, "throws");
    } else if (name.equals("ConstantValue")) {
      member.value = pool.value(in.u2());
    } else if (name.equals("AnnotationDefault")) {
      member.value = new AnnotationReader(pool, recorder, in).readValue();
    } else if (name.equals("RuntimeVisibleParameterAnnotations")
        || name.equals("RuntimeInvisibleParameterAnnotations")) {
      new AnnotationReader(pool, recorder, in).readParameters(member.parameterAnnotations);
    }
  }

  private void readClassAttribute(String name, Cursor in) {
    if (name.equals("SourceFile")) {
      file.sourceFile = sourceMap.ownFile(pool.text(in.u2()));
    } else if (name.equals("InnerClasses")) {
      in.each(() -> {
        pool.useClass(in.u2(), "nesting");
        pool.useClass(in.u2(), "nesting");
        in.advance(4);
      });
    } else if (name.equals("EnclosingMethod")) {
      readEnclosingMethod(in);
    } else if (name.equals("NestHost")) {
      pool.useClass(in.u2(), "nesting");
    } else if (name.equals("NestMembers")) {
      useClasses(in, "nesting");
    } else if (name.equals("PermittedSubclasses")) {
      useClasses(in, "permits");
    } else if (name.equals("Record")) {
      in.each(() -> {
        in.advance(2);
        recorder.useDescriptor(pool.text(in.u2()), "record-component", "record-component");
        readAttributes(in, new Declaration());
      });
    } else if (name.equals("Module")) {
      readModule(in);
    }
  }

  private void useClasses(Cursor in, String kind) {
    in.each(() -> pool.useClass(in.u2(), kind));
  }

  private void readEnclosingMethod(Cursor in) {
    file.enclosing = pool.useClass(in.u2(), "nesting");
    int method = in.u2();
    if (method != 0) {
      pool.useConstant(method, "nesting");
      file.enclosingMethod = pool.name(method);
    }
  }

  private void readModule(Cursor in) {
    Runnable skipPackage = () -> {
      in.advance(4);
      in.advance(2 * in.u2());
    };
    in.advance(6);
    in.advance(6 * in.u2());
    in.each(skipPackage);
    in.each(skipPackage);
    useClasses(in, "service");
    in.each(() -> {
      String service = pool.useClass(in.u2(), "service");
      in.each(() -> file.provisions.add(new String[] {service, pool.useClass(in.u2(), "service")}));
    });
  }
}
