/* A depth-first walk. Frame i stands for the first i edges of the path. Its cursors point at the unread rest of each
 * word that runs through it, sorted by next input, so that those which follow one edge lie together. */
#include "algorithms/fsm/traversal.h"

#include <stdlib.h>

typedef const uint32_t *Cursor;

typedef struct {
  uint32_t state;
  uint32_t next_edge;
  uint32_t beyond; /* edges since the state cover */
  bool on_tree;
  bool exploring; /* still among the paths from the state cover, and not at the end of one */
  bool has_child;
  size_t next_cursor;
  size_t end_cursor;
} Frame;

struct WeftTraversal {
  const WeftSuiteShape *shape;
  Frame *frames;
  size_t frame_count;
  size_t frame_capacity;
  Cursor *cursors;
  size_t cursor_count;
  size_t cursor_capacity;
  WeftNumbers path;
  WeftNumbers allowances; /* by frame, then set of states */
  uint32_t given;
};

static void push_cursor(WeftTraversal *traversal, Cursor cursor) {
  WEFT_RESERVE(traversal->cursors, traversal->cursor_capacity, traversal->cursor_count + 1);
  traversal->cursors[traversal->cursor_count++] = cursor;
}

static int compare_cursors(const void *a, const void *b) {
  uint32_t left = **(const Cursor *)a, right = **(const Cursor *)b;
  return (left > right) - (left < right);
}

static void sort_cursors(Cursor *cursors, size_t count) {
  if (count > 16) {
    qsort(cursors, count, sizeof *cursors, compare_cursors);
    return;
  }
  for (size_t i = 1; i < count; i++)
    for (size_t j = i; j > 0 && *cursors[j] < *cursors[j - 1]; j--) {
      Cursor held = cursors[j];
      cursors[j] = cursors[j - 1];
      cursors[j - 1] = held;
    }
}

static void note_end_of_word(WeftTraversal *traversal, Cursor end) {
  const WeftNumbers *given = traversal->shape->given;
  size_t offset = ((uintptr_t)end - (uintptr_t)given->at) / sizeof *end;
  if (offset < given->count)
    traversal->given = MIN(traversal->given, offset);
}

/* Whether a path from the state cover goes on past the frame about to be pushed. */
static bool goes_on(WeftTraversal *traversal, const Frame *frame) {
  const WeftSuiteShape *shape = traversal->shape;
  if (!shape->counting)
    return frame->beyond <= shape->extra_states;
  size_t sets = shape->counting->set_count;
  WEFT_RESERVE(traversal->allowances.at, traversal->allowances.capacity, (traversal->frame_count + 1) * sets);
  uint32_t *left = traversal->allowances.at + traversal->frame_count * sets;
  if (frame->beyond == 0) {
    for (size_t set = 0; set < sets; set++)
      left[set] = shape->counting->allowance.at[set];
    return true;
  }
  const bool *member = shape->counting->member + shape->block[frame->state] * sets;
  for (size_t set = 0; set < sets; set++) {
    left[set] = (left - sets)[set] - member[set];
    if (left[set] == 0)
      return false;
  }
  return true;
}

/* In a large machine each step of an identifier misses the cache, and must wait for the one before. Walking the
 * identifiers of all successors side by side lets those waits overlap. */
static void warm_cache(const WeftSuiteShape *shape, uint32_t source) {
  enum { LARGE = 30000, LANES = 16 };
  const WeftMachine *machine = shape->machine;
  if (machine->edge_count < LARGE || !machine->complete)
    return;
  const WeftEdge *edges[LANES];
  Cursor words[LANES];
  uint32_t lanes = MIN(machine->input_count, LANES);
  for (uint32_t lane = 0; lane < lanes; lane++) {
    edges[lane] = &machine->edges[machine->first[source] + lane];
    words[lane] = weft_family_words(shape->last, shape->block[edges[lane]->target]);
    __builtin_prefetch(words[lane]);
    __builtin_prefetch(&shape->entry[edges[lane]->target]);
  }
  for (bool moving = true; moving;) {
    moving = false;
    for (uint32_t lane = 0; lane < lanes; lane++)
      if (*words[lane] != WEFT_FSM_NONE) {
        edges[lane] = &machine->edges[weft_machine_edge(machine, edges[lane]->target, *words[lane]++)];
        __builtin_prefetch(edges[lane]);
        moving = true;
      }
  }
}

/* Pushes a frame whose inherited cursors start at frame.next_cursor. */
static void enter(WeftTraversal *traversal, Frame frame, bool identified) {
  const WeftSuiteShape *shape = traversal->shape;
  if (frame.on_tree && shape->in_cover[frame.state]) {
    frame.beyond = 0;
    frame.exploring = true;
  }
  frame.exploring = frame.exploring && goes_on(traversal, &frame);
  if (frame.exploring)
    warm_cache(shape, frame.state);
  if (identified) {
    Cursor word = weft_family_words(frame.exploring ? shape->inner : shape->last, shape->block[frame.state]);
    for (; *word != WEFT_FSM_NONE; word = weft_word_next(word))
      push_cursor(traversal, word);
  }
  frame.next_edge = frame.exploring || frame.on_tree ? shape->machine->first[frame.state] : WEFT_FSM_NONE;
  frame.end_cursor = traversal->cursor_count;
  if (frame.end_cursor > frame.next_cursor)
    sort_cursors(traversal->cursors + frame.next_cursor, frame.end_cursor - frame.next_cursor);
  WEFT_RESERVE(traversal->frames, traversal->frame_capacity, traversal->frame_count + 1);
  traversal->frames[traversal->frame_count++] = frame;
}

static void push_words(WeftTraversal *traversal, const WeftNumbers *words) {
  for (size_t at = 0; at < words->count; at = weft_word_next(words->at + at) - words->at)
    if (words->at[at] != WEFT_FSM_NONE)
      push_cursor(traversal, words->at + at);
}

WeftTraversal *weft_traversal_new(const WeftSuiteShape *shape) {
  WeftTraversal *traversal = g_new(WeftTraversal, 1);
  *traversal = (WeftTraversal){.shape = shape, .given = WEFT_FSM_NONE};
  push_words(traversal, shape->given);
  push_words(traversal, shape->made);
  enter(traversal, (Frame){.on_tree = shape->entry != NULL}, shape->entry != NULL);
  return traversal;
}

void weft_traversal_free(WeftTraversal *traversal) {
  if (!traversal)
    return;
  g_free(traversal->frames);
  g_free(traversal->cursors);
  weft_numbers_clear(&traversal->path);
  weft_numbers_clear(&traversal->allowances);
  g_free(traversal);
}

/* The frame's next edge, or WEFT_FSM_NONE. A word is dropped where the machine does not define it. */
static uint32_t take_edge(const WeftTraversal *traversal, Frame *frame) {
  const WeftMachine *machine = traversal->shape->machine;
  if (frame->next_edge != WEFT_FSM_NONE)
    return frame->next_edge < machine->first[frame->state + 1] ? frame->next_edge++ : WEFT_FSM_NONE;
  for (; frame->next_cursor < frame->end_cursor; frame->next_cursor++) {
    uint32_t edge = weft_machine_edge(machine, frame->state, *traversal->cursors[frame->next_cursor]);
    if (edge != WEFT_FSM_NONE)
      return edge;
  }
  return WEFT_FSM_NONE;
}

static void descend(WeftTraversal *traversal, Frame *frame, uint32_t edge) {
  const WeftSuiteShape *shape = traversal->shape;
  const WeftEdge *step = &shape->machine->edges[edge];
  frame->has_child = true;
  traversal->cursor_count = frame->end_cursor;
  for (; frame->next_cursor < frame->end_cursor; frame->next_cursor++) {
    Cursor cursor = traversal->cursors[frame->next_cursor];
    if (*cursor > step->input)
      break;
    if (*cursor == step->input && cursor[1] != WEFT_FSM_NONE)
      push_cursor(traversal, cursor + 1);
    else if (*cursor == step->input)
      note_end_of_word(traversal, cursor + 1);
  }
  weft_numbers_push(&traversal->path, edge);
  Frame child = {.state = step->target,
                 .beyond = frame->beyond + 1,
                 .on_tree = frame->on_tree && shape->entry[step->target] == edge,
                 .exploring = frame->exploring,
                 .next_cursor = frame->end_cursor};
  enter(traversal, child, frame->exploring || frame->on_tree);
}

/* Most leaves end a word that runs alone, which needs no frames. Returns the state that it leads to. */
static uint32_t follow(WeftTraversal *traversal, uint32_t state, Cursor word) {
  const WeftMachine *machine = traversal->shape->machine;
  for (uint32_t edge; *word != WEFT_FSM_NONE && (edge = weft_machine_edge(machine, state, *word)) != WEFT_FSM_NONE;
       word++) {
    weft_numbers_push(&traversal->path, edge);
    state = machine->edges[edge].target;
  }
  note_end_of_word(traversal, word);
  return state;
}

bool weft_traversal_next(WeftTraversal *traversal, WeftTest *test) {
  const WeftSuiteShape *shape = traversal->shape;
  while (traversal->frame_count > 0) {
    Frame *frame = &traversal->frames[traversal->frame_count - 1];
    uint32_t state = frame->state, edge;
    traversal->path.count = traversal->frame_count - 1;
    if (!frame->has_child && frame->next_edge == WEFT_FSM_NONE && frame->end_cursor - frame->next_cursor == 1) {
      state = follow(traversal, state, traversal->cursors[frame->next_cursor]);
    } else if ((edge = take_edge(traversal, frame)) != WEFT_FSM_NONE) {
      descend(traversal, frame, edge);
      continue;
    }
    traversal->frame_count--;
    if (frame->has_child || traversal->path.count == 0)
      continue;
    for (; shape->exit && shape->exit[state] != WEFT_FSM_NONE; state = shape->machine->edges[shape->exit[state]].target)
      weft_numbers_push(&traversal->path, shape->exit[state]);
    *test = (WeftTest){traversal->path.at, traversal->path.count, traversal->given};
    traversal->given = WEFT_FSM_NONE;
    return true;
  }
  return false;
}
