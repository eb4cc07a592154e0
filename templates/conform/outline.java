// Stand-ins that spare a class most of the reader, where its tests ask for nothing that lies in an attribute.

/** Reads only names, flags, supertypes and members, which is all that these tests need. */
private static ClassFile readClassFile(byte[] bytes, List<Use> uses) {
  Cursor in = new Cursor(ByteBuffer.wrap(bytes));
  if (in.u4() != 0xCAFEBABE) {
    throw new IllegalArgumentException("no class file");
  }
  in.advance(4);
  Constants pool = new Constants(in);
  ClassFile file = new ClassFile();
  file.flags = in.u2();
  file.name = pool.name(in.u2());
  int superclass = in.u2();
  file.superclass = superclass == 0 ? null : pool.name(superclass);
  in.each(() -> file.interfaces.add(pool.name(in.u2())));
  for (List<Member> members : Arrays.asList(file.fields, file.methods)) {
    in.each(() -> {
      members.add(Member.read(file, in, pool));
      in.skipAttributes();
    });
  }
  in.skipAttributes();
  return file;
}

private static boolean isReferredTo(Mapping mapping) {
  throw new IllegalStateException("no element of the view is external");
}

private static long closenessOfAnnotation(String pattern, String name, boolean seesLibraries) {
  throw new IllegalStateException("no pattern of the view is for an annotation");
}
