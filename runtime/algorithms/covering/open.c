/* One bit for each tuple, numbered as in problem.h, so one word holds 64 tuples that differ in their first cell alone.
 * A walk fixes a tuple's cells from the last to the second, and meets that word with a set of cells. `remaining` always
 * counts the set bits by their last cell. */
#include "algorithms/covering/open.h"

struct WeftOpen {
  const WeftProblem *problem;
  WeftWord *bits;
  guint64 *remaining; /* by last cell */
  guint first_group;
  guint64 first_word; /* all before it are empty */
};

typedef struct {
  WeftOpen *open;
  const WeftGroup *group;
  const WeftWord *cells;
  gboolean closing;
  WeftTupleVisitor visit;
  gpointer data;
  guint64 count;
  guint tuple[WEFT_MAX_STRENGTH];
} Walk;

/* Whether the cell has enough parameters before it to stand at this position of a tuple. */
static inline gboolean fits(const WeftProblem *problem, guint position, guint cell) {
  return problem->parameter_of[cell] >= position;
}

/* Opens the tuples that go on from `position` with the cells chosen in `domains`, and returns their number. */
static guint64 fill(WeftOpen *open, WeftDomains *domains, const WeftGroup *group, guint position, guint limit,
                    guint64 at) {
  const WeftProblem *problem = open->problem;
  gboolean is_last = position + 1 == group->strength;
  guint64 count = 0;
  for (guint word = 0; word < weft_words(limit); word++) {
    WeftWord bits = group->cells[word] & domains->possible[word] & weft_below(word, limit);
    if (position == 0 && bits) {
      open->bits[at + word] = bits;
      count += __builtin_popcountll(bits);
    }
    while (bits && (position > 0 || is_last)) {
      guint cell = weft_take(&bits, word), mark = weft_domains_mark(domains);
      guint64 found = position == 0;
      if (position > 0 && fits(problem, position, cell) && weft_domains_choose(domains, &cell, 1)) {
        found = fill(open, domains, group, position - 1, weft_start(problem, cell),
                     at + weft_rank(problem, group, position, cell));
        weft_domains_undo(domains, mark);
        count += found;
      }
      open->remaining[cell] += is_last ? found : 0;
    }
  }
  return count;
}

WeftOpen *weft_open_new(WeftDomains *domains) {
  const WeftProblem *problem = domains->problem;
  WeftOpen *open = g_new0(WeftOpen, 1);
  open->problem = problem;
  open->bits = g_new0(WeftWord, problem->tuple_words);
  open->remaining = g_new0(guint64, problem->cell_count);
  for (guint index = 0; index < problem->groups->len; index++) {
    const WeftGroup *group = weft_group(problem, index);
    fill(open, domains, group, group->strength - 1, problem->cell_count, group->first_word);
  }
  return open;
}

void weft_open_free(WeftOpen *open) {
  g_free(open->bits);
  g_free(open->remaining);
  g_free(open);
}

const WeftGroup *weft_open_first(WeftOpen *open, guint *tuple) {
  const WeftProblem *problem = open->problem;
  while (open->first_word < problem->tuple_words && open->bits[open->first_word] == 0)
    open->first_word++;
  for (; open->first_group < problem->groups->len; open->first_group++) {
    const WeftGroup *group = weft_group(problem, open->first_group);
    guint64 word = open->first_word - group->first_word;
    if (word < group->words) {
      weft_group_tuple(problem, group, 64 * word + __builtin_ctzll(open->bits[open->first_word]), tuple);
      return group;
    }
  }
  return NULL;
}

guint64 weft_open_remaining(const WeftOpen *open, guint last) {
  return open->remaining[last];
}

/* `hits` are open tuples in the word `at`, whose first cells are in the word `word` of a set. */
static inline gboolean meet(Walk *walk, guint64 at, guint word, WeftWord hits) {
  walk->count += __builtin_popcountll(hits);
  if (walk->closing)
    walk->open->bits[at] &= ~hits;
  for (; walk->visit && hits; hits &= walk->cells[word]) {
    walk->tuple[0] = weft_take(&hits, word);
    if (!walk->visit(walk->group, walk->tuple, walk->data))
      return FALSE;
  }
  return TRUE;
}

/* Goes on below the cell at `position`. */
static gboolean descend(Walk *walk, guint position, guint64 at) {
  const WeftProblem *problem = walk->open->problem;
  const WeftGroup *group = walk->group;
  guint above = walk->tuple[position], limit = weft_start(problem, above);
  if (!fits(problem, position, above) || limit <= group->members[0])
    return TRUE;
  at += weft_rank(problem, group, position, above);
  for (guint word = 0; word < weft_words(limit); word++) {
    if (position == 1) {
      WeftWord hits = walk->open->bits[at + word] & walk->cells[word];
      if (hits && !meet(walk, at + word, word, hits))
        return FALSE;
      continue;
    }
    for (WeftWord bits = group->cells[word] & weft_below(word, limit); (bits &= walk->cells[word]);) {
      walk->tuple[position - 1] = weft_take(&bits, word);
      if (!descend(walk, position - 1, at))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean walk_groups(Walk *walk, guint last) {
  const WeftProblem *problem = walk->open->problem;
  for (guint index = 0; index < problem->groups->len && walk->open->remaining[last] > 0; index++) {
    const WeftGroup *group = walk->group = weft_group(problem, index);
    if (!weft_has(group->cells, last))
      continue;
    walk->tuple[group->strength - 1] = last;
    guint64 at = group->first_word + last / 64;
    if (!(group->strength > 1 ? descend(walk, group->strength - 1, group->first_word)
                              : meet(walk, at, last / 64, walk->open->bits[at] & weft_bit(last))))
      return FALSE;
  }
  return TRUE;
}

guint64 weft_open_count(WeftOpen *open, guint last, const WeftWord *cells) {
  Walk walk = {.open = open, .cells = cells};
  walk_groups(&walk, last);
  return walk.count;
}

gboolean weft_open_visit(WeftOpen *open, guint last, const WeftWord *cells, WeftTupleVisitor visit, gpointer data) {
  Walk walk = {.open = open, .cells = cells, .visit = visit, .data = data};
  return walk_groups(&walk, last);
}

guint64 weft_open_close_all(WeftOpen *open, guint last, const WeftWord *cells) {
  Walk walk = {.open = open, .cells = cells, .closing = TRUE};
  walk_groups(&walk, last);
  open->remaining[last] -= walk.count;
  return walk.count;
}

void weft_open_close(WeftOpen *open, const WeftGroup *group, const guint *tuple) {
  guint64 at = group->first_word + tuple[0] / 64;
  for (guint position = 1; position < group->strength; position++)
    at += weft_rank(open->problem, group, position, tuple[position]);
  open->bits[at] &= ~weft_bit(tuple[0]);
  open->remaining[tuple[group->strength - 1]]--;
}
