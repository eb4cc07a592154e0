#include "bindings/class_declarations.h"

static void set_array(lua_State *L, const char *key) {
  lua_newtable(L);
  lua_setfield(L, -2, key);
}

/* Pops a value onto the end of an array in the table under it. */
static void append_to(lua_State *L, const char *key) {
  lua_getfield(L, -2, key);
  lua_insert(L, -2);
  append(L);
  lua_pop(L, 1);
}

static const WeftClassValue *value_at(const WeftClassFile *file, guint index) {
  return &g_array_index(file->values, WeftClassValue, index);
}

static void push_annotation(lua_State *L, const WeftClassFile *file, GString *scratch, guint index);

static void push_constant(lua_State *L, GString *scratch, const WeftClassValue *value) {
  if (value->tag == 's') {
    weft_class_string_decode(value->text, scratch);
    lua_pushlstring(L, scratch->str, scratch->len);
  } else if (value->tag == 'c' || value->tag == 'e') {
    lua_pushstring(L, weft_class_text_decode(value->text, scratch));
  } else if (value->tag == 'Z') {
    lua_pushboolean(L, value->integer != 0);
  } else if (value->tag == 'F' || value->tag == 'D') {
    lua_pushnumber(L, value->real);
  } else {
    lua_pushinteger(L, value->integer);
  }
}

/* Appends a value, or the items of an array, to the array on top. */
static void append_value(lua_State *L, const WeftClassFile *file, GString *scratch, guint index) {
  const WeftClassValue *value = value_at(file, index);
  if (value->tag == '[') {
    for (guint item = index + 1; item < value->end; item = value_at(file, item)->end)
      append_value(L, file, scratch, item);
    return;
  }
  if (value->tag == '@')
    push_annotation(L, file, scratch, index);
  else
    push_constant(L, scratch, value);
  append(L);
}

static void push_annotation(lua_State *L, const WeftClassFile *file, GString *scratch, guint index) {
  luaL_checkstack(L, 8, NULL);
  lua_createtable(L, 0, 2);
  set_text(L, scratch, "type", value_at(file, index)->text);
  lua_newtable(L);
  for (guint element = index + 1; element < value_at(file, index)->end; element = value_at(file, element)->end) {
    lua_newtable(L);
    append_value(L, file, scratch, element);
    lua_setfield(L, -2, weft_class_text_decode(value_at(file, element)->name, scratch));
  }
  lua_setfield(L, -2, "values");
}

void weft_push_class_header(lua_State *L, const WeftClassFile *file, GString *scratch) {
  lua_createtable(L, 0, 8);
  set_text(L, scratch, "name", file->name);
  set_text(L, scratch, "super", file->super);
  set_text(L, scratch, "signature", file->signature);
  weft_set_integer(L, "flags", file->flags);
  weft_set_integer(L, "version", file->version);
  set_array(L, "interfaces");
  for (guint index = 0; index < file->interfaces->len; index++) {
    lua_pushstring(L, weft_class_text_decode(g_array_index(file->interfaces, WeftClassText, index), scratch));
    append_to(L, "interfaces");
  }
  set_array(L, "annotations");
  for (guint index = 0; index < file->annotations->len; index++) {
    const WeftClassAnnotation *annotation = &g_array_index(file->annotations, WeftClassAnnotation, index);
    if (annotation->member == WEFT_NO_MEMBER) {
      lua_pushstring(L, weft_class_text_decode(annotation->type, scratch));
      append_to(L, "annotations");
    }
  }
}

static void push_member(lua_State *L, const WeftClassFile *file, GString *scratch, const WeftClassMember *member) {
  lua_createtable(L, 0, 8);
  set_text(L, scratch, "owner", file->name);
  set_text(L, scratch, "name", member->name);
  set_text(L, scratch, "descriptor", member->descriptor);
  set_text(L, scratch, "signature", member->signature);
  weft_set_integer(L, "flags", member->flags);
  set_line(L, member->line);
  set_array(L, "annotations");
  set_array(L, "annotation_values");
  if (member->is_method)
    set_array(L, "parameter_annotations");
}

/* Adds to the class or member on top the annotations from `*next` on that are its own: they lie in its order. */
static void add_annotations(lua_State *L, const WeftClassFile *file, GString *scratch, int member, guint *next) {
  for (; *next < file->annotations->len; (*next)++) {
    const WeftClassAnnotation *annotation = &g_array_index(file->annotations, WeftClassAnnotation, *next);
    if (annotation->member != member)
      return;
    push_annotation(L, file, scratch, annotation->value);
    if (annotation->parameter > 0)
      weft_set_integer(L, "parameter", annotation->parameter);
    append_to(L, annotation->parameter > 0 ? "parameter_annotations" : "annotation_values");
    if (annotation->parameter == 0 && member != WEFT_NO_MEMBER) {
      lua_pushstring(L, weft_class_text_decode(annotation->type, scratch));
      append_to(L, "annotations");
    }
  }
}

void weft_push_class_declarations(lua_State *L, const WeftClassFile *file, GString *scratch) {
  weft_push_class_header(L, file, scratch);
  set_text(L, scratch, "enclosing_method", file->enclosing_method);
  set_text(L, scratch, "module", file->module);
  set_array(L, "fields");
  set_array(L, "methods");
  guint next_annotation = 0;
  for (guint index = 0; index < file->members->len; index++) {
    const WeftClassMember *member = &g_array_index(file->members, WeftClassMember, index);
    push_member(L, file, scratch, member);
    add_annotations(L, file, scratch, (int)index, &next_annotation);
    append_to(L, member->is_method ? "methods" : "fields");
  }
  set_array(L, "annotation_values");
  add_annotations(L, file, scratch, WEFT_NO_MEMBER, &next_annotation);
  set_array(L, "provisions");
  for (guint index = 0; index < file->provisions->len; index++) {
    lua_createtable(L, 0, 2);
    set_text(L, scratch, "service", g_array_index(file->provisions, WeftClassProvision, index).service);
    set_text(L, scratch, "provider", g_array_index(file->provisions, WeftClassProvision, index).provider);
    append_to(L, "provisions");
  }
}
