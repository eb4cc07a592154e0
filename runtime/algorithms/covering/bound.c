/* Tuples of which no row can hold two need a row each. Those of one choice of parameters are such a set. */
#include "algorithms/covering/bound.h"

#include <string.h>

#define MAX_WORK 40000000

typedef struct {
  const WeftProblem *problem;
  const WeftRows *rows;
  const WeftGroup *group;
  guint *parameters, parameter_count; /* the group's, by falling number of live cells */
  guint *sizes;                       /* by parameter: that number */
  guint *classes; /* by depth and row: rows agree on the parameters chosen so far if their classes do; 0 is no tuple */
  guint chosen[WEFT_MAX_STRENGTH];
  guint *first_in_class, *next_in_class, *class_of_cell;
  guint best;
  guint64 work;
} Census;

/* Splits the classes by one more parameter, and returns how many there are. */
static guint split(Census *census, guint depth, guint class_count) {
  guint count = census->rows->count, parameter = census->chosen[depth], made = 0;
  const guint *classes = census->classes + (size_t)depth * count;
  guint *finer = census->classes + (size_t)(depth + 1) * count;
  memset(census->first_in_class, 0xff, (class_count + 1) * sizeof(guint));
  memset(census->class_of_cell + census->problem->first[parameter], 0,
         (census->problem->first[parameter + 1] - census->problem->first[parameter]) * sizeof(guint));
  for (guint row = 0; row < count; row++) {
    census->next_in_class[row] = census->first_in_class[classes[row]];
    census->first_in_class[classes[row]] = row;
    finer[row] = 0;
  }
  for (guint class = 1; class <= class_count; class ++)
    for (guint row = census->first_in_class[class], before = made; row < count; row = census->next_in_class[row]) {
      guint cell = weft_row(census->rows, row)[parameter];
      if (!weft_has(census->group->cells, cell))
        continue;
      if (census->class_of_cell[cell] <= before)
        census->class_of_cell[cell] = ++made;
      finer[row] = census->class_of_cell[cell];
    }
  census->work += count;
  return made;
}

/* The seeds that fix all the chosen parameters and add no tuple: each is a row beyond the tuples. */
static guint count_idle_seeds(Census *census, guint class_count) {
  const guint *classes = census->classes + (size_t)census->group->strength * census->rows->count;
  guint idle = 0, *seen = census->first_in_class;
  memset(seen, 0, (class_count + 1) * sizeof(guint));
  for (guint row = 0; row < census->problem->seed_count; row++) {
    gboolean is_fixed = TRUE;
    for (guint i = 0; i < census->group->strength; i++)
      is_fixed &= weft_seed(census->problem, row)[census->chosen[i]] != WEFT_NO_CELL;
    idle += is_fixed && (classes[row] == 0 || seen[classes[row]]++ > 0);
  }
  return idle;
}

static void choose_from(Census *census, guint depth, guint next, guint class_count) {
  guint strength = census->group->strength;
  if (depth == strength) {
    census->best = MAX(census->best, class_count + count_idle_seeds(census, class_count));
    return;
  }
  for (; next + strength - depth <= census->parameter_count && (census->work < MAX_WORK || next == depth); next++) {
    double most = class_count;
    for (guint i = 0; i < strength - depth; i++)
      most *= census->sizes[census->parameters[next + i]];
    if (MIN(most + census->problem->seed_count, census->rows->count) <= census->best)
      return;
    census->chosen[depth] = census->parameters[next];
    choose_from(census, depth + 1, next + 1, split(census, depth, class_count));
  }
}

guint weft_lower_bound(const WeftProblem *problem, const WeftCovering *covering) {
  guint count = covering->rows.count;
  g_autofree guint *parameters = g_new(guint, problem->parameter_count),
                   *sizes = g_new(guint, problem->parameter_count);
  g_autofree guint *classes = g_new0(guint, (size_t)(problem->max_strength + 1) * count);
  g_autofree guint *first_in_class = g_new(guint, count + 2), *next_in_class = g_new(guint, count);
  g_autofree guint *class_of_cell = g_new(guint, problem->cell_count);
  Census census = {.problem = problem,
                   .rows = &covering->rows,
                   .parameters = parameters,
                   .sizes = sizes,
                   .classes = classes,
                   .first_in_class = first_in_class,
                   .next_in_class = next_in_class,
                   .class_of_cell = class_of_cell,
                   .best = problem->seed_count};
  for (guint row = 0; row < count; row++)
    classes[row] = 1;
  for (guint index = 0; index < problem->groups->len; index++) {
    census.group = weft_group(problem, index);
    census.parameter_count = 0;
    memset(sizes, 0, problem->parameter_count * sizeof(guint));
    for (guint i = 0; i < census.group->member_count; i++) {
      guint cell = census.group->members[i];
      if (weft_has(covering->live, cell) && sizes[problem->parameter_of[cell]]++ == 0)
        parameters[census.parameter_count++] = problem->parameter_of[cell];
    }
    weft_sort_by_falling_size(parameters, census.parameter_count, sizes);
    choose_from(&census, 0, 0, 1);
  }
  return census.best;
}
