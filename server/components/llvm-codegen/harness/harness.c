// Calls compiled functions on the inputs that it reads, and writes back their results and their memory. It needs no C
// library, as not every ABI has one. machine-code/script.ts writes its input, in which numbers have 64 bits:
//   each call:    function, size of the arguments, size of the result, count of regions, the arguments, the regions
//   each region:  global (from 1, or 0 for an address), address or offset, size, its bytes
// It writes "harness" as it starts. For each call it writes 0 if the memory could not be mapped, and otherwise 1, the
// result and the regions.
typedef unsigned long long Number;
typedef unsigned long Word;

extern void (*const faultline_thunks[])(void *arguments, void *result);
extern char *const faultline_globals[];

#if defined(__x86_64__)
enum { READ = 0, WRITE = 1, MMAP = 9, MUNMAP = 11, EXIT = 231 };
#elif defined(__i386__)
enum { READ = 3, WRITE = 4, MMAP = 90, MUNMAP = 91, EXIT = 252 };
#else
enum { READ = 63, WRITE = 64, MMAP = 222, MUNMAP = 215, EXIT = 94 };
#endif
enum { PAGE = 4096, MOST_BYTES = 1 << 16, MOST_REGIONS = 256, READ_AND_WRITE = 3, ANONYMOUS_AND_EXACT = 0x100022 };
enum { ENDED = 0, TOO_LARGE = 76, MISSING_SYMBOL = 77 };

static long call(long number, long a, long b, long c, long d) {
#if defined(__x86_64__)
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
  __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9) : "rcx", "r11", "memory");
  return number;
#elif defined(__i386__)
  long all[] = {a, b, c, d, -1, 0};
  __asm__ volatile("int $0x80" : "+a"(number) : "b"(number == MMAP ? (long)all : a), "c"(b), "d"(c) : "memory");
  return number;
#else
#ifdef __aarch64__
#define ARGUMENT(index) __asm__("x" #index)
#define SYSTEM_CALL "svc 0"
  register long which __asm__("x8") = number;
#else
#define ARGUMENT(index) __asm__("a" #index)
#define SYSTEM_CALL "ecall"
  register long which __asm__("a7") = number;
#endif
  register long r0 ARGUMENT(0) = a, r1 ARGUMENT(1) = b, r2 ARGUMENT(2) = c, r3 ARGUMENT(3) = d;
  register long r4 ARGUMENT(4) = -1, r5 ARGUMENT(5) = 0;
  __asm__ volatile(SYSTEM_CALL : "+r"(r0) : "r"(which), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5) : "memory");
  return r0;
#endif
}

static void leave(long status) { call(EXIT, status, 0, 0, 0); }

// The linker puts it in the place of each symbol that no library has.
void faultline_missing(void) { leave(MISSING_SYMBOL); }

static char input[MOST_BYTES], output[4 * MOST_BYTES];
static long taken, filled, pending;

static void take(void *into, Word size) {
  for (char *at = into; size--; *at++ = input[taken++]) {
    if (taken < filled) continue;
    taken = 0;
    if ((filled = call(READ, 0, (long)input, sizeof input, 0)) <= 0) leave(ENDED);
  }
}

static void give(const void *from, Word size) {
  if (pending + size > sizeof output) leave(TOO_LARGE);
  for (const char *at = from; size--;) output[pending++] = *at++;
}

// After each call, so that the output tells which one a crash came in.
static void flush(void) {
  for (long at = 0, count; at < pending; at += count)
    if ((count = call(WRITE, 1, (long)output + at, pending - at, 0)) <= 0) leave(TOO_LARGE);
  pending = 0;
}

static char arguments[MOST_BYTES], result[MOST_BYTES];
static struct {
  char *start;
  Word size, page, mapped;
} regions[MOST_REGIONS];

static char setUp(Word index) {
  Number region[3];
  take(region, sizeof region);
  Word place = region[1], size = region[2], page = place & -PAGE, mapped = region[0] ? 0 : place + size - page;
  Word got = mapped ? call(MMAP, page, mapped, READ_AND_WRITE, ANONYMOUS_AND_EXACT) : page;
  regions[index].start = region[0] ? faultline_globals[region[0] - 1] + place : (char *)place;
  regions[index].size = size, regions[index].page = got, regions[index].mapped = mapped;
  take(got == page ? regions[index].start : result, size);
  return got == page;
}

#if defined(__x86_64__) || defined(__i386__)
__attribute__((force_align_arg_pointer))
#endif
int __wrap_main(void) {
  give("harness", 7), flush();
  for (;;) {
    Number header[4];
    take(header, sizeof header);
    Word count = header[3];
    if (header[1] > MOST_BYTES || header[2] > MOST_BYTES || count > MOST_REGIONS) leave(TOO_LARGE);
    take(arguments, header[1]);
    char isReady = 1;
    for (Word index = 0; index < count; index++) isReady &= setUp(index);
    if (isReady) faultline_thunks[header[0]](arguments, result);
    give(&isReady, 1);
    if (isReady) give(result, header[2]);
    for (Word index = 0; index < count; index++) {
      if (isReady) give(regions[index].start, regions[index].size);
      if (regions[index].mapped) call(MUNMAP, regions[index].page, regions[index].mapped, 0, 0);
    }
    flush();
  }
}
