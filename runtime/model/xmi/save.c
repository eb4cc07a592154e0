/* Saving. Long runs of siblings are cut into pieces that are written on all cores, and joined in order. */
#include "base/parallel.h"
#include "model/store/ecore.h"
#include "model/xmi/saver.h"

enum { FLUSH_SIZE = 1 << 18, PIECE_OBJECTS = 2048, ROUND_PIECES = 24 };

/* The pieces of one round are written while those of the round before go to the stream. */
typedef struct {
  const Saver *saver;
  FILE *stream;
  guint bounds[ROUND_PIECES + 1]; /* piece n is the stack from bounds[n + 1] up to bounds[n] */
  GString *texts[2][ROUND_PIECES];
  guint round;
} Pieces;

static void flush(GString *text, FILE *stream) {
  fwrite(text->str, 1, text->len, stream);
  g_string_truncate(text, 0);
}

static void flush_round(Pieces *pieces, guint round) {
  for (guint i = 0; i < ROUND_PIECES; i++)
    flush(pieces->texts[round % 2][i], pieces->stream);
}

static gboolean run_task(gpointer data, guint task, guint worker, GError **error) {
  (void)worker;
  Pieces *pieces = data;
  if (task == 0) {
    flush_round(pieces, pieces->round + 1);
    return TRUE;
  }
  const Element *elements = (const Element *)pieces->saver->stack->data;
  guint low = pieces->bounds[task], high = pieces->bounds[task - 1];
  g_autoptr(GArray) stack = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Element)), elements + low, high - low);
  g_autoptr(GString) uris = g_string_new(NULL);
  GString out = *pieces->texts[pieces->round % 2][task - 1]; /* a copy, as neighbours would share a cache line */
  Saver saver = *pieces->saver;
  saver.stack = stack;
  saver.uris = uris;
  saver.out = &out;
  saver.cursor = weft_targets_cursor(saver.targets, elements[high - 1].value);
  while (stack->len && !saver.error)
    weft_saver_write_next(&saver);
  *pieces->texts[pieces->round % 2][task - 1] = out;
  if (saver.error)
    g_propagate_error(error, saver.error);
  return !saver.error;
}

/* Objects are mostly made in file order, so the distance to its next sibling tells an object's size. */
static guint cut_pieces(Pieces *pieces) {
  const Element *elements = (const Element *)pieces->saver->stack->data;
  guint count = 0, size = 0;
  pieces->bounds[0] = pieces->saver->stack->len;
  for (guint at = pieces->bounds[0]; at > 1 && count < ROUND_PIECES; at--) {
    const Element *element = &elements[at - 1], *next = &elements[at - 2];
    guint distance = next->value - element->value;
    if (element->step != OBJECT || next->step != OBJECT || !distance || distance > 16 * PIECE_OBJECTS)
      break;
    size += distance;
    if (size >= PIECE_OBJECTS) {
      pieces->bounds[++count] = at - 1;
      size = 0;
    }
  }
  return count;
}

static void write_pieces(Saver *saver, FILE *stream) {
  Pieces pieces;
  pieces.saver = saver;
  pieces.stream = stream;
  pieces.round = 0;
  if (cut_pieces(&pieces) < 2)
    return;
  flush(saver->out, stream);
  for (guint i = 0; i < 2 * ROUND_PIECES; i++)
    pieces.texts[i % 2][i / 2] = g_string_new(NULL);
  for (guint count; !saver->error && (count = cut_pieces(&pieces)); pieces.round++) {
    GError *error = NULL;
    weft_parallel_for(count + 1, run_task, &pieces, &error);
    saver->error = error;
    g_array_set_size(saver->stack, pieces.bounds[count]);
  }
  flush_round(&pieces, pieces.round + 1);
  for (guint i = 0; i < 2 * ROUND_PIECES; i++)
    g_string_free(pieces.texts[i % 2][i / 2], TRUE);
  saver->cursor =
      weft_targets_cursor(saver->targets, g_array_index(saver->stack, Element, saver->stack->len - 1).value);
}

static void write_queued(Saver *saver, FILE *stream) {
  gboolean may_share = saver->is_closed && !saver->xml_names;
  for (guint depth = 0; saver->stack->len && !saver->error;) {
    if (may_share && saver->depth > depth)
      write_pieces(saver, stream);
    depth = saver->depth;
    weft_saver_write_next(saver);
    if (saver->out->len >= FLUSH_SIZE)
      flush(saver->out, stream);
  }
}

gboolean weft_xmi_save(WeftStore *store, WeftModel model, FILE *stream, WeftXmiSaveOptions options, GError **error) {
  WeftXmiNotes *notes = weft_xmi_notes(store, model);
  uint32_t root_count;
  const WeftObject *roots = weft_model_roots(store, model, &root_count);
  const WeftClass *first = root_count ? weft_object_class(store, roots[0]) : NULL;
  gboolean wrapped = root_count != 1 || notes->wrapped;
  gboolean was_plain = notes->origin && !notes->xmi_uri;
  gboolean has_document = first && first->package && weft_package_class(store, first->package, "");
  Saver saver = {
      .store = store,
      .model = model,
      .notes = notes,
      .location = options.location,
      .xml_names = options.plain_xml || (notes->uses_xml_names && !was_plain),
      .is_xmi = wrapped || !options.plain_xml || !(was_plain || has_document),
      .inline_uris = first && first->package == weft_ecore(store)->package,
      .is_closed = TRUE,
      .has_foreign = g_hash_table_size(notes->foreign) > 0,
      .prefixes = weft_prefixes_new(store, notes),
      .targets = weft_targets_new(store, model),
      .relative = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
      .out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"),
      .uris = g_string_new(NULL),
      .stack = g_array_new(FALSE, FALSE, sizeof(Element)),
  };
  weft_saver_survey(&saver, roots, root_count);
  weft_targets_sweep(saver.targets);
  if (wrapped)
    weft_saver_open_wrapper(&saver);
  for (uint32_t i = root_count; i-- > 0;)
    weft_saver_queue_root(&saver, roots[i]);
  write_queued(&saver, stream);
  if (wrapped)
    weft_saver_close_wrapper(&saver);
  g_string_append(saver.out, notes->trailer->str);
  if (saver.error)
    g_propagate_error(error, saver.error);
  else
    fwrite(saver.out->str, 1, saver.out->len, stream);

  weft_prefixes_free(saver.prefixes);
  weft_targets_free(saver.targets);
  g_hash_table_unref(saver.relative);
  g_string_free(saver.out, TRUE);
  g_string_free(saver.uris, TRUE);
  g_array_unref(saver.stack);
  return !saver.error;
}
