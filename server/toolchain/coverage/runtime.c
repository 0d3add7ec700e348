// Linked into each instrumented compiler. It records blocks and stacks in a shared mapping, which outlives any
// death of the process. runtime-log.ts reads it, and block-probe.ts sets the variables:
//   FAULTLINE_LOG    the file to record in; without it, the runtime does nothing
//   FAULTLINE_FLIP   the address of the byte whose lowest bit inverts a conditional jump
//   FAULTLINE_LIMIT  the number of blocks after which to end the run
//   FAULTLINE_WATCH  blocks at which to record the stack, with commas between
//   FAULTLINE_MARK   each watched block also leaves a mark in stderr, as does all that machine-marks.c follows
//   FAULTLINE_BLOCK, FAULTLINE_HIT  one execution of a block: the flip waits for it, and the path from it is recorded
// fork-server.ts sets this one, and then sends the others with each run:
//   FAULTLINE_SERVE  the most bytes that a run may print; with it, the process forks for each request
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum { STACK_WORDS = 1 << 18, MAX_FRAMES = 128, SEEN_SLOTS = 1 << 15, SAMPLE_MASK = (1 << 21) - 1 };
enum StackKind { WATCHED = 1, SAMPLED = 2, FINAL = 3, PATH = 4 };
enum { PATH_BLOCKS = 48, RUNS_WORTH_A_COPY = 16 };
static const uint32_t WATCH_BIT = 1u << 31;

struct Record {
  uint32_t block, first, last, count;
};

static struct Log {
  uint32_t recordCount, stackWords, reachedLimit, unused;
  uint32_t stacks[STACK_WORDS]; // each: kind, time, frame count, return addresses
  struct Record records[];
} *out;

// A guard holds its block's record number, counted from 1, and the watch bit.
static uint32_t *guards, guardCount;
static uint32_t limit;
static struct { uint64_t hash; uint32_t time; } seenStacks[SEEN_SLOTS];
static struct sigaction compilersHandlers[NSIG];
extern void *__libc_stack_end;
extern int __sigaction(int, const struct sigaction *, struct sigaction *);

// For origins.cpp, transforms.c, machine-marks.c and gcc-origins.c, where they are linked in.
uint32_t faultlineNow;
int faultlineLeavesMarks;
int (*faultlineOnFault)(void *address);
void (*faultlineOnNextBlock)(void), (*faultlineOnDeath)(void);

// From transforms.c, where it is linked in.
__attribute__((weak)) void faultlineOnWatched(uint32_t block, uintptr_t *callback);

void faultlineUnrecorded(void (*work)(void)) {
  struct Log *log = out;
  out = 0;
  work();
  out = log;
}

static void appendStack(enum StackKind kind, const uint32_t *frames, uint32_t count) {
  // Leave room for the final stack.
  uint32_t room = kind == FINAL ? STACK_WORDS : STACK_WORDS - 4 * MAX_FRAMES;
  if (out->stackWords + 3 + count > room) return;
  uint32_t *entry = out->stacks + out->stackWords;
  entry[0] = kind, entry[1] = faultlineNow, entry[2] = count;
  for (uint32_t i = 0; i < count; i++) entry[3 + i] = frames[i];
  out->stackWords += 3 + count;
}

// When this stack was first seen, which is now for a new one. 0 where there is no room for it.
static uint32_t timeOfStack(uint64_t hash, int *isNew) {
  for (uint32_t probe = 0; probe < 8; probe++) {
    __auto_type slot = &seenStacks[((hash >> 32) + probe) % SEEN_SLOTS];
    if ((*isNew = !slot->hash)) slot->hash = hash, slot->time = faultlineNow;
    if (slot->hash == hash) return slot->time;
  }
  return 0;
}

// Between the bytes 1 and 2, in hexadecimal: the time, the time of the recorded stack, and an object's address.
void faultlineLeaveMark(uint32_t stackTime, const void *object) {
  char text[64];
  if (write(2, text, snprintf(text, sizeof text, "\1%x %x %lx\2", faultlineNow, stackTime, (unsigned long)object)) < 0) return;
}

// Distributions for AArch64 sign return addresses in their upper bits.
static uintptr_t returnAddress(const uintptr_t *frame) {
#ifdef __aarch64__
  register uintptr_t address __asm__("x30") = frame[1];
  __asm__("hint #7" : "+r"(address)); // xpaclri, which older processors pass over
  return address;
#else
  return frame[1];
#endif
}

// Frame pointers are quick, but the chain ends in code that was built without them.
uint32_t faultlineReturnAddresses(uintptr_t *frame, uint32_t *addresses, uint32_t most) {
  uint32_t count = 0;
  for (uintptr_t address; count < most && (address = returnAddress(frame)) <= UINT32_MAX;) {
    addresses[count++] = address;
    uintptr_t *caller = (uintptr_t *)frame[0];
    if (caller <= frame || (void *)caller >= __libc_stack_end || (uintptr_t)caller % 8) break;
    if ((uintptr_t)__libc_stack_end - (uintptr_t)frame > (1u << 30)) break; // another thread's stack
    frame = caller;
  }
  return count;
}

__attribute__((noinline)) static void recordFrameChain(enum StackKind kind, uintptr_t *frame, const void *object) {
  uint32_t frames[MAX_FRAMES], count = faultlineReturnAddresses(frame, frames, MAX_FRAMES);
  uint64_t hash = 1;
  for (uint32_t i = 0; i < count; i++) hash = (hash ^ frames[i]) * 0x9e3779b97f4a7c15u;
  int isNew = 1;
  uint32_t time = kind == SAMPLED ? 0 : timeOfStack(hash, &isNew);
  if (isNew) appendStack(kind, frames, count);
  if (faultlineLeavesMarks && kind == WATCHED) faultlineLeaveMark(time, object);
}

void faultlineMarkChange(uintptr_t *frame, const void *object) {
  if (out) faultlineNow++, recordFrameChain(WATCHED, frame, object);
}

struct Unwound {
  uint32_t frames[MAX_FRAMES], count;
};

static _Unwind_Reason_Code addFrame(struct _Unwind_Context *context, void *data) {
  struct Unwound *stack = data;
  uintptr_t address = _Unwind_GetIP(context);
  if (address && address <= UINT32_MAX) stack->frames[stack->count++] = address;
  return stack->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void recordFinalStack(void) {
  static int recorded;
  static struct Unwound stack;
  if (recorded++ || !out) return;
  _Unwind_Backtrace(addFrame, &stack);
  appendStack(FINAL, stack.frames, stack.count);
  if (faultlineOnDeath) faultlineUnrecorded(faultlineOnDeath);
}

static void onExit(int status, void *unused) {
  (void)unused;
  if (status) recordFinalStack();
}

static int isFatal(int number) {
  return number == SIGSEGV || number == SIGABRT || number == SIGILL || number == SIGFPE || number == SIGBUS ||
         number == SIGTRAP;
}

// Hands the signal on, so that the compiler prints its own report and dies as it would without us.
static void onFatalSignal(int number, siginfo_t *info, void *context) {
  (void)context;
  if (number == SIGSEGV && faultlineOnFault && faultlineOnFault(info->si_addr)) return;
  __sigaction(number, &compilersHandlers[number], 0);
  recordFinalStack();
  out = 0; // what runs from here on only reports the crash, and tidies up
  int faultRepeats = info->si_code > 0 && number != SIGTRAP;
  if (!faultRepeats) raise(number);
}

// The compiler installs its handlers later than we do. These two keep ours in front until a signal has come.
int sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
  struct sigaction current;
  if (!out || !isFatal(number) || __sigaction(number, 0, &current) || current.sa_sigaction != onFatalSignal)
    return __sigaction(number, action, previous);
  current = compilersHandlers[number];
  if (action) compilersHandlers[number] = *action;
  if (previous) *previous = current;
  return 0;
}

sighandler_t signal(int number, sighandler_t handler) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, previous;
  return sigaction(number, &action, &previous) ? SIG_ERR : previous.sa_handler;
}

static void catchFatalSignals(void) {
  static char handlerStack[1 << 18]; // the usual stack is full after an overflow
  sigaltstack(&(stack_t){.ss_sp = handlerStack, .ss_size = sizeof handlerStack}, 0);
  struct sigaction action = {.sa_sigaction = onFatalSignal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (int number = 1; number < NSIG; number++)
    if (isFatal(number)) __sigaction(number, &action, &compilersHandlers[number]);
}

static void flipBranch(uintptr_t address) {
  uintptr_t pageSize = sysconf(_SC_PAGESIZE);
  void *page = (void *)(address & -pageSize);
  if (mprotect(page, pageSize, PROT_READ | PROT_WRITE | PROT_EXEC)) _exit(125);
  *(volatile uint8_t *)address ^= 1;
  __builtin___clear_cache((char *)address, (char *)address + 1);
  mprotect(page, pageSize, PROT_READ | PROT_EXEC);
}

static struct {
  uint32_t *guard, hit, *length;
  uintptr_t flip, frame;
} chosen;

// The path is a stack entry that holds the next blocks of the same call. It is filled in as they run.
__attribute__((noinline)) static void followPath(uint32_t *guard, uint32_t count, uintptr_t frame) {
  if (guard == chosen.guard && count == chosen.hit) {
    if (chosen.flip) flipBranch(chosen.flip);
    uint32_t start = out->stackWords;
    appendStack(PATH, (uint32_t[PATH_BLOCKS]){0}, PATH_BLOCKS);
    if (out->stackWords > start) chosen.length = out->stacks + start + 3, chosen.frame = frame;
  } else if (frame == chosen.frame && *chosen.length < PATH_BLOCKS - 1) {
    ++*chosen.length;
    chosen.length[*chosen.length] = guard - guards;
  }
}

static unsigned long numberFrom(const char *variable) {
  const char *text = getenv(variable);
  return text ? strtoul(text, 0, 10) : 0;
}

static void startRecording(void) {
  const char *path = getenv("FAULTLINE_LOG");
  int file = path ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600) : -1;
  size_t size = sizeof *out + guardCount * sizeof(struct Record);
  if (file < 0 || ftruncate(file, size)) return;
  void *mapping = mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (mapping == MAP_FAILED) return;
  madvise(mapping, size, MADV_RANDOM); // reading ahead would zero megabytes that few runs touch
  out = mapping;

  limit = numberFrom("FAULTLINE_LIMIT"), faultlineLeavesMarks = numberFrom("FAULTLINE_MARK");
  for (char *list = getenv("FAULTLINE_WATCH"); list && *list; list += *list != 0) {
    unsigned long block = strtoul(list, &list, 10);
    if (block < guardCount) guards[block] = WATCH_BIT;
  }
  chosen.flip = numberFrom("FAULTLINE_FLIP"), chosen.hit = numberFrom("FAULTLINE_HIT");
  if (chosen.hit) chosen.guard = guards + numberFrom("FAULTLINE_BLOCK");
  else if (chosen.flip) flipBranch(chosen.flip);
  catchFatalSignals();
  on_exit(onExit, 0);
}

static int readFully(void *buffer, size_t size) {
  for (ssize_t count; size; size -= count, buffer = (char *)buffer + count)
    if ((count = read(0, buffer, size)) <= 0) return 0;
  return 1;
}

// A child faults in each page of a mapped file again, but inherits huge pages of plain memory at once.
static void copyCodeToHugePages(void) {
  extern char _start, etext;
  const uintptr_t huge = 2 << 20, start = ((uintptr_t)&_start + huge - 1) & -huge, end = (uintptr_t)&etext & -huge;
  if (end <= start) return;
  size_t size = end - start;
  char *room = mmap(0, size + huge, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) return;
  char *copy = (char *)(((uintptr_t)room + huge - 1) & -huge);
  if (!madvise(copy, size, MADV_HUGEPAGE) && !mprotect(memcpy(copy, (void *)start, size), size, PROT_READ | PROT_EXEC))
    mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start);
  munmap(room, size + huge);
}

static volatile pid_t running;

static void stopRunning(int number) {
  (void)number;
  if (running > 0) kill(running, SIGKILL);
}

// A request is its size, then variables, an empty string and arguments. A reply is the wait status, the sizes of
// standard output and error, and then both. SIGALRM kills the run. This returns only in a child, with its arguments.
static char **serve(void) {
  static char request[1 << 20]; // the heap stays as it is, so that every run starts alike
  signal(SIGALRM, stopRunning);
  unsigned runs = 0;
  for (uint32_t size; readFully(&size, sizeof size) && size < sizeof request && readFully(request, size);) {
    if (++runs == RUNS_WORTH_A_COPY) copyCodeToHugePages();
    int printed[] = {memfd_create("stdout", MFD_CLOEXEC), memfd_create("stderr", MFD_CLOEXEC)}, status;
    running = printed[1] < 0 ? -1 : fork();
    if (running == 0) {
      signal(SIGALRM, SIG_DFL);
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0), dup2(printed[0], 1), dup2(printed[1], 2);
      char *text = request;
      for (; *text; text += strlen(text) + 1) putenv(text);
      char **arguments = mmap(0, size * sizeof(char *), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      for (char **next = arguments; ++text < request + size; text += strlen(text)) *next++ = text;
      return arguments;
    }
    if (running < 0 || waitpid(running, &status, 0) < 0) break;
    running = 0;
    uint32_t header[] = {status, lseek(printed[0], 0, SEEK_END), lseek(printed[1], 0, SEEK_END)};
    if (write(1, header, sizeof header) != sizeof header) break;
    for (int i = 0; i < 2; close(printed[i++]))
      for (off_t sent = 0; sent < header[1 + i];)
        if (sendfile(1, printed[i], &sent, header[1 + i] - sent) <= 0) _exit(0);
  }
  _exit(0);
}

static void startRun(int *count, char ***arguments) {
  unsigned long mostBytes = numberFrom("FAULTLINE_SERVE");
  if (mostBytes) {
    unsetenv("FAULTLINE_SERVE");
    for (*arguments = serve(), *count = 0; (*arguments)[*count];) ++*count;
  }
  startRecording();
  if (mostBytes) setrlimit(RLIMIT_FSIZE, &(struct rlimit){mostBytes, mostBytes});
}

// LLVM's tools register every pass and target before they read their arguments, which takes longer than a small
// compile. So a run starts at cl::ParseCommandLineOptions. flags.ts has the linker wrap each name below.
typedef struct {
  const char *text;
  size_t length;
} StringRef;

#define START_AT(name)                                                                                                 \
  __attribute__((weak)) _Bool __real_##name(int, char **, StringRef, void *, void *, void *, size_t);                  \
  _Bool __wrap_##name(int count, char **arguments, StringRef overview, void *a, void *b, void *c, size_t d) {          \
    startRun(&count, &arguments);                                                                                      \
    return __real_##name(count, arguments, overview, a, b, c, d);                                                      \
  }

// Up to LLVM 21, and since.
START_AT(_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamES2_b)
START_AT(_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamEPNS_3vfs10FileSystemES2_b)

int __real_main(int count, char **arguments, char **variables);

int __wrap_main(int count, char **arguments) {
  if (!__real__ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamES2_b &&
      !__real__ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamEPNS_3vfs10FileSystemES2_b)
    startRun(&count, &arguments);
  return __real_main(count, arguments, environ);
}

void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop) { guards = start, guardCount = stop - start; }

void __sanitizer_cov_pcs_init(const uintptr_t *start, const uintptr_t *stop) { (void)start, (void)stop; }

// Until this time, a block that has run before and is not watched needs only counting.
static uint32_t quietUntil;

__attribute__((noinline)) static void visit(uint32_t *guard, uintptr_t *frame) {
  if (faultlineOnNextBlock) faultlineUnrecorded(faultlineOnNextBlock);
  uint32_t now = faultlineNow += faultlineNow != UINT32_MAX;
  if (!(*guard & ~WATCH_BIT)) {
    out->records[out->recordCount] = (struct Record){guard - guards, now, 0, 0};
    *guard |= ++out->recordCount;
  }
  struct Record *record = &out->records[(*guard & ~WATCH_BIT) - 1];
  record->last = now;
  record->count++;
  if (chosen.guard) followPath(guard, record->count, *frame);
  if (*guard & WATCH_BIT) recordFrameChain(WATCHED, frame, 0);
  if (*guard & WATCH_BIT && faultlineOnWatched) {
    struct Log *log = out;
    out = 0, faultlineOnWatched(guard - guards, frame), out = log;
  }
  if (!(now & SAMPLE_MASK)) recordFrameChain(SAMPLED, frame, 0);
  if (now == limit) {
    out->reachedLimit = 1;
    if (faultlineOnDeath) faultlineUnrecorded(faultlineOnDeath);
    raise(SIGKILL);
  }
  quietUntil = chosen.guard ? 0 : now | SAMPLE_MASK;
  if (limit && limit <= quietUntil) quietUntil = limit - 1;
}

// This is a third of a long run's time.
__attribute__((disable_tail_calls)) void __sanitizer_cov_trace_pc_guard(uint32_t *guard) {
  if (!out) return;
  int32_t number = *guard;
  if (number <= 0 || faultlineNow >= quietUntil || faultlineOnNextBlock)
    return visit(guard, __builtin_frame_address(0));
  struct Record *record = &out->records[number - 1];
  record->last = ++faultlineNow;
  record->count++;
}
