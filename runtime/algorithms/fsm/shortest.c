/* The proof is Simão, Petrenko and Yevtushenko's. Let the implementation have at most k states more than the machine,
 * and let the places of the basis be apart. An edge from s to t is proved if, for every word v of k inputs, the
 * places along v from below the edge and from t are apart from the basis and from one another wherever their states
 * differ: if the two were not equivalent, a shortest word between them would pass through k + 1 states outside the
 * basis. A proved edge may stand in any prefix.
 *
 * The freedom lies in the order of the edges, the separating words and the test that carries each. All are chosen
 * greedily; small machines are designed several times with different weights, and the shortest suite is kept. */
#include "algorithms/fsm/shortest.h"

#include "algorithms/fsm/identification.h"

#include <float.h>

enum {
  STATE_LIMIT = 10000,
  SIZE_LIMIT = 50000000,
  DISTANCE_STATE_LIMIT = 2000,
  CANDIDATE_LIMIT = 200,
  ATTEMPTS = 32,
  SEARCH_WORK_PER_PLACE = 2000,
  RETRY_WORK_PER_PLACE = 1000, /* another design starts only while less than this has been spent */
  LEAST_RETRY_WORK = 120000,
  RETRY_WORK_LIMIT = 10000000,
  WORK_PER_REPORT = 20000000,
};

typedef struct {
  const WeftMachine *machine;
  const WeftPlanOptions *options;
  WeftGroups incoming;
  WeftWordSearch search;
  WeftIdentification *identification;
  WeftEvidence *evidence;
  GRand *random;
  double places;          /* how many there are to identify */
  uint64_t search_budget; /* for one design */
  uint64_t search_work;
  uint64_t identified;
  uint64_t reported_work;

  float reset_share; /* the share of a reset that a waiting test is thought to save */
  float descent;     /* how much an edge is preferred for leading deeper */
  float shallowness; /* and for starting near the initial state */
  float noise;
  float *worth;
  uint8_t *stage;       /* by edge: those into a state that no input leaves come last, as they end their tests */
  uint32_t *pending[3]; /* by stage, then state: its edges to prove */
  uint32_t *visited_in;
  uint32_t visit;
  WeftNumbers queue;
  WeftNumbers lower; /* the places below those being identified */
} Designer;

static uint8_t *distance_table(const WeftSeparation *separation) {
  uint32_t states = separation->machine->state_count;
  if (states > DISTANCE_STATE_LIMIT)
    return NULL;
  uint8_t *distances = g_new0(uint8_t, states * states);
  g_auto(WeftNumbers) word = {0};
  for (uint32_t a = 0; a < states; a++)
    for (uint32_t b = 0; b < a; b++) {
      word.count = 0;
      if (!separation->partition)
        weft_separation_word(separation, a, b, &word);
      size_t length = separation->partition ? weft_partition_distance(separation->partition, a, b) : word.count;
      distances[a * states + b] = distances[b * states + a] = MIN(length, UINT8_MAX);
    }
  return distances;
}

static void assign_stages(Designer *designer) {
  const WeftMachine *machine = designer->machine;
  g_autofree bool *can_leave = g_new0(bool, machine->state_count);
  for (uint32_t edge = 0; edge < machine->edge_count; edge++)
    can_leave[machine->source[edge]] |= machine->edges[edge].target != machine->source[edge];
  for (uint32_t edge = 0; edge < machine->edge_count; edge++)
    designer->stage[edge] = !can_leave[machine->edges[edge].target] + !can_leave[machine->source[edge]];
}

static bool has_work(const Designer *designer, uint32_t state) {
  return designer->pending[0][state] + designer->pending[1][state] > 0;
}

/* A test saves the way to a state with work left, less the steps that it needs to get there. */
static void update_worth(Designer *designer) {
  const WeftMachine *machine = designer->machine;
  float *worth = designer->worth;
  designer->search.top_worth = 0;
  for (uint32_t state = 0; state < machine->state_count; state++) {
    worth[state] = has_work(designer, state) ? designer->reset_share * (float)machine->depth[state] + 0.5F : 0;
    designer->search.top_worth = MAX(designer->search.top_worth, worth[state]);
  }
  for (uint32_t edge = machine->edge_count; edge-- > 0;)
    worth[machine->source[edge]] = MAX(worth[machine->source[edge]], worth[machine->edges[edge].target] - 1);
  designer->evidence->work += machine->edge_count;
}

static void report_progress(Designer *designer) {
  const WeftPlanOptions *options = designer->options;
  if (options->progress && designer->evidence->work >= designer->reported_work + WORK_PER_REPORT) {
    designer->reported_work = designer->evidence->work;
    options->progress(MIN((double)designer->identified / designer->places, 1), options->progress_data);
  }
}

static void identify(Designer *designer, uint32_t place, size_t first_lower) {
  uint64_t before = designer->evidence->work;
  double share = (double)++designer->identified / designer->places;
  bool may_search = (double)designer->search_work < (double)designer->search_budget * (0.3 + 0.7 * share);
  size_t count = designer->lower.count - first_lower;
  weft_identify(designer->identification, place, count ? designer->lower.at + first_lower : NULL, count, may_search);
  if (may_search)
    designer->search_work += designer->evidence->work - before;
  report_progress(designer);
}

/* Identifies two places of one state, after all that lie up to `depth` inputs below them. */
static void identify_pair(Designer *designer, uint32_t a, uint32_t b, uint32_t depth) {
  WeftEvidence *evidence = designer->evidence;
  const WeftMachine *machine = designer->machine;
  uint32_t state = weft_evidence_state(evidence, a);
  size_t first_lower = designer->lower.count;
  if (a == b)
    return;
  for (uint32_t edge = machine->first[state]; depth > 0 && edge < machine->first[state + 1]; edge++) {
    uint32_t below_a = weft_evidence_reserve(evidence, a, edge);
    identify_pair(designer, below_a, weft_evidence_reserve(evidence, b, edge), depth - 1);
  }
  identify(designer, a, first_lower);
  if (!weft_evidence_in_basis(evidence, b))
    identify(designer, b, first_lower);
  weft_numbers_push(&designer->lower, a);
  if (!weft_evidence_in_basis(evidence, b))
    weft_numbers_push(&designer->lower, b);
}

typedef struct {
  uint32_t edge;
  float score;
  uint32_t count;
} Choice;

static float draw(Designer *designer, float low, float high) {
  return low + (high - low) * (float)g_rand_int(designer->random) / (float)UINT32_MAX;
}

static bool is_proved(const Designer *designer, uint32_t edge) {
  return designer->evidence->below[edge] == designer->machine->edges[edge].target;
}

static void consider(Designer *designer, Choice *choice, uint32_t edge, float cost) {
  const WeftMachine *machine = designer->machine;
  uint32_t source = machine->source[edge], target = machine->edges[edge].target;
  cost -= designer->descent * (designer->worth[target] - designer->worth[source]);
  cost += draw(designer, 0, designer->noise);
  cost += designer->shallowness * (float)machine->depth[source];
  choice->count++;
  designer->evidence->work += 4;
  if (cost < choice->score) {
    choice->score = cost;
    choice->edge = edge;
  }
}

static void consider_state(Designer *designer, Choice *choice, int stage, uint32_t state, float cost) {
  const WeftMachine *machine = designer->machine;
  uint32_t left = MIN(designer->pending[stage][state], CANDIDATE_LIMIT);
  for (uint32_t edge = machine->first[state]; left > 0; edge++)
    if (designer->stage[edge] == stage && !is_proved(designer, edge)) {
      consider(designer, choice, edge, cost);
      left--;
    }
}

/* Proving an edge frees the tests that wait below it. */
static void consider_holding(Designer *designer, Choice *choice, int stage) {
  WeftEvidence *evidence = designer->evidence;
  WeftNumbers *holding = &evidence->holding;
  for (size_t i = holding->count; i-- > 0 && choice->count < CANDIDATE_LIMIT;) {
    uint32_t edge = holding->at[i];
    if (evidence->held[edge] == 0)
      holding->at[i] = holding->at[--holding->count];
    else if (designer->stage[edge] <= stage)
      consider(designer, choice, edge, -2 * (float)weft_numbers_log(evidence->held[edge]));
  }
}

static void consider_nearby(Designer *designer, Choice *choice, int stage) {
  const WeftMachine *machine = designer->machine;
  WeftEvidence *evidence = designer->evidence;
  WeftNumbers *occupied = &evidence->occupied, *queue = &designer->queue;
  queue->count = 0;
  designer->visit++;
  for (size_t i = occupied->count; i-- > 0;) {
    uint32_t state = occupied->at[i];
    evidence->listed[state] = weft_evidence_has_test(evidence, state);
    if (evidence->listed[state]) {
      designer->visited_in[state] = designer->visit;
      weft_numbers_push(queue, state);
    } else {
      occupied->at[i] = occupied->at[--occupied->count];
    }
  }
  float distance = 0;
  choice->count = 0;
  for (size_t next = 0, level_end = queue->count; next < queue->count && choice->count < CANDIDATE_LIMIT; next++) {
    if (next == level_end) {
      level_end = queue->count;
      if (++distance > choice->score + 1)
        break;
    }
    uint32_t state = queue->at[next];
    consider_state(designer, choice, stage, state, distance);
    evidence->work += machine->first[state + 1] - machine->first[state];
    if (choice->count >= CANDIDATE_LIMIT)
      break;
    for (uint32_t edge = machine->first[state]; edge < machine->first[state + 1]; edge++) {
      uint32_t target = machine->edges[edge].target;
      if (evidence->below[edge] == target && designer->visited_in[target] != designer->visit) {
        designer->visited_in[target] = designer->visit;
        weft_numbers_push(queue, target);
      }
    }
  }
}

static void prove(Designer *designer, uint32_t edge) {
  const WeftMachine *machine = designer->machine;
  uint32_t source = machine->source[edge];
  designer->lower.count = 0;
  identify_pair(designer, weft_evidence_reserve(designer->evidence, source, edge), machine->edges[edge].target,
                designer->options->extra_states);
  weft_evidence_prove(designer->evidence, edge);
  designer->pending[designer->stage[edge]][source]--;
  if (!has_work(designer, source))
    update_worth(designer);
}

/* Leaves a complete suite in designer->evidence, unless that would be no smaller than `to_beat`. */
static bool design(Designer *designer, uint64_t to_beat) {
  const WeftMachine *machine = designer->machine;
  const WeftPlanOptions *options = designer->options;
  WeftEvidence *evidence = weft_evidence_new(machine, &designer->incoming, designer->worth);
  designer->search.evidence = designer->evidence = evidence;
  designer->search_work = designer->identified = designer->lower.count = 0;
  weft_identification_restart(designer->identification);
  for (size_t at = 0; at < options->given->count; at = weft_word_next(options->given->at + at) - options->given->at)
    weft_evidence_add_test(evidence, options->given->at + at);
  for (int stage = 0; stage < 3; stage++)
    memset(designer->pending[stage], 0, machine->state_count * sizeof(uint32_t));
  for (uint32_t edge = 0; edge < machine->edge_count; edge++)
    designer->pending[designer->stage[edge]][machine->source[edge]] += !is_proved(designer, edge);
  update_worth(designer);
  for (uint32_t state = machine->state_count; state-- > 0; report_progress(designer))
    weft_identify(designer->identification, state, NULL, 0, true);
  for (int stage = 0; stage < 3; stage++)
    for (uint32_t shallowest = 0; shallowest < machine->state_count && evidence->size < to_beat;) {
      if (designer->pending[stage][shallowest] == 0) {
        shallowest++;
        continue;
      }
      Choice choice = {.score = FLT_MAX};
      consider_holding(designer, &choice, stage);
      consider_state(designer, &choice, stage, shallowest, (float)machine->depth[shallowest] + 1);
      consider_nearby(designer, &choice, stage);
      prove(designer, choice.edge);
    }
  return evidence->size < to_beat;
}

static void draw_weights(Designer *designer) {
  designer->reset_share = draw(designer, 0, 1);
  designer->descent = draw(designer, 0, 0.7F);
  designer->shallowness = draw(designer, -0.3F, 0.5F);
  designer->noise = draw(designer, 0, 1);
  designer->search.basis_share = draw(designer, 0.05F, 0.3F);
  designer->search.words_growth = draw(designer, 0.05F, 0.6F);
}

/* The smallest of several designs, or NULL past the limit of size. */
static WeftEvidence *best_design(Designer *designer) {
  WeftEvidence *best = NULL;
  double work_left = CLAMP(RETRY_WORK_PER_PLACE * designer->places, LEAST_RETRY_WORK, RETRY_WORK_LIMIT);
  if (designer->places * (designer->options->extra_states + 1) >= SIZE_LIMIT)
    return NULL;
  for (int attempt = 0; attempt < ATTEMPTS && work_left > 0; attempt++) {
    bool better = design(designer, best ? best->size : SIZE_LIMIT);
    work_left -= (double)designer->evidence->work;
    weft_evidence_free(better ? best : designer->evidence);
    best = better ? designer->evidence : best;
    draw_weights(designer);
  }
  return best;
}

bool weft_shortest_design(const WeftSeparation *separation, const WeftDemand *demand, const WeftPlanOptions *options,
                          WeftNumbers *words) {
  const WeftMachine *machine = separation->machine;
  uint32_t states = machine->state_count;
  double places = states;
  for (uint32_t state = 0; state < states; state++)
    places += demand->uses[state];
  if (states > STATE_LIMIT)
    return false;

  g_autofree uint8_t *distances = distance_table(separation), *stage = g_new(uint8_t, machine->edge_count + 1);
  g_autofree uint32_t *pending = g_new(uint32_t, 3 * states), *visited_in = g_new0(uint32_t, states);
  g_autofree float *worth = g_new(float, states);
  g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
  Designer designer = {
      .machine = machine,
      .options = options,
      .incoming = weft_machine_incoming(machine),
      .search = {.separation = separation, .distances = distances, .basis_share = 0.12F, .words_growth = 0.2F},
      .random = random,
      .places = places,
      .search_budget = (uint64_t)MIN(SEARCH_WORK_PER_PLACE * places, 1e9),
      .reset_share = 0.5F,
      .descent = 0.2F,
      .shallowness = options->extra_states ? 0.3F : 0,
      .noise = 0.1F,
      .worth = worth,
      .stage = stage,
      .pending = {pending, pending + states, pending + 2 * states},
      .visited_in = visited_in};
  designer.identification = weft_identification_new(&designer.search);
  assign_stages(&designer);
  g_autoptr(WeftEvidence) best = best_design(&designer);
  weft_identification_free(designer.identification);
  weft_word_search_clear(&designer.search);
  weft_groups_clear(&designer.incoming);
  weft_numbers_clear(&designer.queue);
  weft_numbers_clear(&designer.lower);
  if (!best)
    return false;
  weft_evidence_spell(best, words);
  return true;
}
