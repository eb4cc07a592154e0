// Kotlin's inline functions. A call leaves a copy of the body, numbered with lines past the end of the file, and a
// source map (JSR 45). Its stratum Kotlin tells the class that each line is from, and KotlinDebug the line of the call.

private static final class SourceMap {
  private static final String MARK = "$i$f$";
  private static final Pattern RANGE = Pattern.compile("(\\d+)(?:#(\\d+))?(?:,(\\d+))?:(\\d+)(?:,(\\d+))?");
  private final UseRecorder recorder;
  /** By the line in the class file: the line in the class's own source, and the file that the code is from. */
  private final Map<Integer, Integer> ownLines = new HashMap<>();
  private final Map<Integer, String> fileOfLine = new TreeMap<>();
  /** By file, which is its number after its stratum. */
  private final Map<String, String> classes = new LinkedHashMap<>();
  private final Set<String> accounted = new TreeSet<>();
  private boolean isPresent;
  /** In an anonymous class that was copied out of an inline function, the first file is not the caller's. */
  private boolean isCopy;
  private String callerFile;
  private int firstOwn;
  private String lastFile = "0";

  SourceMap(UseRecorder recorder) {
    this.recorder = recorder;
  }

  void readMap(String text) {
    String[] rows = text.split("\n");
    isPresent = rows.length > 2 && rows[0].equals("SMAP") && rows[2].equals("Kotlin");
    isCopy = recorder.file.name.contains("$inlined$");
    String stratum = "", section = "";
    for (int at = 3; isPresent && at < rows.length; at++) {
      if (rows[at].startsWith("*")) {
        section = rows[at];
        stratum = section.startsWith("*S ") ? section.substring(3) : stratum;
      } else if (section.equals("*F") && rows[at].startsWith("+ ")) {
        String[] words = rows[at].split(" ", 3);
        addFile(stratum + words[1], words[2], rows[++at].replace('/', '.'));
      } else if (section.equals("*L")) {
        readRange(stratum, RANGE.matcher(rows[at]));
      }
    }
  }

  /** The compiler makes up one class for the lines that a debugger is to pass over. */
  private void addFile(String file, String name, String type) {
    if (!type.isEmpty() && !type.equals("kotlin.jvm.internal.FakeKt")) {
      classes.put(file, type);
      callerFile = isCopy && isOwnFile(file) ? name : callerFile;
    }
  }

  private boolean isOwnFile(String file) {
    String outermost = recorder.file.name.split("\\$", -1)[0];
    return (!isCopy && file.matches("\\D+1")) || classes.get(file).split("\\$", -1)[0].equals(outermost);
  }

  /** `SOURCE#FILE,COUNT:TARGET,STEP` maps each of COUNT lines to STEP lines. */
  private void readRange(String stratum, Matcher range) {
    if (!range.matches()) {
      return;
    }
    lastFile = range.group(2) == null ? lastFile : range.group(2);
    String file = stratum + lastFile;
    if (!classes.containsKey(file)) {
      return;
    }
    int source = Integer.parseInt(range.group(1)), target = Integer.parseInt(range.group(4));
    int count = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
    int step = range.group(5) == null ? 1 : Integer.parseInt(range.group(5));
    boolean isOwn = isOwnFile(file);
    for (int line = target; line < Math.min(target + (long) count * step, 1 << 16); line++) {
      if (stratum.equals("Kotlin")) {
        fileOfLine.put(line, file);
      }
      if (isOwn) {
        ownLines.put(line, source + (line - target) / step);
      }
    }
    firstOwn = isCopy && isOwn && firstOwn == 0 ? source : firstOwn;
  }

  /** The file that the own lines are in, given the one that the class names. */
  String ownFile(String named) {
    return callerFile == null ? named : callerFile;
  }

  int ownLine(int line) {
    return isPresent ? ownLines.getOrDefault(line, firstOwn) : line;
  }

  /** A variable marks each call. The function's own definition, in the first file, has it too. */
  void useVariable(String name, int line) {
    String file = name.startsWith(MARK) ? fileOfLine.get(line) : null;
    if (file != null && !file.equals("Kotlin1")) {
      accounted.add(file);
      recorder.line = ownLine(line);
      recorder.use(classes.get(file), "inline", name.substring(MARK.length()), null);
    }
  }

  void useRest() {
    classes.forEach((file, type) -> {
      if (file.matches("Kotlin\\d+") && !isOwnFile(file) && !accounted.contains(file)) {
        recorder.line = fileOfLine.keySet().stream().filter(line -> fileOfLine.get(line).equals(file))
            .map(line -> ownLine(line)).findFirst().orElse(0);
        recorder.use(type, "inline", null, null);
      }
    });
    recorder.line = 0;
  }
}
