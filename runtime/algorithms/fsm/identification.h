/* Sets a place apart from all its lookalikes, by the cheapest words that are known or can be found. */
#pragma once

#include "algorithms/fsm/word_search.h"

typedef struct WeftIdentification WeftIdentification;

/* Borrows `search`, whose evidence may be replaced as long as weft_identification_restart() is told. */
WeftIdentification *weft_identification_new(WeftWordSearch *search);
void weft_identification_free(WeftIdentification *identification);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftIdentification, weft_identification_free)
void weft_identification_restart(WeftIdentification *identification);

/* Observes `place`, and enough after it to set it apart from the basis and from the `others` of different states.
 * Without `may_search`, words that served the same state before are used if there are any. */
void weft_identify(WeftIdentification *identification, uint32_t place, const uint32_t *others, size_t other_count,
                   bool may_search);
