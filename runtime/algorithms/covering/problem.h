/* What a covering array is asked to do.
 *
 * A cell is one value of one parameter, and a row is an array of one cell for each parameter. Parameters stand in order
 * of falling size and cells are numbered straight through them, so a set of cells is a bit set. A clause is a set of
 * cells of which every row must hold one. A group is a set of cells and a strength t: each tuple of t of its cells
 * that some valid row could hold must be in a row. A parameter in no group only helps to state the clauses.
 * A clause is kept as terms, one for each parameter that it names. Putting a cell into a row can break only the clauses
 * that name its parameter but not the cell: these are the cell's threats. A seed is a row that the user gave. */
#pragma once

#include "algorithms/covering/bits.h"

#define WEFT_NO_CELL G_MAXUINT
#define WEFT_MAX_STRENGTH 64

/* The cells of one parameter that satisfy a clause. Word w of that set is `term_bits[base + w]`. */
typedef struct {
  guint parameter;
  gint base;
} WeftTerm;

typedef struct {
  guint first, count;
} WeftClause;

/* Tuples are numbered without a table: with its cells in rising order, a tuple's number is that of its first cell
 * plus 64 times the rank of each later one at its position. So tuples that differ in their first cell alone are
 * neighbouring bits, aligned with every set of cells. */
typedef struct {
  guint strength;
  WeftWord *cells;
  guint *members, member_count;
  guint64 *ranks;            /* by position and cell */
  guint64 first_word, words; /* its place among the tuples of all groups */
} WeftGroup;

typedef struct {
  guint parameter_count, cell_count, words;
  guint *first;        /* by parameter, and one past the last: its first cell */
  guint *parameter_of; /* by cell */
  guint *given_of;     /* by cell: its number in the order in which the parameters were given */
  guint *cell_of;      /* the reverse */
  guint *weights;      /* by cell: how much it is liked where coverage does not care */
  GArray *clauses, *terms, *term_bits;
  GArray **threats; /* by cell: the clauses that name its parameter but not it */
  GArray *groups;
  guint64 tuple_words;
  guint max_strength;
  GArray *seeds; /* rows that must come first, with WEFT_NO_CELL where they leave the choice */
  guint seed_count;
} WeftProblem;

/* No size is zero. */
WeftProblem *weft_problem_new(const guint *sizes, guint count);
void weft_problem_free(WeftProblem *problem);

/* A row must hold one of `cells`, or lack one of `absent`. */
void weft_problem_add_clause(WeftProblem *problem, const guint *cells, guint count, const guint *absent,
                             guint absent_count);
void weft_problem_add_group(WeftProblem *problem, const guint *cells, guint count, guint strength);
void weft_problem_add_seed(WeftProblem *problem, const guint *cells, guint count);

/* The cells, in rising order, of the group's tuple with this number. */
void weft_group_tuple(const WeftProblem *problem, const WeftGroup *group, guint64 number, guint *tuple);

/* Stable. `sizes` is by parameter. */
void weft_sort_by_falling_size(guint *parameters, guint count, const guint *sizes);

/* A cell of the parameter, drawn by weight. */
guint weft_problem_draw(const WeftProblem *problem, guint parameter, GRand *random);

static inline const WeftGroup *weft_group(const WeftProblem *problem, guint index) {
  return &g_array_index(problem->groups, WeftGroup, index);
}

static inline guint64 weft_rank(const WeftProblem *problem, const WeftGroup *group, guint position, guint cell) {
  return group->ranks[(size_t)position * problem->cell_count + cell];
}

static inline const guint *weft_seed(const WeftProblem *problem, guint index) {
  return &g_array_index(problem->seeds, guint, (size_t)index * problem->parameter_count);
}

static inline const WeftTerm *weft_terms(const WeftProblem *problem, guint clause, guint *count) {
  WeftClause place = g_array_index(problem->clauses, WeftClause, clause);
  *count = place.count;
  return &g_array_index(problem->terms, WeftTerm, place.first);
}

static inline WeftWord weft_term_word(const WeftProblem *problem, const WeftTerm *term, guint word) {
  return g_array_index(problem->term_bits, WeftWord, term->base + (gint)word);
}

static inline gboolean weft_term_has(const WeftProblem *problem, const WeftTerm *term, guint cell) {
  return (weft_term_word(problem, term, cell / 64) >> (cell % 64)) & 1;
}

/* The parameter's cells in one word of a set. */
static inline WeftWord weft_span(const WeftProblem *problem, guint parameter, guint word) {
  return weft_below(word, problem->first[parameter + 1]) & ~weft_below(word, problem->first[parameter]);
}

/* The first cell of a cell's parameter: the cells below it are those of earlier parameters. */
static inline guint weft_start(const WeftProblem *problem, guint cell) {
  return problem->first[problem->parameter_of[cell]];
}
