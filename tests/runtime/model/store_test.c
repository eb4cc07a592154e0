/* The store, through its C interface. ../test_units.py runs this under each build. */
#include "model/store/internal.h"
#include "model/xmi/xmi.h"

#include <stdlib.h>
#include <string.h>

#define REFERENCE(name, more) "<eStructuralFeatures xsi:type='e:EReference' name='" name "' eType='#//Node' " more "/>"
#define ATTRIBUTE(name, more)                                                                                          \
  "<eStructuralFeatures xsi:type='e:EAttribute' name='" name "' eType='" WEFT_ECORE_URI "#//EString' " more "/>"

/* clang-format off */
static const char METAMODEL[] =
    "<e:EPackage xmlns:e='" WEFT_ECORE_URI "' xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance' name='t' nsURI='urn:t'>"
    "<eClassifiers xsi:type='e:EClass' name='Node'>"
    ATTRIBUTE("name", "")
    ATTRIBUTE("tags", "upperBound='-1'")
    REFERENCE("children", "upperBound='-1' containment='true' eOpposite='#//Node/parent'")
    REFERENCE("parent", "eOpposite='#//Node/children'")
    REFERENCE("likes", "upperBound='-1' eOpposite='#//Node/fans'")
    REFERENCE("fans", "upperBound='-1' eOpposite='#//Node/likes'")
    REFERENCE("next", "eOpposite='#//Node/previous'")
    REFERENCE("previous", "eOpposite='#//Node/next'")
    REFERENCE("sees", "upperBound='-1'")
    "</eClassifiers></e:EPackage>";
/* clang-format on */

typedef struct {
  WeftSession *session;
  WeftStore *store;
  WeftClass *node;
  WeftModel model;
} World;

/* The allocator fails once it has been called this often; never if negative. */
static int allocations_left;

static void *failing_realloc(void *block, size_t size) {
  if (allocations_left == 0)
    return NULL;
  allocations_left -= allocations_left > 0;
  return realloc(block, size);
}

static gboolean load(World *world, WeftModel model, const char *text, GError **error) {
  FILE *stream = fmemopen((char *)text, strlen(text), "r");
  weft_model_set_location(world->store, model, "test");
  gboolean loaded = weft_xmi_load(world->store, model, stream, "test", FALSE, NULL, NULL, error);
  fclose(stream);
  return loaded;
}

static void set_up(World *world, G_GNUC_UNUSED const void *data) {
  allocations_left = -1;
  world->session = weft_session_new((WeftFrontEnd){0});
  world->session->limits.allocate = failing_realloc;
  WeftStore *store = world->store = weft_store_new(world->session);
  WeftModel metamodel = weft_model_new(store);
  g_autoptr(GError) error = NULL;
  load(world, metamodel, METAMODEL, &error);
  g_assert_no_error(error);
  weft_packages_register(store, metamodel);
  world->node = weft_class_of(store, weft_package_class(store, weft_package_find(store, "urn:t"), "Node"), NULL);
  world->model = weft_model_new(store);
}

static void tear_down(World *world, G_GNUC_UNUSED const void *data) {
  weft_store_free(world->store);
  g_assert_cmpuint(world->session->limits.memory_used, ==, 0);
  weft_session_free(world->session);
}

/* Takes away all spare room, so that the next addition needs the allocator. */
static void fail_after(World *world, int allocations) {
  world->store->object_room = world->store->object_count;
  world->store->cell_room = world->store->cell_count;
  allocations_left = allocations;
}

static WeftFeature *feature(const World *world, const char *name) {
  return weft_class_feature(world->node, name);
}

static void add(World *world, WeftObject object, const char *name, WeftValue value) {
  g_assert_true(weft_value_add(world->store, object, feature(world, name), WEFT_AT_END, value, NULL));
}

static WeftObject node(World *world, const char *name) {
  WeftObject object = weft_object_new(world->store, world->model, world->node);
  add(world, object, "name", weft_text_add(world->store, name, strlen(name)));
  return object;
}

static void append_values(const World *world, GString *text, WeftObject object, const WeftFeature *of) {
  uint32_t count;
  const WeftValue *values = weft_values(world->store, object, of, &count);
  for (uint32_t i = 0; i < count; i++) {
    gboolean is_object = of->kind == WEFT_KIND_REFERENCE;
    WeftText shown = is_object ? weft_value(world->store, values[i], feature(world, "name")) : values[i];
    g_string_append(text, weft_text(world->store, shown));
  }
}

#define assert_holds(world, object, name, expected)                                                                    \
  do {                                                                                                                 \
    g_autoptr(GString) held = g_string_new(NULL);                                                                      \
    append_values(world, held, object, feature(world, name));                                                          \
    g_assert_cmpstr(held->str, ==, expected);                                                                          \
  } while (0)

static char *describe_model(const World *world) {
  GString *text = g_string_new(NULL);
  for (WeftObject object = WEFT_NONE; (object = weft_model_next(world->store, world->model, object));)
    for (guint f = 0; f < world->node->features->len; f++)
      append_values(world, g_string_append_c(text, f ? '|' : '\n'), object, world->node->features->pdata[f]);
  return g_string_free(text, FALSE);
}

static void assert_id(GError **error, const char *id) {
  g_assert_nonnull(*error);
  g_assert_cmpstr(weft_error_diagnostic(*error).id, ==, id);
  g_clear_error(error);
}

static void texts_stay_where_they_are(World *world, G_GNUC_UNUSED const void *data) {
  const char *first = weft_text(world->store, weft_text_add(world->store, "first", strlen("first")));
  for (size_t length = WEFT_CHUNK_SIZE - 2; length <= WEFT_CHUNK_SIZE + 1; length++) {
    g_autofree char *large = g_strnfill(length, 'x');
    g_assert_cmpstr(weft_text(world->store, weft_text_add(world->store, large, length)), ==, large);
  }
  g_assert_cmpstr(first, ==, "first");
  g_assert_null(weft_text(world->store, WEFT_NONE));
}

static void a_child_has_one_parent(World *world, G_GNUC_UNUSED const void *data) {
  WeftObject a = node(world, "a"), b = node(world, "b"), c = node(world, "c");
  add(world, a, "children", c);
  add(world, c, "parent", b);
  assert_holds(world, a, "children", "");
  assert_holds(world, b, "children", "c");
  weft_value_unset(world->store, b, feature(world, "children"));
  uint32_t roots;
  weft_model_roots(world->store, world->model, &roots);
  g_assert_cmpuint(roots, ==, 3);
}

static void opposites_follow(World *world, G_GNUC_UNUSED const void *data) {
  WeftObject a = node(world, "a"), b = node(world, "b"), c = node(world, "c");
  add(world, a, "next", c);
  add(world, b, "next", c);
  assert_holds(world, a, "next", "");
  assert_holds(world, c, "previous", "b");
  add(world, a, "likes", c);
  add(world, b, "likes", c);
  g_assert_true(weft_values_replace(world->store, a, feature(world, "likes"), (WeftValue[]){b, c}, 2, NULL));
  assert_holds(world, c, "fans", "ab");
  assert_holds(world, b, "fans", "a");
}

static void a_bad_link_is_refused(World *world, G_GNUC_UNUSED const void *data) {
  WeftObject a = node(world, "a"), b = node(world, "b");
  add(world, a, "children", b);
  GError *error = NULL;
  weft_value_add(world->store, b, feature(world, "children"), WEFT_AT_END, a, &error);
  assert_id(&error, "model/containment-cycle");
  weft_values_replace(world->store, a, feature(world, "children"), &world->node->object, 1, &error);
  assert_id(&error, "model/wrong-type");
  assert_holds(world, a, "children", "b");
}

static void deletion_takes_contents_and_references(World *world, G_GNUC_UNUSED const void *data) {
  WeftObject a = node(world, "a"), b = node(world, "b"), c = node(world, "c");
  add(world, b, "children", c);
  add(world, a, "next", c);
  add(world, a, "sees", b);
  add(world, a, "sees", a);
  weft_object_delete(world->store, b);
  g_assert_true(weft_object_is_deleted(world->store, c));
  assert_holds(world, a, "next", "");
  assert_holds(world, a, "sees", "a");
  g_assert_cmpuint(node(world, "d"), >, c);
}

static void a_copy_refers_to_copies(World *world, G_GNUC_UNUSED const void *data) {
  WeftObject a = node(world, "a"), b = node(world, "b"), outside = node(world, "o");
  add(world, a, "children", b);
  add(world, a, "next", b);
  add(world, a, "sees", outside);
  add(world, a, "likes", outside);
  WeftObject copy = weft_object_copy(world->store, a, world->model, NULL);
  WeftObject child = weft_value(world->store, copy, feature(world, "children"));
  g_assert_cmpuint(child, !=, b);
  g_assert_cmpuint(weft_value(world->store, copy, feature(world, "next")), ==, child);
  assert_holds(world, copy, "sees", "o");
  assert_holds(world, copy, "likes", "");
}

static void note_change(void *log, G_GNUC_UNUSED WeftObject object, const WeftFeature *changed,
                        G_GNUC_UNUSED WeftValue value, gboolean added) {
  g_string_append_printf(log, "%c%s", added ? '+' : '-', changed->name);
}

static void the_journal_hears_both_ends(World *world, G_GNUC_UNUSED const void *data) {
  WeftObject a = node(world, "a"), b = node(world, "b");
  g_autoptr(GString) log = g_string_new(NULL);
  weft_store_add_journal(world->store, note_change, log);
  add(world, a, "likes", b);
  weft_value_remove(world->store, a, feature(world, "likes"), 0);
  g_assert_cmpstr(log->str, ==, "+fans+likes-likes-fans");
}

static void each_failed_allocation_is_an_error(World *world, G_GNUC_UNUSED const void *data) {
  WeftRoom room = {.objects = 1, .cells = 1, .text = WEFT_CHUNK_SIZE};
  GError *error = NULL;
  int allowed = 0;
  for (; fail_after(world, allowed), !weft_store_reserve(world->store, room, &error); allowed++)
    assert_id(&error, "limit/memory");
  g_assert_cmpint(allowed, ==, 4);
  weft_store_reserve(world->store, (WeftRoom){.text = WEFT_STORE_LIMIT}, &error);
  assert_id(&error, "limit/memory");
}

static void a_load_without_memory_is_an_error(World *world, G_GNUC_UNUSED const void *data) {
  g_autoptr(GString) text = g_string_new("<t:Node xmlns:t='urn:t'>");
  for (int i = 0; i < 100000; i++)
    g_string_append(text, i % 100 ? "<children name='n'/>" : i ? "</children><children>" : "<children>");
  g_string_append(text, "</children></t:Node>");
  GError *error = NULL;
  allocations_left = 0;
  g_assert_false(load(world, world->model, text->str, &error));
  g_assert_cmpuint(weft_error_diagnostic(error).position.line, ==, 1);
  assert_id(&error, "limit/memory");
  allocations_left = -1;
  WeftModel again = weft_model_new(world->store);
  g_assert_true(load(world, again, text->str, NULL));
  g_assert_cmpuint(weft_model_count(world->store, again), ==, 100001);
}

static void assert_links_agree(const World *world, WeftObject object) {
  for (guint f = 0; f < world->node->features->len; f++) {
    const WeftFeature *link = world->node->features->pdata[f];
    uint32_t count;
    const WeftValue *targets = weft_values(world->store, object, link, &count);
    for (uint32_t i = 0; link->kind == WEFT_KIND_REFERENCE && i < count; i++) {
      g_assert_true(weft_object_is_live(world->store, targets[i]));
      g_assert_true(!link->opposite || weft_values_contain(world->store, targets[i], link->opposite, object));
    }
  }
}

static gboolean change_at_random(World *world, GRand *chance, const GArray *nodes, GError **error) {
  WeftValue values[6];
  for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
    values[i] = g_array_index(nodes, WeftObject, g_rand_int_range(chance, 0, (gint32)nodes->len));
  WeftObject object = values[G_N_ELEMENTS(values) - 1];
  WeftFeature *link = world->node->features->pdata[g_rand_int_range(chance, 2, (gint32)world->node->features->len)];
  int action = g_rand_int_range(chance, 0, 20);
  if (action == 0 && nodes->len < 60)
    return weft_object_copy(world->store, object, world->model, error) != WEFT_NONE;
  if (action > 6)
    return weft_value_add(world->store, object, link, g_rand_int_range(chance, 0, 4), values[0], error);
  if (action > 1)
    return weft_values_replace(world->store, object, link, values, link->many ? action - 2 : 1, error);
  weft_object_delete(world->store, object);
  return TRUE;
}

static size_t bytes_held(const WeftStore *store) {
  return store->object_count * (sizeof(WeftRecord) + sizeof(WeftTag)) + store->cell_count * sizeof(uint32_t) +
         store->next_text;
}

/* A change that outgrew what it reserved would abort under a failing allocator, or else show in the charge. */
static void random_changes_are_whole_or_not_at_all(World *world, G_GNUC_UNUSED const void *data) {
  g_autoptr(GRand) chance = g_rand_new_with_seed(1);
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(WeftObject));
  int refused_for_memory = 0;
  for (int step = 0; step < 4000; step++) {
    allocations_left = -1;
    while (weft_model_count(world->store, world->model) < 12)
      node(world, (char[]){(char)g_rand_int_range(chance, 'a', 'z'), '\0'});
    weft_model_instances(world->store, world->model, world->node, TRUE, g_array_set_size(nodes, 0));
    for (guint i = 0; i < nodes->len; i++)
      assert_links_agree(world, g_array_index(nodes, WeftObject, i));
    g_autofree char *before = describe_model(world);
    weft_store_reserve(world->store, (WeftRoom){0}, NULL);
    fail_after(world, g_rand_int_range(chance, 0, 4));
    g_autoptr(GError) error = NULL;
    gboolean changed = change_at_random(world, chance, nodes, &error);
    g_assert_cmpuint(bytes_held(world->store), <=, world->session->limits.memory_used);
    if (changed)
      continue;
    g_autofree char *after = describe_model(world);
    g_assert_cmpstr(after, ==, before);
    refused_for_memory += g_str_equal(weft_error_diagnostic(error).id, "limit/memory");
  }
  g_assert_cmpint(refused_for_memory, >, 100);
}

#define ADD(test) g_test_add("/store/" #test, World, NULL, set_up, test, tear_down)

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  ADD(texts_stay_where_they_are);
  ADD(a_child_has_one_parent);
  ADD(opposites_follow);
  ADD(a_bad_link_is_refused);
  ADD(deletion_takes_contents_and_references);
  ADD(a_copy_refers_to_copies);
  ADD(the_journal_hears_both_ends);
  ADD(each_failed_allocation_is_an_error);
  ADD(a_load_without_memory_is_an_error);
  ADD(random_changes_are_whole_or_not_at_all);
  return g_test_run();
}
