/* If an array is as small as such a set, each tuple of the set is in just one row. So the candidates are the tuples
 * that one row holds alone. Two conflict if propagation from one rules out a cell of the other. */
#include "algorithms/covering/clique.h"

#include "algorithms/covering/domains.h"
#include "algorithms/covering/tally.h"

#include <math.h>

#define MAX_CANDIDATES 16384
#define STEPS_PER_ROW 200
#define TENURE 7

typedef struct {
  const WeftWord *live;
  guint per_row, stride, count, row_start;
  guint *tuples;   /* by candidate: its strength, then its cells */
  guint64 *spread; /* by candidate: how many rows hold each of its cells, summed */
  guint *holders;  /* by cell: that number of rows */
  guint words;
  WeftWord *conflicts; /* by candidate */
} Candidates;

/* Keeps the row's tuples whose cells are the rarest, since those exclude the most. */
static void offer(const guint *cells, guint strength, gpointer data) {
  Candidates *candidates = data;
  guint64 spread = 0;
  for (guint i = 0; i < strength; i++)
    spread += candidates->holders[cells[i]];
  guint place = candidates->count;
  if (place == candidates->row_start + candidates->per_row) {
    place = candidates->row_start + (cells[0] * 31 + cells[strength - 1]) % candidates->per_row;
    if (spread >= candidates->spread[place])
      return;
  } else {
    candidates->count++;
  }
  guint *tuple = candidates->tuples + (size_t)place * candidates->stride;
  tuple[0] = strength;
  for (guint i = 0; i < strength; i++)
    tuple[1 + i] = cells[i];
  candidates->spread[place] = spread;
}

/* Whether the row is a seed that leaves no choice of its tuples. */
static gboolean is_fixed(const WeftProblem *problem, guint row) {
  for (guint index = 0; row < problem->seed_count && index < problem->groups->len; index++) {
    const WeftGroup *group = weft_group(problem, index);
    for (guint i = 0; i < group->member_count; i++)
      if (weft_seed(problem, row)[problem->parameter_of[group->members[i]]] == WEFT_NO_CELL)
        return FALSE;
  }
  return row < problem->seed_count;
}

/* Returns the number of fixed rows. They hold no candidate, and so come on top of the rows that the set needs. */
static guint gather(Candidates *candidates, const WeftProblem *problem, const WeftRows *rows) {
  g_autoptr(WeftTally) tally = weft_tally_new(problem, rows->count);
  guint fixed = 0;
  weft_tally_load(tally, rows);
  for (size_t i = 0; i < (size_t)rows->count * rows->width; i++)
    candidates->holders[rows->cells[i]]++;
  for (guint row = 0; row < rows->count; row++) {
    candidates->row_start = candidates->count;
    if (is_fixed(problem, row))
      fixed++;
    else
      weft_tally_visit_own(tally, row, offer, candidates);
  }
  return fixed;
}

static void unite(WeftWord *set, const WeftWord *other, guint words) {
  for (guint word = 0; word < words; word++)
    set[word] |= other[word];
}

static void find_conflicts(Candidates *candidates, const WeftProblem *problem) {
  size_t words = candidates->words;
  g_autofree WeftWord *having = g_new0(WeftWord, problem->cell_count * words);
  g_autofree WeftWord *excluding = g_new0(WeftWord, problem->cell_count * words);
  g_autoptr(WeftDomains) domains = weft_domains_new(problem);
  for (guint cell = 0; cell < problem->cell_count; cell++)
    if (!weft_has(candidates->live, cell))
      weft_domains_exclude(domains, cell);
  for (guint index = 0; index < candidates->count; index++) {
    const guint *tuple = candidates->tuples + (size_t)index * candidates->stride;
    for (guint i = 1; i <= tuple[0]; i++)
      having[tuple[i] * words + index / 64] |= weft_bit(index);
  }
  for (guint index = 0, mark = weft_domains_mark(domains); index < candidates->count; index++) {
    const guint *tuple = candidates->tuples + (size_t)index * candidates->stride;
    weft_domains_choose(domains, tuple + 1, tuple[0]);
    for (guint word = 0; word < problem->words; word++)
      for (WeftWord bits = candidates->live[word] & ~domains->possible[word]; bits;) {
        guint cell = weft_take(&bits, word);
        excluding[cell * words + index / 64] |= weft_bit(index);
        unite(candidates->conflicts + index * words, having + cell * words, words);
      }
    weft_domains_undo(domains, mark);
  }
  for (guint index = 0; index < candidates->count; index++) {
    const guint *tuple = candidates->tuples + (size_t)index * candidates->stride;
    for (guint i = 1; i <= tuple[0]; i++)
      unite(candidates->conflicts + index * words, excluding + tuple[i] * words, words);
  }
}

typedef struct {
  guint compatible; /* the members that do not conflict with it, itself included */
  guint degree;
  guint64 moved; /* the step at which it last came or went */
  gboolean is_member;
} Standing;

static void toggle(const Candidates *candidates, Standing *standings, guint index, guint64 step) {
  const WeftWord *conflicts = candidates->conflicts + (size_t)index * candidates->words;
  standings[index].is_member ^= TRUE;
  standings[index].moved = step;
  guint change = standings[index].is_member ? 1 : G_MAXUINT;
  for (guint word = 0; word < weft_words(candidates->count); word++)
    for (WeftWord bits = ~conflicts[word] & weft_below(word, candidates->count); bits;)
      standings[weft_take(&bits, word)].compatible += change;
}

static gboolean is_better(const Standing *one, const Standing *other) {
  if (one->compatible != other->compatible)
    return one->compatible < other->compatible;
  return one->compatible > 0 && one->moved != other->moved ? one->moved < other->moved : one->degree > other->degree;
}

/* Tabu search: the outsider with the fewest compatible members joins, and those leave. */
static guint largest_clique(const Candidates *candidates, guint ceiling, guint64 steps) {
  g_autofree Standing *standings = g_new0(Standing, candidates->count);
  for (size_t i = 0; i < (size_t)candidates->count * candidates->words; i++)
    standings[i / candidates->words].degree += __builtin_popcountll(candidates->conflicts[i]);
  guint size = 0, best = 0;
  for (guint64 step = TENURE + 1; step <= TENURE + steps && best < ceiling; step++) {
    guint joiner = G_MAXUINT;
    for (guint i = 0; i < candidates->count; i++)
      if (!standings[i].is_member && step - standings[i].moved > TENURE &&
          (joiner == G_MAXUINT || is_better(&standings[i], &standings[joiner])))
        joiner = i;
    if (joiner == G_MAXUINT)
      continue;
    for (guint i = 0; standings[joiner].compatible > 0; i++)
      if (standings[i].is_member && !weft_has(candidates->conflicts + (size_t)joiner * candidates->words, i)) {
        toggle(candidates, standings, i, step);
        size--;
      }
    toggle(candidates, standings, joiner, step);
    size++;
    best = MAX(best, size);
  }
  return best;
}

guint weft_clique_bound(const WeftProblem *problem, const WeftCovering *covering, guint64 work) {
  const WeftRows *rows = &covering->rows;
  /* Finding the conflicts may take a word for each 64 pairs of candidates and each cell. */
  guint most = (guint)MIN(sqrt(64 * (double)work / (problem->cell_count + 64)), MAX_CANDIDATES);
  if (most < rows->count)
    return 0;
  g_autofree guint *tuples = g_new(guint, (size_t)most * (problem->max_strength + 1));
  g_autofree guint64 *spread = g_new(guint64, most);
  g_autofree guint *holders = g_new0(guint, problem->cell_count);
  Candidates candidates = {.live = covering->live,
                           .per_row = most / rows->count,
                           .stride = problem->max_strength + 1,
                           .tuples = tuples,
                           .spread = spread,
                           .holders = holders};
  guint fixed = gather(&candidates, problem, rows);
  candidates.words = weft_words(candidates.count);
  g_autofree WeftWord *conflicts = g_new0(WeftWord, (size_t)candidates.count * candidates.words);
  candidates.conflicts = conflicts;
  find_conflicts(&candidates, problem);
  return fixed + largest_clique(&candidates, rows->count - fixed,
                                MIN(work / (4 * candidates.count + 1), (guint64)STEPS_PER_ROW * rows->count));
}
