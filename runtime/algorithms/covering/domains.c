/* Every removal from `possible` goes on the trail, which is both the queue of propagation and the record for undoing
 * it. Between calls, propagation has run to its end. */
#include "algorithms/covering/domains.h"

typedef struct {
  guint parameter, word;
  WeftWord removed;
} Removal;

/* The parameter's first possible cell, or WEFT_NO_CELL. Notes it as certain if it is the only one. */
static guint survey(WeftDomains *domains, guint parameter) {
  const WeftProblem *problem = domains->problem;
  guint first = WEFT_NO_CELL;
  for (guint word = problem->first[parameter] / 64; word < weft_words(problem->first[parameter + 1]); word++) {
    WeftWord bits = domains->possible[word] & weft_span(problem, parameter, word);
    if (bits && first == WEFT_NO_CELL)
      first = domains->sample[parameter] = weft_take(&bits, word);
    if (bits)
      return first;
  }
  if (first != WEFT_NO_CELL)
    domains->certain[first / 64] |= weft_bit(first);
  return first;
}

WeftDomains *weft_domains_new(const WeftProblem *problem) {
  WeftDomains *domains = g_new(WeftDomains, 1);
  *domains = (WeftDomains){problem, g_new(WeftWord, problem->words), g_new0(WeftWord, problem->words),
                           g_new(guint, problem->parameter_count), g_array_new(FALSE, FALSE, sizeof(Removal))};
  for (guint word = 0; word < problem->words; word++)
    domains->possible[word] = weft_below(word, problem->cell_count);
  for (guint p = 0; p < problem->parameter_count; p++)
    survey(domains, p);
  return domains;
}

void weft_domains_free(WeftDomains *domains) {
  g_free(domains->possible);
  g_free(domains->certain);
  g_free(domains->sample);
  g_array_unref(domains->trail);
  g_free(domains);
}

static void keep_only(WeftDomains *domains, guint parameter, guint word, WeftWord kept) {
  Removal removal = {parameter, word, domains->possible[word] & weft_span(domains->problem, parameter, word) & ~kept};
  if (removal.removed) {
    domains->possible[word] &= ~removal.removed;
    g_array_append_val(domains->trail, removal);
  }
}

static gboolean may_hold(const WeftDomains *domains, const WeftTerm *term) {
  const WeftProblem *problem = domains->problem;
  guint end = weft_words(problem->first[term->parameter + 1]), sample = domains->sample[term->parameter];
  if (weft_term_has(problem, term, sample) && weft_has(domains->possible, sample))
    return TRUE;
  if (weft_has(domains->certain, sample))
    return FALSE;
  for (guint word = problem->first[term->parameter] / 64; word < end; word++)
    if (domains->possible[word] & weft_term_word(problem, term, word))
      return TRUE;
  return FALSE;
}

static gboolean enforce(WeftDomains *domains, guint clause) {
  const WeftProblem *problem = domains->problem;
  guint count = 0;
  const WeftTerm *terms = weft_terms(problem, clause, &count), *last = NULL;
  for (guint i = 0; i < count; i++)
    if (may_hold(domains, &terms[i])) {
      if (last || weft_has(domains->certain, domains->sample[terms[i].parameter]))
        return TRUE;
      last = &terms[i];
    }
  if (last == NULL)
    return FALSE;
  guint end = weft_words(problem->first[last->parameter + 1]);
  for (guint word = problem->first[last->parameter] / 64; word < end; word++)
    keep_only(domains, last->parameter, word, weft_term_word(problem, last, word));
  return TRUE;
}

/* A term that has become false lacks every cell that is left, so the threats of any one of them include its clause. */
static gboolean propagate(WeftDomains *domains, guint mark) {
  for (guint next = mark; next < domains->trail->len; next++) {
    guint parameter = g_array_index(domains->trail, Removal, next).parameter;
    if (next + 1 < domains->trail->len && g_array_index(domains->trail, Removal, next + 1).parameter == parameter)
      continue;
    guint cell = survey(domains, parameter);
    gboolean consistent = cell != WEFT_NO_CELL;
    for (guint i = 0; consistent && i < domains->problem->threats[cell]->len; i++)
      consistent = enforce(domains, g_array_index(domains->problem->threats[cell], guint, i));
    if (!consistent) {
      weft_domains_undo(domains, mark);
      return FALSE;
    }
  }
  return TRUE;
}

gboolean weft_domains_choose(WeftDomains *domains, const guint *cells, guint count) {
  const WeftProblem *problem = domains->problem;
  guint mark = weft_domains_mark(domains);
  for (guint i = 0; i < count; i++)
    if (!weft_has(domains->possible, cells[i]))
      return FALSE;
  for (guint i = 0; i < count; i++) {
    guint parameter = problem->parameter_of[cells[i]];
    for (guint word = problem->first[parameter] / 64; word < weft_words(problem->first[parameter + 1]); word++)
      keep_only(domains, parameter, word, word == cells[i] / 64 ? weft_bit(cells[i]) : 0);
    survey(domains, parameter);
  }
  return propagate(domains, mark);
}

gboolean weft_domains_exclude(WeftDomains *domains, guint cell) {
  guint mark = weft_domains_mark(domains);
  if (weft_has(domains->certain, cell))
    return FALSE;
  keep_only(domains, domains->problem->parameter_of[cell], cell / 64, ~weft_bit(cell));
  return propagate(domains, mark);
}

void weft_domains_undo(WeftDomains *domains, guint mark) {
  const WeftProblem *problem = domains->problem;
  guint cleared = WEFT_NO_CELL;
  for (guint index = domains->trail->len; index-- > mark;) {
    Removal removal = g_array_index(domains->trail, Removal, index);
    domains->possible[removal.word] |= removal.removed;
    if (removal.parameter == cleared)
      continue;
    cleared = removal.parameter;
    for (guint word = problem->first[cleared] / 64; word < weft_words(problem->first[cleared + 1]); word++)
      domains->certain[word] &= ~weft_span(problem, cleared, word);
  }
  g_array_set_size(domains->trail, mark);
}
