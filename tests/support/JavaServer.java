import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.Arrays;
import javax.tools.ToolProvider;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/**
 * Compiles and runs Java for many tests in one JVM. A request is a line of tab-separated words:
 * `javac ARGUMENT...`, or `junit CLASS TESTS CLASSES LIBRARIES ROOT`. An answer ends with the line `end`.
 */
public class JavaServer extends RunListener {
  public static void main(String[] arguments) throws Exception {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = requests.readLine()) != null; System.out.println("end")) {
      String[] words = line.split("\t", -1);
      if (words[0].equals("javac")) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, log, log, Arrays.copyOfRange(words, 1, words.length)) != 0) {
          System.out.println(log.toString().stripTrailing());
        }
      } else {
        junit(words[1], words[2], words[3], words[4], words[5]);
      }
    }
  }

  private static void junit(String name, String tests, String classes, String libraries, String root) throws Exception {
    URL[] urls = {Paths.get(tests).toUri().toURL()};
    System.setProperty("weft.classes", classes);
    System.setProperty("weft.libraries", libraries);
    System.setProperty("weft.root", root);
    try (URLClassLoader loader = new URLClassLoader(urls, JUnitCore.class.getClassLoader())) {
      JUnitCore core = new JUnitCore();
      core.addListener(new JavaServer());
      core.run(loader.loadClass(name));
    }
  }

  private static void tell(String verdict, Description test, Object message) {
    System.out.println(verdict + "\t" + test.getMethodName() + "\t" + String.valueOf(message).replaceAll("\\R", " "));
  }

  @Override
  public void testStarted(Description test) {
    tell("passed", test, "");
  }

  @Override
  public void testIgnored(Description test) {
    tell("skipped", test, test.getAnnotation(Ignore.class).value());
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    tell("skipped", failure.getDescription(), failure.getMessage());
  }

  @Override
  public void testFailure(Failure failure) {
    boolean isAssertion = failure.getException() instanceof AssertionError;
    tell("failed", failure.getDescription(), isAssertion ? failure.getMessage() : failure.getTrace());
  }
}
