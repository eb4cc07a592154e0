// Recording uses, and the types in descriptors (JVMS 4.3) and signatures (JVMS 4.7.9.1).

/** Records the targets of a class, and each use too unless `uses` is null, at the current member and line. */
private static final class UseRecorder {
  final ClassFile file = new ClassFile();
  final List<Use> uses;
  Member member;
  int line;

  UseRecorder(List<Use> uses) {
    this.uses = uses;
  }

  void use(String target, String kind, String targetMember, String targetDescriptor) {
    if (!target.equals(file.name) && !file.targets.contains(target)) {
      file.targets.add(target.intern());
    }
    if (uses != null) {
      Use use = new Use();
      use.source = file.name;
      use.member = member == null ? null : member.name;
      use.memberDescriptor = member == null ? null : member.descriptor;
      use.line = line;
      use.kind = kind;
      use.target = target;
      use.targetMember = targetMember;
      use.targetDescriptor = targetDescriptor;
      uses.add(use);
    }
  }

  /** Records the types in a descriptor, those after its parameters as `resultKind`. Gives the last. */
  String useDescriptor(String descriptor, String kind, String resultKind) {
    String type = null;
    for (int at = 0; at < descriptor.length(); at++) {
      if (descriptor.charAt(at) == ')') {
        kind = resultKind;
      } else if (descriptor.charAt(at) == 'L') {
        type = descriptor.substring(at + 1, descriptor.indexOf(';', at));
        use(type, kind, null, null);
        at += type.length() + 1;
      }
    }
    return type;
  }
}

/** The JVM never looks at signatures, and obfuscators leave broken ones. So this takes what it can and never fails. */
private static final class SignatureReader {
  private final UseRecorder recorder;
  private final String text;
  private final String kind;
  private int at;

  /** The text still has its slashes, since a dot in it leads to a nested class. */
  SignatureReader(UseRecorder recorder, String text, String kind) {
    this.recorder = recorder;
    this.text = text;
    this.kind = kind;
  }

  void readSignature() {
    if (accept('<')) {
      readTypeParameters();
    }
    while (hasMore()) {
      readType();
    }
  }

  private boolean hasMore() {
    return at < text.length();
  }

  private boolean accept(char expected) {
    boolean isFound = hasMore() && text.charAt(at) == expected;
    at += isFound ? 1 : 0;
    return isFound;
  }

  private String readIdentifier() {
    int start = at;
    while (hasMore() && ";<.:".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return text.substring(start, at).replace('/', '.');
  }

  private void readClassType() {
    for (String name = readIdentifier(); !name.isEmpty() && hasMore(); name += "$" + readIdentifier()) {
      recorder.use(name, kind, null, null);
      for (boolean hasArguments = accept('<'); hasArguments && hasMore() && !accept('>');) {
        readType();
      }
      if (!accept('.')) {
        break;
      }
    }
    accept(';');
  }

  /** Reads one class type or type variable, or steps over one other character. */
  private void readType() {
    char first = text.charAt(at++);
    if (first == 'T') {
      readIdentifier();
      accept(';');
    } else if (first == 'L') {
      readClassType();
    }
  }

  private void readTypeParameters() {
    while (hasMore() && !accept('>')) {
      readIdentifier();
      if (!accept(':')) {
        return;
      }
      do {
        while (accept('[')) {
          continue;
        }
        if (hasMore() && text.charAt(at) != ':') {
          readType();
        }
      } while (accept(':'));
    }
  }
}
