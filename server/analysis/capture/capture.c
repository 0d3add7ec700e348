// Linked into a program to record calls of one function: their arguments, the memory that they read and write, and the
// results of the functions that they call. instrument.ts adds the calls, and log.ts reads the file.
//
// Each event has four 64-bit numbers (kind, address or index, size, whether it is a pointer), and then its bytes.
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum Kind { BEGIN, GLOBAL, ARGUMENT, READ, WRITE, RESULT, END };
enum { MOST_BYTES = 1 << 17, MOST_CALLS = 64, SEEN_SLOTS = 1 << 12 };

static _Thread_local struct {
  char bytes[MOST_BYTES];
  size_t size;
  /** Of calls of the function, and of calls out of it. */
  int depth, isOutside;
  char *frame;
} call;
static int calls;

static void add(enum Kind kind, uint64_t key, const void *bytes, uint64_t size, uint64_t isPointer) {
  uint64_t head[] = {kind, key, size, isPointer};
  if (size > MOST_BYTES || call.size + sizeof head + size > MOST_BYTES) return (void)(call.size = MOST_BYTES + 1);
  memcpy(call.bytes + call.size, head, sizeof head), memcpy(call.bytes + call.size + sizeof head, bytes, size);
  call.size += sizeof head + size;
}

static int isRecording(void) { return call.depth && !call.isOutside && calls < MOST_CALLS; }

#define HOOK __attribute__((visibility("hidden"), weak)) void

HOOK faultline_begin(char *frame) {
  // A call that was left by longjmp or an exception never ended, and lies further down the stack.
  if (call.depth && frame >= call.frame) call.depth = call.isOutside = 0;
  if (call.depth++) return;
  call.size = 0, call.frame = frame;
  add(BEGIN, 0, "", 0, 0);
}

HOOK faultline_value(enum Kind kind, uint64_t index, const void *value, uint64_t size, uint64_t isPointer) {
  if (isRecording() && (kind == RESULT || call.depth == 1)) add(kind, index, value, size, isPointer);
}

HOOK faultline_access(enum Kind kind, const char *address, uint64_t size, uint64_t isPointer) {
  int isOwnFrame = address > (char *)__builtin_frame_address(0) && address < call.frame;
  if (isRecording() && !isOwnFrame) add(kind, (uintptr_t)address, address, size, isPointer);
}

HOOK faultline_outside(int change) { call.isOutside += call.depth ? change : 0; }

HOOK faultline_end(void) {
  static uint64_t seen[SEEN_SLOTS];
  if (!call.depth || --call.depth || calls >= MOST_CALLS) return;
  add(END, 0, "", 0, 0);
  if (call.size > MOST_BYTES) return;
  uint64_t hash = 1;
  for (size_t at = 0; at < call.size; at++) hash = (hash ^ (unsigned char)call.bytes[at]) * 0x100000001b3u;
  if (seen[hash % SEEN_SLOTS] == hash) return;
  seen[hash % SEEN_SLOTS] = hash;
  const char *path = getenv("FAULTLINE_CAPTURE");
  // One write for each call, as other processes may append too.
  int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600) : -1;
  if (file >= 0) calls += write(file, call.bytes, call.size) > 0, close(file);
}
