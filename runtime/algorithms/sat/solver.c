#include "algorithms/sat/solver.h"

#include <ccadical.h>

typedef enum { ANSWER_NONE = 0, ANSWER_SATISFIABLE = 10, ANSWER_UNSATISFIABLE = 20 } Answer;

struct WeftSat {
  CCaDiCaL *cadical;
  int variables;
  Answer answer;
};

WeftSat *weft_sat_new(void) {
  WeftSat *sat = g_new0(WeftSat, 1);
  sat->cadical = ccadical_init();
  ccadical_set_option(sat->cadical, "quiet", 1);
  /* Profiling reads the process clock several times in every call. */
  ccadical_set_option(sat->cadical, "profile", 0);
  return sat;
}

void weft_sat_free(WeftSat *sat) {
  if (sat == NULL)
    return;
  ccadical_release(sat->cadical);
  g_free(sat);
}

int weft_sat_variable(WeftSat *sat) {
  return ++sat->variables;
}

gboolean weft_sat_knows(const WeftSat *sat, gint64 literal) {
  return literal != 0 && literal >= -sat->variables && literal <= sat->variables;
}

void weft_sat_add(WeftSat *sat, const int *literals, size_t count) {
  for (size_t i = 0; i < count; i++)
    ccadical_add(sat->cadical, literals[i]);
  ccadical_add(sat->cadical, 0);
  sat->answer = ANSWER_NONE;
}

gboolean weft_sat_solve(WeftSat *sat, const int *assumptions, size_t count) {
  for (size_t i = 0; i < count; i++)
    ccadical_assume(sat->cadical, assumptions[i]);
  sat->answer = (Answer)ccadical_solve(sat->cadical);
  return sat->answer == ANSWER_SATISFIABLE;
}

gboolean weft_sat_holds(const WeftSat *sat, int literal) {
  /* CaDiCaL's versions differ on the sign of the answer for a negative literal. */
  return sat->answer == ANSWER_SATISFIABLE && (ccadical_val(sat->cadical, ABS(literal)) > 0) == (literal > 0);
}

gboolean weft_sat_failed(const WeftSat *sat, int literal) {
  return sat->answer == ANSWER_UNSATISFIABLE && ccadical_failed(sat->cadical, literal);
}
