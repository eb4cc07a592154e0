#include "algorithms/covering/exact.h"

static int literal_of(guint cell) {
  return (int)cell + 1;
}

static void add_literal(GArray *literals, int literal) {
  g_array_append_val(literals, literal);
}

static void add_clause(WeftSat *sat, GArray *literals) {
  weft_sat_add(sat, (const int *)literals->data, literals->len);
  g_array_set_size(literals, 0);
}

/* A ladder: each rung holds if one of the cells so far does. */
static void add_exactly_one(WeftSat *sat, guint first, guint end, GArray *literals) {
  int rung = literal_of(first);
  for (guint cell = first + 1; cell < end; cell++) {
    weft_sat_add(sat, (int[]){-rung, -literal_of(cell)}, 2);
    if (cell + 1 < end) {
      int next = weft_sat_variable(sat);
      weft_sat_add(sat, (int[]){-rung, next}, 2);
      weft_sat_add(sat, (int[]){-literal_of(cell), next}, 2);
      rung = next;
    }
  }
  for (guint cell = first; cell < end; cell++)
    add_literal(literals, literal_of(cell));
  add_clause(sat, literals);
}

static void add_term(const WeftProblem *problem, const WeftTerm *term, GArray *literals) {
  guint first = problem->first[term->parameter], end = problem->first[term->parameter + 1];
  guint start = literals->len, lacking = 0;
  for (guint cell = first; cell < end; cell++)
    if (weft_term_has(problem, term, cell))
      add_literal(literals, literal_of(cell));
    else
      lacking = cell;
  if (literals->len - start == end - first - 1) {
    g_array_set_size(literals, start);
    add_literal(literals, -literal_of(lacking));
  }
}

WeftSat *weft_exact_new(const WeftProblem *problem) {
  WeftSat *sat = weft_sat_new();
  g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(int));
  for (guint cell = 0; cell < problem->cell_count; cell++)
    weft_sat_variable(sat);
  for (guint p = 0; p < problem->parameter_count; p++)
    add_exactly_one(sat, problem->first[p], problem->first[p + 1], literals);
  for (guint clause = 0; clause < problem->clauses->len; clause++) {
    guint count = 0;
    const WeftTerm *terms = weft_terms(problem, clause, &count);
    for (guint i = 0; i < count; i++)
      add_term(problem, &terms[i], literals);
    add_clause(sat, literals);
  }
  return sat;
}

gboolean weft_exact_solve(WeftSat *sat, const WeftProblem *problem, const guint *cells, guint count, guint *row) {
  g_autofree int *assumptions = g_new(int, count);
  for (guint i = 0; i < count; i++)
    assumptions[i] = literal_of(cells[i]);
  if (!weft_sat_solve(sat, assumptions, count))
    return FALSE;
  for (guint cell = 0; cell < problem->cell_count; cell++)
    if (weft_sat_holds(sat, literal_of(cell)))
      row[problem->parameter_of[cell]] = cell;
  return TRUE;
}

guint weft_exact_culprits(const WeftSat *sat, const guint *cells, guint count, guint *culprits) {
  guint found = 0;
  for (guint i = 0; i < count; i++)
    if (weft_sat_failed(sat, literal_of(cells[i])))
      culprits[found++] = cells[i];
  return found;
}
