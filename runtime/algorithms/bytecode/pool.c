/* The constant pool (JVMS 4.4), and the uses that its entries stand for. */
#include "algorithms/bytecode/parser.h"

#include <string.h>

static const guint8 BODY_SIZES[] = {
    [POOL_INTEGER] = 4,       [POOL_FLOAT] = 4,          [POOL_LONG] = 8,
    [POOL_DOUBLE] = 8,        [POOL_CLASS] = 2,          [POOL_STRING] = 2,
    [POOL_FIELD] = 4,         [POOL_METHOD] = 4,         [POOL_INTERFACE_METHOD] = 4,
    [POOL_NAME_AND_TYPE] = 4, [POOL_METHOD_HANDLE] = 3,  [POOL_METHOD_TYPE] = 2,
    [POOL_DYNAMIC] = 4,       [POOL_INVOKE_DYNAMIC] = 4, [POOL_MODULE] = 2,
    [POOL_PACKAGE] = 2,
};

void weft_pool_read(Parser *parser, Cursor *cursor) {
  parser->pool_count = parser_u2(parser, cursor);
  parser->pool = g_new0(PoolEntry, parser->pool_count + 1);
  for (guint index = 1; index < parser->pool_count && parser_ok(parser); index++) {
    guint tag = parser_u1(parser, cursor);
    parser->pool[index] = (PoolEntry){.body = cursor->at, .tag = tag};
    if (tag == POOL_UTF8)
      parser_take(parser, cursor, parser_u2(parser, cursor));
    else if (tag < G_N_ELEMENTS(BODY_SIZES) && BODY_SIZES[tag])
      parser_take(parser, cursor, BODY_SIZES[tag]);
    else
      parser_fail(parser, "its constant pool has an entry of no known kind");
    if (tag == POOL_LONG || tag == POOL_DOUBLE)
      index++;
  }
}

/* The entry, if its tag is between `first` and `last`. */
static PoolEntry *entry_at(Parser *parser, guint index, PoolTag first, PoolTag last) {
  if (index >= parser->pool_count || parser->pool[index].tag < first || parser->pool[index].tag > last)
    parser_fail(parser, "it refers to a constant that is missing or of the wrong kind");
  return parser_ok(parser) ? &parser->pool[index] : NULL;
}

static const PoolEntry *entry_if(const Parser *parser, guint index, PoolTag tag) {
  return index < parser->pool_count && parser->pool[index].tag == tag ? &parser->pool[index] : NULL;
}

static guint operand(const PoolEntry *entry, guint offset) {
  return entry ? (guint)entry->body[offset] << 8 | entry->body[offset + 1] : 0;
}

WeftClassText weft_pool_text(Parser *parser, guint index) {
  const PoolEntry *entry = entry_at(parser, index, POOL_UTF8, POOL_UTF8);
  return (WeftClassText){entry ? (const char *)entry->body + 2 : NULL, operand(entry, 0)};
}

WeftClassText weft_pool_name(Parser *parser, guint index, PoolTag tag) {
  WeftClassText name = weft_pool_text(parser, operand(entry_at(parser, index, tag, tag), 0));
  if (name.length == 0)
    parser_fail(parser, "it has an empty name");
  return name;
}

guint64 weft_pool_bits(Parser *parser, guint index) {
  if (index >= parser->pool_count || parser->pool[index].tag < POOL_INTEGER || parser->pool[index].tag > POOL_DOUBLE)
    return 0;
  guint64 bits = 0;
  for (guint at = 0; at < BODY_SIZES[parser->pool[index].tag] && parser_ok(parser); at++)
    bits = bits << 8 | parser->pool[index].body[at];
  return bits;
}

WeftClassText weft_pool_text_if_any(Parser *parser, guint index) {
  return entry_if(parser, index, POOL_UTF8) ? weft_pool_text(parser, index) : (WeftClassText){0};
}

/* Notes a use of an entry whose index has been checked, and tells whether to record it. */
static gboolean account(Parser *parser, guint index) {
  if (!parser_ok(parser))
    return FALSE;
  gboolean is_repeat = parser->pool[index].accounted;
  parser->pool[index].accounted = TRUE;
  return !is_repeat || parser_reads_all(parser);
}

WeftClassText weft_pool_own_name(Parser *parser, guint index) {
  WeftClassText name = weft_pool_name(parser, index, POOL_CLASS);
  account(parser, index);
  return name;
}

WeftClassText weft_pool_use_signature(Parser *parser, guint index, WeftUseKind kind) {
  WeftClassText signature = weft_pool_text(parser, index);
  if (account(parser, index))
    weft_types_use_signature(parser, signature, kind);
  return signature;
}

static WeftClassText use_class(Parser *parser, guint index, WeftClassUse use) {
  use.target = weft_pool_name(parser, index, POOL_CLASS);
  if (!account(parser, index))
    return use.target;
  if (use.target.text[0] == '[')
    weft_types_use_descriptor(parser, use.target, use.kind, use.kind);
  else
    weft_parser_use(parser, use);
  return use.target;
}

WeftClassText weft_pool_use_class(Parser *parser, guint index, WeftUseKind kind) {
  return index ? use_class(parser, index, (WeftClassUse){.kind = kind}) : (WeftClassText){0};
}

static const PoolEntry *use_name_and_type(Parser *parser, guint index, WeftUseKind result_kind) {
  const PoolEntry *entry = entry_at(parser, index, POOL_NAME_AND_TYPE, POOL_NAME_AND_TYPE);
  if (account(parser, index))
    weft_types_use_descriptor(parser, weft_pool_text(parser, operand(entry, 2)), WEFT_USE_DESCRIPTOR, result_kind);
  return entry;
}

void weft_pool_use_member(Parser *parser, guint index, WeftUseKind kind) {
  const PoolEntry *reference = entry_at(parser, index, POOL_FIELD, POOL_INTERFACE_METHOD);
  if (!account(parser, index))
    return;
  const PoolEntry *member = use_name_and_type(parser, operand(reference, 2), WEFT_USE_DESCRIPTOR);
  WeftClassUse use = {.kind = kind,
                      .target_member = weft_pool_text(parser, operand(member, 0)),
                      .target_descriptor = weft_pool_text(parser, operand(member, 2))};
  use_class(parser, operand(reference, 0), use);
}

static WeftClassText string_if_any(Parser *parser, guint index) {
  return weft_pool_text_if_any(parser, operand(entry_if(parser, index, POOL_STRING), 0));
}

/* Without a `name`, any member of the class will do. */
static gboolean is_handle_of(Parser *parser, guint index, const char *class, const char *name) {
  const PoolEntry *handle = entry_if(parser, index, POOL_METHOD_HANDLE);
  const PoolEntry *method = handle ? entry_at(parser, operand(handle, 1), POOL_FIELD, POOL_INTERFACE_METHOD) : NULL;
  return method && (!name || text_is(weft_pool_name(parser, operand(method, 2), POOL_NAME_AND_TYPE), name)) &&
         text_is(weft_pool_name(parser, operand(method, 0), POOL_CLASS), class);
}

/* Whether a constant is computed by `class.of` from `count` arguments, which `cursor` then stands at. */
static gboolean is_made_by(Parser *parser, const PoolEntry *entry, const char *class, guint count, Cursor *cursor) {
  if (!entry || operand(entry, 0) >= parser->bootstrap_count)
    return FALSE;
  *cursor = parser->bootstraps[operand(entry, 0)];
  parser_u2(parser, cursor);
  return parser_u2(parser, cursor) == 1 + count && is_handle_of(parser, parser_u2(parser, cursor), class, "of");
}

/* A label counts as it does in an older switch, which reads the constant's field. */
static void use_enum_label(Parser *parser, WeftClassText class, WeftClassText label) {
  if (class.length == 0 || !label.text)
    return;
  g_autoptr(GString) type = g_string_append_c(g_string_append_len(g_string_new("L"), class.text, class.length), ';');
  const char *text =
      g_string_chunk_insert_len(parser->file->joined, g_strdelimit(type->str, ".", '/'), (gssize)type->len);
  weft_parser_use(parser, (WeftClassUse){.kind = WEFT_USE_STATIC_READ,
                                         .target = {text + 1, class.length},
                                         .target_member = label,
                                         .target_descriptor = {text, type->len}});
}

/* In a pattern switch, an enum's label is `EnumDesc.of(ClassDesc.of("a.Mode"), "DARK")`: the class is only a string. */
static void use_described_label(Parser *parser, const PoolEntry *entry) {
  Cursor label, class;
  if (!is_made_by(parser, entry, "java/lang/Enum$EnumDesc", 2, &label))
    return;
  const PoolEntry *description = entry_if(parser, parser_u2(parser, &label), POOL_DYNAMIC);
  if (is_made_by(parser, description, "java/lang/constant/ClassDesc", 1, &class))
    use_enum_label(parser, string_if_any(parser, parser_u2(parser, &class)),
                   string_if_any(parser, parser_u2(parser, &label)));
}

/* The enum that a pattern switch is over, if the call is one: its labels are then bare strings. */
static WeftClassText switched_enum(Parser *parser, guint bootstrap, const PoolEntry *call) {
  if (!is_handle_of(parser, bootstrap, "java/lang/runtime/SwitchBootstraps", "enumSwitch"))
    return (WeftClassText){0};
  WeftClassText descriptor = weft_pool_text(parser, operand(call, 2));
  const char *stop = text_starts(descriptor, "(L") ? memchr(descriptor.text, ';', descriptor.length) : NULL;
  return stop ? (WeftClassText){descriptor.text + 2, stop - descriptor.text - 2} : (WeftClassText){0};
}

/* A lambda, a string concatenation or a computed constant: what it refers to is in its bootstrap's arguments. */
static void use_dynamic(Parser *parser, const PoolEntry *entry) {
  guint bootstrap = operand(entry, 0);
  if (bootstrap >= parser->bootstrap_count)
    parser_fail(parser, "it refers to a bootstrap method that is missing");
  if (!weft_parser_enter(parser))
    return;
  Cursor cursor = parser->bootstraps[bootstrap];
  guint method = parser_u2(parser, &cursor);
  /* The call takes what a lambda captures, and gives the interface that it implements. */
  gboolean is_lambda = is_handle_of(parser, method, "java/lang/invoke/LambdaMetafactory", NULL);
  const PoolEntry *call =
      use_name_and_type(parser, operand(entry, 2), is_lambda ? WEFT_USE_LAMBDA : WEFT_USE_DESCRIPTOR);
  weft_pool_use_constant(parser, method, WEFT_USE_CLASS_LITERAL);
  WeftClassText switched = switched_enum(parser, method, call);
  PARSER_EACH(parser, &cursor, arguments) {
    guint argument = parser_u2(parser, &cursor);
    weft_pool_use_constant(parser, argument, WEFT_USE_CLASS_LITERAL);
    if (switched.text)
      use_enum_label(parser, switched, string_if_any(parser, argument));
  }
  if (entry->tag == POOL_DYNAMIC)
    use_described_label(parser, entry);
  parser->depth--;
}

void weft_pool_use_constant(Parser *parser, guint index, WeftUseKind class_kind) {
  const PoolEntry *entry = entry_at(parser, index, POOL_INTEGER, POOL_INVOKE_DYNAMIC);
  if (!weft_parser_spend(parser, 16) || !entry)
    return;
  if (entry->tag == POOL_CLASS)
    weft_pool_use_class(parser, index, class_kind);
  else if (entry->tag == POOL_METHOD_HANDLE)
    weft_pool_use_member(parser, operand(entry, 1), WEFT_USE_METHOD_REFERENCE);
  else if (entry->tag == POOL_METHOD_TYPE && account(parser, index))
    weft_types_use_descriptor(parser, weft_pool_text(parser, operand(entry, 0)), WEFT_USE_DESCRIPTOR,
                              WEFT_USE_DESCRIPTOR);
  else if (entry->tag == POOL_DYNAMIC || entry->tag == POOL_INVOKE_DYNAMIC)
    use_dynamic(parser, entry);
  else if (entry->tag == POOL_NAME_AND_TYPE)
    use_name_and_type(parser, index, WEFT_USE_DESCRIPTOR);
}

/* An inlined constant leaves only its owner's class entry, which nothing refers to. */
void weft_pool_use_rest(Parser *parser) {
  for (guint index = 1; index < parser->pool_count && parser_ok(parser); index++) {
    const PoolEntry *entry = &parser->pool[index];
    gboolean names_types =
        entry->tag == POOL_CLASS || entry->tag == POOL_NAME_AND_TYPE || entry->tag == POOL_METHOD_TYPE;
    if (names_types && !entry->accounted)
      weft_pool_use_constant(parser, index, WEFT_USE_CONSTANT);
  }
}
