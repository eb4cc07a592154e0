"""The example generators: their Java and C compile without warnings, and behave as the metamodel says."""

import subprocess

import pytest
from support import ROOT, SHARED

GENERATORS = ROOT / "examples/generators"
C_FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror"]

MAIN_JAVA = """
import org.example.extlibrary.*;

class Main {
  public static void main(String[] arguments) {
    Book book = new BookImpl();
    Writer first = new WriterImpl(), second = new WriterImpl();
    first.addToBooks(book);
    boolean linked = book.getAuthor() == first;
    book.setAuthor(second);
    second.setLastName("Austen");
    Library library = new LibraryImpl();
    library.addToStock(book);
    library.addToStock(book);
    System.out.printf("%b %d %d %d %s %d %b %s%n", linked, first.getBooks().size(), second.getBooks().size(),
        book.getPages(), book.getCategory(), library.getStock().size(), book instanceof Lendable, second.getName());
  }
}
"""
MAIN_C = """
#include "extlibrary.h"
#include <stdio.h>

int main(void) {
  extlibrary_pool *pool = extlibrary_pool_new();
  extlibrary_Book *book = extlibrary_Book_new(pool);
  extlibrary_Writer *first = extlibrary_Writer_new(pool), *second = extlibrary_Writer_new(pool);
  extlibrary_Writer_add_books(first, book);
  bool linked = extlibrary_Book_get_author(book) == first;
  extlibrary_Book_set_author(book, second);
  extlibrary_Person_set_lastName(second, "Austen");
  extlibrary_Library *library = extlibrary_Library_new(pool);
  extlibrary_Library_add_stock(library, book);
  extlibrary_Library_add_stock(library, book);
  printf("%s %zu %zu %d %s %zu %s %s\\n", linked ? "true" : "false", extlibrary_Writer_count_books(first),
         extlibrary_Writer_count_books(second), extlibrary_Book_get_pages(book),
         extlibrary_Book_get_category(book) == extlibrary_BookCategory_Mystery ? "Mystery" : "other",
         extlibrary_Library_count_stock(library), extlibrary_is_Lendable(book) ? "true" : "false",
         extlibrary_Writer_get_name(second));
  extlibrary_pool_free(pool);
}
"""
# As in UML: a feature inside an annotation, and an operation named like a getter.
AWKWARD_ECORE = """<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="package" nsURI="urn:awkward">
  <eClassifiers xsi:type="ecore:EClass" name="String">
    <eAnnotations source="duplicates"><contents xsi:type="ecore:EAttribute" name="owner"/></eAnnotations>
    <eOperations name="getOwner" eType="#//String"/>
    <eStructuralFeatures xsi:type="ecore:EReference" name="owner" eType="#//String"/>
    <eStructuralFeatures xsi:type="ecore:EAttribute" name="class" defaultValueLiteral="&quot;*/ \\"/>
  </eClassifiers>
</ecore:EPackage>"""
EXPECTED = "true 0 1 100 Mystery 1 true Austen\n"


def run(weft, *command):
    result = subprocess.run(command, cwd=weft.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def compile_java(weft):
    run(weft, "javac", "-J-XX:TieredStopAtLevel=1", "-Xlint", "-Werror", "-d", "classes", *weft.folder.rglob("*.java"))


def replace_body(weft, name, region, old, new):
    head, marker, tail = weft.read(name).partition(f"protected region {region} on begin\n")
    (weft.folder / name).write_text(head + marker + tail.replace(old, new, 1))


@pytest.mark.unsanitized
def test_java_of_the_library_compiles_and_runs(weft, shared):
    command = ("run", GENERATORS / "ecore2java.lua", shared / "corpus/ecore/emf/extlibrary.ecore", "-o", "src")
    weft(*command, "-D", "base=org.example")
    unwritten = "throw new java.lang.UnsupportedOperationException();"
    replace_body(weft, "src/org/example/extlibrary/WriterImpl.java", "getName", unwritten, "return getLastName();")
    weft(*command, "-D", "base=org.example")
    weft.write("Main.java", MAIN_JAVA)
    compile_java(weft)
    assert run(weft, "java", "-cp", "classes", "Main") == EXPECTED


def test_c_of_the_library_compiles_and_runs(weft, shared):
    command = ("run", GENERATORS / "ecore2c.lua", shared / "corpus/ecore/emf/extlibrary.ecore", "-o", "src")
    weft(*command)
    written = "return extlibrary_Person_get_lastName(self);"
    replace_body(weft, "src/extlibrary.c", "extlibrary_Writer_get_name", "abort();", written)
    weft(*command)
    weft.write("main.c", MAIN_C)
    run(weft, "cc", *C_FLAGS, "-fsanitize=address", "-Isrc", "main.c", "src/extlibrary.c", "-o", "main")
    assert run(weft, "./main") == EXPECTED


@pytest.mark.unsanitized
def test_the_code_of_other_metamodels_compiles(weft):
    metamodels = [ROOT / "metamodels/behaviour.ecore", *sorted(SHARED.glob("corpus/ecore/*/*.ecore"))[::4]]
    for number, metamodel in enumerate([*metamodels, weft.write("awkward.ecore", AWKWARD_ECORE.encode())]):
        weft("run", GENERATORS / "ecore2c.lua", metamodel, "-o", f"m{number}")
        weft("run", GENERATORS / "ecore2java.lua", metamodel, "-o", f"m{number}", "-D", f"base=m{number}")
    run(weft, "cc", *C_FLAGS, "-fsyntax-only", *weft.folder.rglob("*.c"))
    compile_java(weft)
