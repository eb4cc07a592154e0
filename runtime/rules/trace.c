#include "rules/trace.h"

/* Objects are mapped in pages, so a small trace in a large store stays small. */
enum { PAGE_BITS = 10, PAGE_SIZE = 1 << PAGE_BITS };

typedef struct {
  uint32_t rule;
  WeftObject source;
  WeftObject first_target, last_target;
  WeftLink next;
} Link;

typedef struct {
  WeftLink first_link; /* as a source */
  WeftLink origin;     /* as a target */
  WeftObject next_target;
} Role;

typedef struct {
  WeftObject equivalents[PAGE_SIZE]; /* apart, since they are asked for in any order */
  Role roles[PAGE_SIZE];
} Page;

struct WeftTrace {
  GArray *links;
  GPtrArray *pages;
};

WeftTrace *weft_trace_new(void) {
  WeftTrace *trace = g_new(WeftTrace, 1);
  trace->links = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Link)), 1);
  trace->pages = g_ptr_array_new_with_free_func(g_free);
  return trace;
}

void weft_trace_free(WeftTrace *trace) {
  g_array_unref(trace->links);
  g_ptr_array_unref(trace->pages);
  g_free(trace);
}

static Link *link_at(const WeftTrace *trace, WeftLink link) {
  return &g_array_index(trace->links, Link, link);
}

static const Page *page_of(const WeftTrace *trace, WeftObject object) {
  static const Page blank;
  const Page *page = object >> PAGE_BITS < trace->pages->len ? trace->pages->pdata[object >> PAGE_BITS] : NULL;
  return page ? page : &blank;
}

static Role role_of(const WeftTrace *trace, WeftObject object) {
  return page_of(trace, object)->roles[object % PAGE_SIZE];
}

void weft_trace_prefetch(const WeftTrace *trace, WeftObject source) {
  __builtin_prefetch(&page_of(trace, source)->equivalents[source % PAGE_SIZE]);
}

static Page *writable_page(WeftTrace *trace, WeftObject object) {
  guint page = object >> PAGE_BITS;
  if (page >= trace->pages->len)
    g_ptr_array_set_size(trace->pages, (int)page + 1);
  if (!trace->pages->pdata[page])
    trace->pages->pdata[page] = g_new0(Page, 1);
  return trace->pages->pdata[page];
}

static Role *writable_role(WeftTrace *trace, WeftObject object) {
  return &writable_page(trace, object)->roles[object % PAGE_SIZE];
}

WeftLink weft_trace_add(WeftTrace *trace, uint32_t rule, WeftObject source) {
  Link link = {.rule = rule, .source = source};
  g_array_append_val(trace->links, link);
  WeftLink *end = &writable_role(trace, source)->first_link;
  while (*end)
    end = &link_at(trace, *end)->next;
  *end = trace->links->len - 1;
  return *end;
}

void weft_trace_add_target(WeftTrace *trace, WeftLink link, WeftObject target) {
  Link *made_by = link_at(trace, link);
  writable_role(trace, target)->origin = link;
  if (made_by->last_target)
    writable_role(trace, made_by->last_target)->next_target = target;
  else
    made_by->first_target = target;
  made_by->last_target = target;
  WeftObject *equivalent = &writable_page(trace, made_by->source)->equivalents[made_by->source % PAGE_SIZE];
  *equivalent = *equivalent ? *equivalent : target;
}

WeftObject weft_trace_equivalent(const WeftTrace *trace, WeftObject source) {
  return page_of(trace, source)->equivalents[source % PAGE_SIZE];
}

uint32_t weft_trace_size(const WeftTrace *trace) {
  return trace->links->len - 1;
}

uint32_t weft_trace_rule(const WeftTrace *trace, WeftLink link) {
  return link_at(trace, link)->rule;
}

WeftObject weft_trace_source(const WeftTrace *trace, WeftLink link) {
  return link_at(trace, link)->source;
}

WeftLink weft_trace_first_link(const WeftTrace *trace, WeftObject source) {
  return role_of(trace, source).first_link;
}

WeftLink weft_trace_next_link(const WeftTrace *trace, WeftLink previous) {
  return link_at(trace, previous)->next;
}

WeftObject weft_trace_first_target(const WeftTrace *trace, WeftLink link) {
  return link_at(trace, link)->first_target;
}

WeftObject weft_trace_next_target(const WeftTrace *trace, WeftObject previous) {
  return role_of(trace, previous).next_target;
}

WeftLink weft_trace_origin(const WeftTrace *trace, WeftObject target) {
  return role_of(trace, target).origin;
}
