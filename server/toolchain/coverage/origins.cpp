// Linked into the instrumented opt, and compiled against the checkout's headers. It records who changes the IR.
//
// No list of LLVM's mutators could be complete, as most are inline. So each User gets read-only pages of its own. A write
// faults, which gives its stack, and at the next block the instruction is compared with what it was.
//
// It does nothing unless FAULTLINE_ORIGINS names a path. origin-log.ts reads the files that it writes there:
//   PATH.before, PATH.after   the module, with a line `;@ ID BLOCK OPERANDS…` above each function and instruction
//   PATH.events               lines that start with stack, event, held, object or full
// FAULTLINE_FOLLOW names one allocation by its number. Each write to it is an event too.
#include "tracing.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/Support/FormattedStream.h"
#include "llvm/Support/SaveAndRestore.h"
#include <csignal>
#include <cstdio>
#include <map>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unordered_map>

Module *faultlineModule;

namespace {
// Pages of differing protection count against the kernel's limit of about 65,000 mappings.
constexpr size_t mostBytes = 192 << 20, mostFaults = 400000, mostDirty = 1 << 16;

/** One allocation: a User with its operands, or the operands that hang off a phi. */
struct Region {
  char *start;
  size_t size;
  User *user;
  bool isWritable, isFreed, isNew;
  State state;
};

/** One of the compiler's own objects, such as a recipe of a VPlan. */
struct Allocation {
  uint32_t number, count, addresses[12];
};

struct Write {
  Region *region;
  Stack stack;
};

const char *path;
FILE *events;
Module *&traced = faultlineModule;
char *arena;
size_t pageSize, usedBytes, faults, dirtyCount;
Region **regionOfPage;
Write *dirty;
bool takesNextAllocation, hasStarted, hasEnded;
User *hangingOff;
std::unordered_map<void *, Allocation> *allocations;
uint32_t allocationCount, numberToFollow;
Region *followed;
bool isBusy;

Region *regionAt(const void *address) {
  size_t offset = (uintptr_t)address - (uintptr_t)arena;
  return offset < usedBytes ? regionOfPage[offset / pageSize] : nullptr;
}

/** From 1. It reads nothing, so the value may have been deleted. */
long pageOf(const void *address) { return regionAt(address) ? (regionAt(address)->start - arena) / pageSize + 1 : 0; }

/** Positive for an instruction or a function, negative for an argument or a block, and 0 for a constant. */
long idOf(const Value *value) {
  static auto &others = *new std::map<const Value *, long>;
  if (!value || !(isa<Instruction>(value) || isa<Function>(value) || isa<Argument>(value) || isa<BasicBlock>(value)))
    return 0;
  if (regionAt(value)) return pageOf(value);
  return others.emplace(value, -(long)others.size() - 1).first->second;
}

void record(const User *user, const char *aspect, const Stack &stack, const Value *from = 0, const Value *to = 0) {
  static auto &known = *new std::map<std::vector<uint32_t>, size_t>;
  auto [entry, isNew] = known.emplace(std::vector(stack.addresses, stack.addresses + stack.count), known.size());
  if (isNew) {
    fputs("stack", events);
    for (uint32_t address : entry->first) fprintf(events, " %u", address);
    fputc('\n', events);
  }
  std::string constant;
  raw_string_ostream text(constant);
  if (from && to && isa<Constant>(to)) to->printAsOperand(text);
  fprintf(events, "event %ld %s %u %zu %ld %ld %.200s\n", pageOf(user), aspect, stack.time, entry->second, pageOf(from),
          idOf(to), text.str().c_str());
}

void compare(User &user, const Stack &stack) {
  State &old = regionAt(&user)->state, now = stateOf(user);
  if (std::exchange(regionAt(&user)->isNew, false)) record(&user, "created", stack);
  if (now.flags != old.flags) record(&user, "flags", stack);
  if (now.detail != old.detail) record(&user, "detail", stack);
  // One new neighbour is the neighbour's doing.
  if (now.block && (now.block != old.block || (now.previous != old.previous && now.next != old.next)))
    record(&user, "placed", stack);
  old.operands.resize(now.operands.size());
  for (size_t index = 0; index < now.operands.size(); index++) {
    const Value *from = old.operands[index], *&to = now.operands[index];
    if (!to) to = from;
    else if (to != from) record(&user, "operand", stack, from, to);
  }
  old = std::move(now);
}

void protect(Region &region, bool isWritable) {
  region.isWritable = isWritable;
  mprotect(region.start, region.size, isWritable ? PROT_READ | PROT_WRITE : PROT_READ);
}

bool isOfInterest(const User &user) { return isa<Instruction>(user) || isa<Function>(user); }

void settle() {
  SaveAndRestore busy(isBusy, true);
  size_t unbuilt = 0;
  for (size_t index = 0; index < dirtyCount; index++) {
    Region &region = *dirty[index].region;
    if (region.isFreed) continue;
    if (&region == followed) record((User *)region.start, "detail", dirty[index].stack), protect(region, false);
    else if (!region.user || !region.user->getType()) dirty[unbuilt++] = dirty[index];
    else if (isOfInterest(*region.user)) compare(*region.user, dirty[index].stack), protect(region, false);
  }
  dirtyCount = unbuilt;
  faultlineOnNextBlock = unbuilt ? settle : nullptr;
}

void stopWatching() {
  hasEnded = true, dirtyCount = 0, faultlineOnNextBlock = nullptr;
  mprotect(arena, mostBytes, PROT_READ | PROT_WRITE);
}

void giveUp() {
  fputs("full\n", events), fflush(events);
  stopWatching();
}

void markDirty(Region &region) {
  if (dirtyCount == mostDirty || ++faults > mostFaults) return giveUp();
  Write &write = dirty[dirtyCount++];
  write.region = &region;
  capture(write.stack);
  faultlineOnNextBlock = settle;
}

int onFault(void *address) {
  Region *region = regionAt(address);
  if (!region || region->isWritable || hasEnded) return 0;
  protect(*region, true);
  markDirty(*region);
  return 1;
}

struct Ids : AssemblyAnnotationWriter {
  void emitFunctionAnnot(const Function *function, formatted_raw_ostream &out) override {
    out << ";@ " << idOf(function) << " 0";
    for (const Argument &argument : function->args()) out << ' ' << idOf(&argument);
    out << '\n';
  }
  void emitInstructionAnnot(const Instruction *instruction, formatted_raw_ostream &out) override {
    out << ";@ " << idOf(instruction) << ' ' << idOf(instruction->getParent());
    for (const Use &operand : instruction->operands()) out << ' ' << idOf(operand.get());
    out << '\n';
  }
};

void saveModule(const char *suffix) {
  std::string text;
  raw_string_ostream out(text);
  Ids ids;
  traced->print(out, &ids);
  FILE *file = fopen((std::string(path) + suffix).c_str(), "w");
  if (file) fwrite(out.str().data(), 1, text.size(), file), fclose(file);
}

void start() {
  hasStarted = true;
  for (size_t at = 0; at < usedBytes; at += regionAt(arena + at)->size) {
    Region &region = *regionAt(arena + at);
    if (region.isFreed || !region.user || !isOfInterest(*region.user)) continue;
    if (auto *function = dyn_cast<Function>(region.user)) traced = function->getParent();
    region.state = stateOf(*region.user);
    protect(region, false);
  }
  if (traced) saveModule(".before");
  if (const char *number = getenv("FAULTLINE_FOLLOW")) numberToFollow = atol(number);
  allocations = new std::unordered_map<void *, Allocation>;
}

void finish() {
  settle(), stopWatching(), fflush(events);
  saveModule(".after");
}

// Unoptimised code keeps a function's parameters just under its frame pointer.
_Unwind_Reason_Code recordHeld(_Unwind_Context *context, void *) {
#ifdef __aarch64__
  constexpr int framePointer = 29;
#else
  constexpr int framePointer = 6;
#endif
  static int depth;
  auto *frame = (User **)_Unwind_GetGR(context, framePointer), *top = (User **)_Unwind_GetCFA(context);
  if (_Unwind_GetIP(context) <= UINT32_MAX && frame > top && frame - top < 1 << 14) {
    fprintf(events, "held %lu", (unsigned long)_Unwind_GetIP(context));
    for (User **slot = frame - 1; slot >= top && slot >= frame - 6; slot--) {
      Region *region = regionAt(*slot);
      if (region && region->user == *slot && isa<Instruction>(*slot)) fprintf(events, " %ld", idOf(*slot));
    }
    fputc('\n', events);
    for (User **slot = frame - 1; slot >= top && slot >= frame - 6; slot--) {
      auto found = allocations->find(*slot);
      if (found == allocations->end()) continue;
      fprintf(events, "object %u", found->second.number);
      for (uint32_t index = 0; index < found->second.count; index++) fprintf(events, " %u", found->second.addresses[index]);
      fputc('\n', events);
    }
  }
  return ++depth < (int)mostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Printing broken IR can crash or hang, which must not hide the compiler's own death.
void onDeath() {
  if (!traced || hasEnded) return;
  faultlineOnFault = nullptr;
  mprotect(arena, mostBytes, PROT_READ | PROT_WRITE);
  fflush(events);
  if (fork() == 0) {
    for (int number : {SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGTRAP, SIGFPE}) signal(number, SIG_DFL);
    close(2), alarm(5), isBusy = true;
    _Unwind_Backtrace(recordHeld, nullptr), fflush(events);
    if (faultlineVerify) faultlineVerify();
    finish();
    _exit(0);
  }
  wait(nullptr);
  stopWatching();
}

// The fork server sets the variable just before main, and no User is made earlier.
bool isTracing() {
  static bool hasLooked;
  if (hasLooked) return arena && !hasEnded;
  hasLooked = true;
  if (!(path = getenv("FAULTLINE_ORIGINS")) || !(events = fopen((std::string(path) + ".events").c_str(), "w"))) return false;
  void *pages = mmap(0, mostBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return false;
  arena = (char *)pages, pageSize = sysconf(_SC_PAGESIZE);
  regionOfPage = new Region *[mostBytes / pageSize];
  dirty = new Write[mostDirty];
  faultlineOnFault = onFault, faultlineOnDeath = onDeath;
  return true;
}

void *allocate(size_t bytes) {
  SaveAndRestore busy(isBusy, true);
  size_t size = (bytes + pageSize - 1) / pageSize * pageSize;
  if (usedBytes + size > mostBytes) return giveUp(), nullptr;
  auto *region = new Region{arena + usedBytes, size, hangingOff, true, false, false, {}};
  for (; size; size -= pageSize, usedBytes += pageSize) regionOfPage[usedBytes / pageSize] = region;
  if (hasStarted && hangingOff) markDirty(*region);
  return region->start;
}

/** Notes who makes each object, for those that a crash turns out to hold. */
void *allocateObject(size_t size, void *(*real)(size_t), uintptr_t *frame) {
  SaveAndRestore busy(isBusy, true);
  Allocation made{++allocationCount};
  made.count = faultlineReturnAddresses(frame, made.addresses, std::size(made.addresses));
  void *object = made.number == numberToFollow ? allocate(size) : nullptr;
  if (object) protect(*(followed = regionAt(object)), false);
  else object = real(size);
  (*allocations)[object] = made;
  return object;
}

void *newUser(void *(*real)(size_t, size_t, size_t), size_t size, size_t operands, size_t descriptor) {
  takesNextAllocation = isTracing();
  auto *user = (User *)real(size, operands, descriptor);
  takesNextAllocation = false;
  Region *region = regionAt(user);
  if (!region) return user;
  region->user = user;
  if (hasStarted && !hasEnded) region->isNew = true, markDirty(*region);
  return user;
}

void hangOff(void (*real)(User *, unsigned, bool), User *user, unsigned count, bool isPhi) {
  takesNextAllocation = !hasEnded && regionAt(user);
  hangingOff = user;
  real(user, count, isPhi);
  takesNextAllocation = false, hangingOff = nullptr;
}

/** Pages are never used twice, so that an address stays an identity. */
bool release(void *address) {
  SaveAndRestore busy(isBusy, true);
  Region *region = regionAt(address);
  if (!region) return false;
  region->isFreed = true;
  static User *erased;
  if (hasStarted && !hasEnded && regionAt(erased = region->user) == region) {
    faultlineUnrecorded([] {
      Stack stack;
      capture(stack), record(erased, "erased", stack);
    });
  }
  return true;
}
} // namespace

#define WRAP_NEW(name)                                                                                                 \
  WRAP(name, void *, size_t size, size_t a, size_t b) { return newUser(__real_##name, size, a, b); }
#define WRAP_HANG_OFF(name)                                                                                            \
  WRAP(name, void, User *user, unsigned count, bool isPhi) { hangOff(__real_##name, user, count, isPhi); }

// User::operator new, up to LLVM 19 and since.
WRAP_NEW(_ZN4llvm4UsernwEm)
WRAP_NEW(_ZN4llvm4UsernwEmj)
WRAP_NEW(_ZN4llvm4UsernwEmjj)
WRAP_NEW(_ZN4llvm4UsernwEmNS0_26HungOffOperandsAllocMarkerE)
WRAP_NEW(_ZN4llvm4UsernwEmNS0_28IntrusiveOperandsAllocMarkerE)
WRAP_NEW(_ZN4llvm4UsernwEmNS0_41IntrusiveOperandsAndDescriptorAllocMarkerE)
WRAP_HANG_OFF(_ZN4llvm4User16allocHungoffUsesEjb)
WRAP_HANG_OFF(_ZN4llvm4User15growHungoffUsesEjb)

// The global operators new and delete.
extern "C" void *__real__Znwm(size_t), __real__ZdlPv(void *), __real__ZdlPvm(void *, size_t);
extern "C" void *__wrap__Znwm(size_t size) {
  void *pages = std::exchange(takesNextAllocation, false) ? allocate(size) : nullptr;
  if (pages || !allocations || isBusy || hasEnded) return pages ? pages : __real__Znwm(size);
  return allocateObject(size, __real__Znwm, (uintptr_t *)__builtin_frame_address(0));
}
extern "C" void __wrap__ZdlPv(void *address) {
  if (!release(address)) __real__ZdlPv(address);
}
extern "C" void __wrap__ZdlPvm(void *address, size_t size) {
  if (!release(address)) __real__ZdlPvm(address, size);
}

// opt calls this between reading the module and running the passes.
WRAP(_ZN4llvm11PassBuilder22registerModuleAnalysesERNS_15AnalysisManagerINS_6ModuleEJEEE, void, void *builder, void *manager) {
  if (arena && !hasStarted && !hasEnded) faultlineUnrecorded(start);
  __real__ZN4llvm11PassBuilder22registerModuleAnalysesERNS_15AnalysisManagerINS_6ModuleEJEEE(builder, manager);
}

WRAP(_ZN4llvm6ModuleD1Ev, void, Module *module) {
  if (module == traced && !hasEnded) faultlineUnrecorded(finish);
  __real__ZN4llvm6ModuleD1Ev(module);
}
