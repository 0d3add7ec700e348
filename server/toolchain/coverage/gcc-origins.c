// Linked into the instrumented cc1. It tells who made the statements, expressions and insns that GCC prints as it
// rejects them, by keeping the stacks of the latest allocations.
//
// It does nothing unless FAULTLINE_ORIGINS names a path. origin-log.ts reads PATH.events, which gets a `stack` and an
// `event` line for each printed object. flags.ts has the linker wrap each mangled name below.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// From runtime.c.
extern uint32_t faultlineNow;
uint32_t faultlineReturnAddresses(uintptr_t *frame, uint32_t *addresses, uint32_t most);

enum { MOST_FRAMES = 28, MOST_ALLOCATIONS = 1 << 19 };

static struct Allocation {
  const void *object;
  uint32_t time, frameCount, frames[MOST_FRAMES];
} *latest;

static size_t allocations;
static FILE *events;

static void start(void) {
  const char *path = getenv("FAULTLINE_ORIGINS");
  char name[4096];
  if (!path) return;
  snprintf(name, sizeof name, "%s.events", path);
  if ((events = fopen(name, "we"))) latest = calloc(MOST_ALLOCATIONS, sizeof *latest);
}

static void *remember(void *object, uintptr_t *frame) {
  if (allocations++ == 0) start();
  if (!latest) return object;
  struct Allocation *entry = &latest[allocations % MOST_ALLOCATIONS];
  entry->object = object, entry->time = faultlineNow;
  entry->frameCount = faultlineReturnAddresses(frame, entry->frames, MOST_FRAMES);
  return object;
}

// From the newest back, as an address is used again once its object is freed.
static void tellOrigin(const void *object) {
  static unsigned told;
  for (size_t age = 0; latest && age < allocations && age < MOST_ALLOCATIONS; age++) {
    const struct Allocation *entry = &latest[(allocations - age) % MOST_ALLOCATIONS];
    if (entry->object != object) continue;
    fputs("stack", events);
    for (uint32_t i = 0; i < entry->frameCount; i++) fprintf(events, " %u", entry->frames[i]);
    fprintf(events, "\nevent %u created %u %u 0 0 \n", told + 1, entry->time, told);
    fflush(events);
    told++;
    return;
  }
}

#define ALLOCATES(name)                                                                                                \
  __attribute__((weak)) void *__real_##name(size_t, void *, size_t, size_t);                                           \
  void *__wrap_##name(size_t size, void *finalise, size_t each, size_t count) {                                        \
    return remember(__real_##name(size, finalise, each, count), __builtin_frame_address(0));                           \
  }

#define PRINTS(name)                                                                                                   \
  __attribute__((weak)) void __real_##name(void *);                                                                    \
  void __wrap_##name(void *object) { tellOrigin(object), __real_##name(object); }

// The verifier of SSA form prints with this one, and so does every dump.
#define PRINTS_TO_FILE(name)                                                                                           \
  __attribute__((weak)) void __real_##name(FILE *, void *, int, uint64_t);                                             \
  void __wrap_##name(FILE *file, void *object, int indent, uint64_t flags) {                                           \
    if (file == stderr) tellOrigin(object);                                                                            \
    __real_##name(file, object, indent, flags);                                                                        \
  }

ALLOCATES(_Z18ggc_internal_allocmPFvPvEmm)
ALLOCATES(_Z26ggc_internal_alloc_no_dtormPFvPvEmm) // since GCC 15
PRINTS(_Z17debug_gimple_stmtP6gimple)
PRINTS(_Z18debug_generic_exprP9tree_node)
PRINTS(_Z18debug_generic_stmtP9tree_node)
PRINTS(_Z9debug_rtxPK7rtx_def)
PRINTS_TO_FILE(_Z17print_gimple_stmtP8_IO_FILEP6gimplei9dump_flag)
