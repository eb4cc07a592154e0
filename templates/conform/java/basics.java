// Lists, remembered results, and the verdict of a test that cannot judge.
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

private static final List<String> NONE = Collections.emptyList();

/** A class of its own, so that it is ready while the elements are made. */
private static final class Memory {
  static final Map<String, Object> RESULTS = new HashMap<>();
}

@SuppressWarnings("unchecked")
private static synchronized <T> T once(String key, Callable<T> compute) {
  try {
    if (!Memory.RESULTS.containsKey(key)) {
      Memory.RESULTS.put(key, compute.call());
    }
    return (T) Memory.RESULTS.get(key);
  } catch (RuntimeException e) {
    throw e;
  } catch (Exception e) {
    throw cannotJudge("cannot read " + key + ": " + e);
  }
}

/** To be thrown by a test that lacks what it needs. It fails, since a skip would leave the build green. */
private static AssertionError cannotJudge(String reason) {
  return new AssertionError("not checked: " + reason);
}

/** Ends a test that cannot judge the element. It is skipped if the view waives the element, and else fails. */
private static void unchecked(Element element, String reason) {
  if (element.isWaived) {
    skip("waived: " + reason);
  }
  throw cannotJudge(reason);
}

private static <T> List<T> select(Collection<T> items, Predicate<T> wanted) {
  return items.stream().filter(wanted).collect(Collectors.toList());
}

private static <T> List<String> names(Stream<T> items) {
  return items.map(String::valueOf).distinct().sorted().collect(Collectors.toList());
}

private static String before(String name, char last) {
  return name.substring(0, Math.max(0, name.lastIndexOf(last)));
}
