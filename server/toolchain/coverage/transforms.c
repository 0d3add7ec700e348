// Linked into the instrumented opt. It prints a VPlan or an SLP tree before and after each watched function.
//
// Most transforms are static, so the linker cannot stand in for them. But unoptimised code spills its first parameter
// before it calls the runtime, and a call has returned once its return address is overwritten.
//
// transform-log.ts reads what it writes, and block-probe.ts sets the variables:
//   FAULTLINE_TRANSFORMS  the file; without it, this does nothing
//   FAULTLINE_PRINT       `plan` or `tree`, which the watched functions have as their first parameter
// A record is the byte 1, `before` or `after`, the block, the object's address, the time, a newline and the printed
// object. The byte 2 says that the text is whole. For a plan, the verifier's complaints and 3 if it passes, or 4, follow.
#define _GNU_SOURCE
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern uint32_t faultlineNow;
extern void (*faultlineOnNextBlock)(void);
extern int __sigaction(int, const struct sigaction *, struct sigaction *);

// These are there only in a vectoriser with assertions. Later releases' verifier has a second parameter.
__attribute__((weak)) void printPlan(void *) __asm__("_ZNK4llvm5VPlan4dumpEv");
__attribute__((weak)) void printTree(void *) __asm__("_ZNK4llvm13slpvectorizer7BoUpSLP20dumpVectorizableTreeEv");
__attribute__((weak)) _Bool verifyPlan(void *) __asm__("_ZN4llvm18verifyVPlanIsValidERKNS_5VPlanE");
__attribute__((weak)) _Bool verifyPlanEarly(void *, _Bool) __asm__("_ZN4llvm18verifyVPlanIsValidERKNS_5VPlanEb");

enum { MOST_CALLS = 16, MOST_BYTES = 16 << 20, LONGEST_PROLOGUE = 192 };

static struct Call {
  uintptr_t *frame, returnAddress;
  uint32_t block;
  void *object;
} calls[MOST_CALLS];
static int depth, file;
static sigjmp_buf recovery;

static void recover(int number) { siglongjmp(recovery, number); }

static void printAndVerify(void *object) {
  int isPlan = !strcmp(getenv("FAULTLINE_PRINT"), "plan");
  void (*print)(void *) = isPlan ? printPlan : printTree;
  if (!print) return;
  print(object), dprintf(file, "\2");
  if (isPlan && (verifyPlan || verifyPlanEarly))
    dprintf(file, (verifyPlan ? verifyPlan(object) : verifyPlanEarly(object, 0)) ? "\3" : "\4");
}

// A plan that is half built may crash its printer, which must not end the run.
static void record(const char *side, const struct Call *call) {
  if (lseek(file, 0, SEEK_CUR) > MOST_BYTES) return;
  static const int fatal[] = {SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGTRAP};
  enum { COUNT = sizeof fatal / sizeof *fatal };
  struct sigaction own = {.sa_handler = recover, .sa_flags = SA_ONSTACK}, previous[COUNT];
  dprintf(file, "\1%s %u %p %u\n", side, call->block, call->object, faultlineNow);
  int errors = dup(2);
  dup2(file, 2);
  for (int i = 0; i < COUNT; i++) __sigaction(fatal[i], &own, &previous[i]);
  if (!sigsetjmp(recovery, 1)) printAndVerify(call->object);
  for (int i = 0; i < COUNT; i++) __sigaction(fatal[i], &previous[i], 0);
  dup2(errors, 2), close(errors);
}

static void onNextBlock(void) {
  while (depth && calls[depth - 1].frame[1] != calls[depth - 1].returnAddress) record("after", &calls[--depth]);
  if (!depth) faultlineOnNextBlock = 0;
}

// Finds `mov %rdi, offset(%rbp)` between `push %rbp; mov %rsp, %rbp` and `code`. Only x86-64 has these bytes.
static void *firstParameter(const char *code, const char *frame) {
  const char *start = code;
  while (memcmp(--start, "\x55\x48\x89\xe5", 4))
    if (code - start > LONGEST_PROLOGUE) return 0;
  const char *near = memmem(start, code - start, "\x48\x89\x7d", 3), *far = memmem(start, code - start, "\x48\x89\xbd", 3);
  int32_t offset = near ? (int8_t)near[3] : 0;
  if (!near && far) memcpy(&offset, far + 3, sizeof offset);
  return offset ? *(void **)(frame + offset) : 0;
}

// The runtime calls this in a function's first block. `callback` is the frame of its own function that the block called.
void faultlineOnWatched(uint32_t block, uintptr_t *callback) {
  const char *path = getenv("FAULTLINE_TRANSFORMS");
  uintptr_t *frame = (uintptr_t *)callback[0];
  void *object = path && depth < MOST_CALLS ? firstParameter((char *)callback[1], (char *)frame) : 0;
  if (!object) return;
  if (!file) file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  calls[depth] = (struct Call){frame, frame[1], block, object};
  record("before", &calls[depth++]);
  faultlineOnNextBlock = onNextBlock;
}
