/* An incremental SAT solver. Variables count from 1; a literal is a variable or its negation.
 * Unlike CaDiCaL beneath it, it never aborts or prints when asked a question at the wrong time. */
#pragma once

#include <glib.h>

typedef struct WeftSat WeftSat;

WeftSat *weft_sat_new(void);
void weft_sat_free(WeftSat *sat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSat, weft_sat_free)

/* A new variable. */
int weft_sat_variable(WeftSat *sat);

/* Whether `literal` is of a variable made so far. All literals passed below must be. */
gboolean weft_sat_knows(const WeftSat *sat, gint64 literal);

/* Requires one of the literals to hold. Discards the last answer. */
void weft_sat_add(WeftSat *sat, const int *literals, size_t count);

/* Whether the clauses can hold together with the assumptions, which last for this call only. */
gboolean weft_sat_solve(WeftSat *sat, const int *assumptions, size_t count);

/* Whether the solution just found has `literal`; FALSE if there is none. */
gboolean weft_sat_holds(const WeftSat *sat, int literal);

/* Whether the assumption `literal` was among the reasons for the failure just met; FALSE if there is none. */
gboolean weft_sat_failed(const WeftSat *sat, int literal);
