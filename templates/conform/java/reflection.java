// Classes as reflection shows them. They are loaded, so they must link, but none is initialised.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodType;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;

/** Loads what -Dweft.classes names, which need not be on the class path, and may lie in a war or a nested jar. */
private static final class UnitLoader extends ClassLoader {
  UnitLoader() {
    super(THIS.getClassLoader());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (unitNamed(name) == null) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = unitNamed(name).bytes();
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (System.getProperty("weft.classes") == null || name.startsWith("java.") || unitNamed(name) == null) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }
}

private static <T> T linked(String name, Callable<T> reflect) {
  try {
    return reflect.call();
  } catch (Exception | LinkageError e) {
    throw cannotJudge("cannot load " + name + " (" + e + ");"
        + " put its libraries on the class path, or in -Dweft.libraries");
  }
}

private static Class<?> load(String name) {
  return linked(name, () -> Class.forName(name, false, once("loader", UnitLoader::new)));
}

/** The classes that the element stands for. */
private static Stream<Class<?>> types(Element element) {
  if (element.isExternal && typeNames(element).isEmpty()) {
    throw cannotJudge("the classes of " + element + " are needed; put them on the class path, or in -Dweft.libraries");
  }
  return typeNames(element).stream().map(name -> load(name));
}

private static Stream<Class<?>> allTypes() {
  return code().stream().map(name -> load(name));
}

private static Stream<Class<?>> directSupertypes(Class<?> type) {
  Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
  return Stream.concat(Stream.<Class<?>>of(parent).filter(Objects::nonNull), Stream.of(type.getInterfaces()));
}

private static Stream<Class<?>> supertypes(Class<?> type) {
  return directSupertypes(type).flatMap(parent -> lineage(parent)).distinct();
}

private static Stream<Class<?>> lineage(Class<?> type) {
  return Stream.concat(Stream.<Class<?>>of(type), supertypes(type));
}

private static boolean inherits(Class<?> type, Element parent) {
  return supertypes(type).anyMatch(supertype -> parent.standsFor(supertype.getName()));
}

private static Stream<Method> declaredMethods(Class<?> type) {
  return Stream.of(linked(type.getName(), type::getDeclaredMethods)).filter(method -> !method.isSynthetic());
}

private static Stream<Method> methods(Element element, String name) {
  return types(element).flatMap(type -> lineage(type)).filter(type -> type != Object.class)
      .flatMap(type -> declaredMethods(type)).filter(method -> name == null || method.getName().equals(name))
      .filter(method -> !isInternal(method.getDeclaringClass().getName(), method.getModifiers()));
}

/** Reflection answers if the classes link. If not, their class files do, as they do for the native check. */
private static boolean hasMethod(Element element, String name) {
  try {
    return methods(element, name).findAny().isPresent();
  } catch (AssertionError unlinked) {
    if (typeNames(element).isEmpty()) {
      throw unlinked;
    }
    return !members(element, "methods", name).isEmpty();
  }
}

/** The classes that the class file of a class names. */
private static List<String> mentions(Class<?> type) {
  return names(classFile(type.getName()).targets.stream());
}

/** What the class file says of a class, a field or a method. Null for anything else. */
private static Declaration declarationOf(AnnotatedElement element) {
  if (element instanceof Class) {
    return classFile(((Class<?>) element).getName());
  } else if (element instanceof Field) {
    Field field = (Field) element;
    return classFile(field.getDeclaringClass().getName()).fields.stream()
        .filter(member -> member.name.equals(field.getName())).findFirst().orElse(null);
  } else if (element instanceof Method) {
    Method method = (Method) element;
    String descriptor = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
        .toMethodDescriptorString().replace('/', '.');
    return classFile(method.getDeclaringClass().getName()).methods.stream()
        .filter(member -> member.name.equals(method.getName()) && member.descriptor.equals(descriptor))
        .findFirst().orElse(null);
  }
  return null;
}
