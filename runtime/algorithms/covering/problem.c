#include "algorithms/covering/problem.h"

static gint by_falling_size(gconstpointer left, gconstpointer right, gpointer data) {
  const guint *sizes = data;
  return (gint)sizes[*(const guint *)right] - (gint)sizes[*(const guint *)left];
}

void weft_sort_by_falling_size(guint *parameters, guint count, const guint *sizes) {
  g_qsort_with_data(parameters, (gint)count, sizeof(guint), by_falling_size, (gpointer)sizes);
}

static void clear_group(gpointer data) {
  WeftGroup *group = data;
  g_free(group->cells);
  g_free(group->members);
  g_free(group->ranks);
}

WeftProblem *weft_problem_new(const guint *sizes, guint count) {
  WeftProblem *problem = g_new0(WeftProblem, 1);
  g_autofree guint *order = g_new(guint, count), *given_first = g_new(guint, count);
  for (guint p = 0; p < count; p++) {
    order[p] = p;
    given_first[p] = problem->cell_count;
    problem->cell_count += sizes[p];
  }
  weft_sort_by_falling_size(order, count, sizes);
  problem->parameter_count = count;
  problem->words = weft_words(problem->cell_count);
  problem->first = g_new0(guint, count + 1);
  problem->parameter_of = g_new(guint, problem->cell_count);
  problem->given_of = g_new(guint, problem->cell_count);
  problem->cell_of = g_new(guint, problem->cell_count);
  problem->weights = g_new(guint, problem->cell_count);
  problem->threats = g_new(GArray *, problem->cell_count);
  for (guint p = 0, cell = 0; p < count; p++) {
    for (guint value = 0; value < sizes[order[p]]; value++, cell++) {
      problem->parameter_of[cell] = p;
      problem->given_of[cell] = given_first[order[p]] + value;
      problem->cell_of[problem->given_of[cell]] = cell;
      problem->weights[cell] = 1;
      problem->threats[cell] = g_array_new(FALSE, FALSE, sizeof(guint));
    }
    problem->first[p + 1] = cell;
  }
  problem->clauses = g_array_new(FALSE, FALSE, sizeof(WeftClause));
  problem->terms = g_array_new(FALSE, FALSE, sizeof(WeftTerm));
  problem->term_bits = g_array_new(FALSE, TRUE, sizeof(WeftWord));
  problem->groups = g_array_new(FALSE, FALSE, sizeof(WeftGroup));
  g_array_set_clear_func(problem->groups, clear_group);
  problem->seeds = g_array_new(FALSE, FALSE, sizeof(guint));
  problem->max_strength = 1;
  return problem;
}

void weft_problem_free(WeftProblem *problem) {
  for (guint cell = 0; cell < problem->cell_count; cell++)
    g_array_unref(problem->threats[cell]);
  g_free(problem->threats);
  g_free(problem->first);
  g_free(problem->parameter_of);
  g_free(problem->given_of);
  g_free(problem->cell_of);
  g_free(problem->weights);
  g_array_unref(problem->clauses);
  g_array_unref(problem->terms);
  g_array_unref(problem->term_bits);
  g_array_unref(problem->groups);
  g_array_unref(problem->seeds);
  g_free(problem);
}

/* Adds the cell, or all the others of its parameter, to the clause whose terms start at `first_term`. */
static void add_literal(WeftProblem *problem, guint first_term, guint cell, gboolean present) {
  guint parameter = problem->parameter_of[cell], index = problem->terms->len;
  guint low = problem->first[parameter] / 64, high = weft_words(problem->first[parameter + 1]);
  while (index > first_term && g_array_index(problem->terms, WeftTerm, index - 1).parameter != parameter)
    index--;
  if (index == first_term) {
    WeftTerm term = {parameter, (gint)problem->term_bits->len - (gint)low};
    g_array_append_val(problem->terms, term);
    g_array_set_size(problem->term_bits, problem->term_bits->len + high - low);
    index = problem->terms->len;
  }
  gint base = g_array_index(problem->terms, WeftTerm, index - 1).base;
  for (guint word = low; word < high; word++) {
    WeftWord own = word == cell / 64 ? weft_bit(cell) : 0;
    g_array_index(problem->term_bits, WeftWord, base + (gint)word) |=
        present ? own : weft_span(problem, parameter, word) & ~own;
  }
}

void weft_problem_add_clause(WeftProblem *problem, const guint *cells, guint count, const guint *absent,
                             guint absent_count) {
  WeftClause clause = {problem->terms->len, 0};
  for (guint i = 0; i < count; i++)
    add_literal(problem, clause.first, cells[i], TRUE);
  for (guint i = 0; i < absent_count; i++)
    add_literal(problem, clause.first, absent[i], FALSE);
  clause.count = problem->terms->len - clause.first;
  for (guint i = 0; i < clause.count; i++) {
    const WeftTerm *term = &g_array_index(problem->terms, WeftTerm, clause.first + i);
    for (guint cell = problem->first[term->parameter]; cell < problem->first[term->parameter + 1]; cell++)
      if (!weft_term_has(problem, term, cell))
        g_array_append_val(problem->threats[cell], problem->clauses->len);
  }
  g_array_append_val(problem->clauses, clause);
}

void weft_problem_add_group(WeftProblem *problem, const guint *cells, guint count, guint strength) {
  WeftGroup group = {.strength = strength,
                     .cells = g_new0(WeftWord, problem->words),
                     .members = g_new(guint, count),
                     .ranks = g_new0(guint64, (size_t)strength * problem->cell_count),
                     .first_word = problem->tuple_words};
  for (guint i = 0; i < count; i++)
    group.cells[cells[i] / 64] |= weft_bit(cells[i]);
  /* By position: the words taken by the beginnings of tuples that end there, in the parameters passed so far. */
  guint64 words[WEFT_MAX_STRENGTH] = {0};
  for (guint p = 0; p < problem->parameter_count; p++) {
    guint earlier = group.member_count;
    for (guint cell = problem->first[p]; cell < problem->first[p + 1]; cell++)
      if (weft_has(group.cells, cell))
        group.members[group.member_count++] = cell;
    words[0] = earlier > 0 ? weft_words(problem->first[p]) : 0;
    for (guint position = strength - 1; position > 0; position--)
      for (guint i = earlier; i < group.member_count; i++) {
        group.ranks[(size_t)position * problem->cell_count + group.members[i]] = words[position];
        words[position] += words[position - 1];
      }
  }
  group.words = strength == 1 ? problem->words : words[strength - 1];
  problem->tuple_words += group.words;
  problem->max_strength = MAX(problem->max_strength, strength);
  g_array_append_val(problem->groups, group);
}

void weft_problem_add_seed(WeftProblem *problem, const guint *cells, guint count) {
  guint start = problem->seeds->len, none = WEFT_NO_CELL;
  for (guint p = 0; p < problem->parameter_count; p++)
    g_array_append_val(problem->seeds, none);
  for (guint i = 0; i < count; i++)
    g_array_index(problem->seeds, guint, start + problem->parameter_of[cells[i]]) = cells[i];
  problem->seed_count++;
}

void weft_group_tuple(const WeftProblem *problem, const WeftGroup *group, guint64 number, guint *tuple) {
  for (guint position = group->strength - 1; position > 0; position--) {
    guint low = 0, high = group->member_count - 1;
    while (low < high) {
      guint middle = (low + high + 1) / 2;
      if (weft_rank(problem, group, position, group->members[middle]) <= number / 64)
        low = middle;
      else
        high = middle - 1;
    }
    tuple[position] = group->members[low];
    number -= 64 * weft_rank(problem, group, position, tuple[position]);
  }
  tuple[0] = (guint)number;
}

guint weft_problem_draw(const WeftProblem *problem, guint parameter, GRand *random) {
  guint64 total = 0;
  guint cell = problem->first[parameter];
  for (guint other = cell; other < problem->first[parameter + 1]; other++)
    total += problem->weights[other];
  guint64 high = g_rand_int(random), lot = (high << 32 | g_rand_int(random)) % MAX(total, 1);
  while (lot >= problem->weights[cell])
    lot -= problem->weights[cell++];
  return cell;
}
