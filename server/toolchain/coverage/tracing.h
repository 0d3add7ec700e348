// What the tracers that are linked into opt share.
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include <cstdio>
#include <unwind.h>

using namespace llvm;

// From runtime.c.
extern "C" {
extern int (*faultlineOnFault)(void *address);
extern void (*faultlineOnNextBlock)(), (*faultlineOnDeath)();
extern uint32_t faultlineNow;
uint32_t faultlineReturnAddresses(uintptr_t *frame, uint32_t *addresses, uint32_t most);
void faultlineUnrecorded(void (*work)());
}

// From origins.cpp: the module of a traced run.
extern Module *faultlineModule;

// From verifiers.cpp, where that compiles.
void faultlineVerify() __attribute__((weak));

namespace {
constexpr size_t mostFrames = 96;

struct Stack {
  uint32_t time, count, addresses[mostFrames];
};

/** What the printed form of an instruction depends on. */
struct State {
  const void *block, *previous, *next;
  size_t flags, detail;
  std::vector<const Value *> operands;
};

// The distribution's libraries have no frame pointers.
void capture(Stack &stack) {
  stack.time = faultlineNow, stack.count = 0;
  auto add = [](_Unwind_Context *context, void *data) {
    Stack &stack = *(Stack *)data;
    int isFaulting;
    uintptr_t address = _Unwind_GetIPInfo(context, &isFaulting) + (isFaulting != 0);
    if (address && address <= UINT32_MAX) stack.addresses[stack.count++] = address;
    return stack.count < mostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add, &stack);
}

struct Protected : Value {
  using Value::getSubclassDataFromValue;
};

// Since LLVM 23 they have a field of their own.
size_t fastMathBits(const User &user) {
  auto *math = user.getType() ? dyn_cast<FPMathOperator>(&user) : nullptr;
  if (!math) return 0;
  size_t bits = 0;
  for (bool flag : {math->hasAllowReassoc(), math->hasNoNaNs(), math->hasNoInfs(), math->hasNoSignedZeros(),
                    math->hasAllowReciprocal(), math->hasAllowContract(), math->hasApproxFunc()})
    bits = bits * 2 + flag;
  return bits;
}

// It may be half built or half destroyed, so this only reads fields.
State stateOf(const User &user) {
  State state{};
  auto mix = [&](size_t part) { state.detail = (state.detail ^ part) * 0x9e3779b97f4a7c15u; };
  if (auto *function = dyn_cast<Function>(&user)) state.flags = (size_t)function->getAttributes().getRawPointer();
  auto *instruction = dyn_cast<Instruction>(&user);
  if (!instruction) return state;
  if ((state.block = instruction->getParent())) {
    state.previous = std::prev(instruction->getIterator()).getNodePtr();
    state.next = std::next(instruction->getIterator()).getNodePtr();
  }
  state.flags = user.getRawSubclassOptionalData() * 2 + instruction->hasMetadataOtherThanDebugLoc();
  state.flags ^= fastMathBits(user) << 16;
  if (auto *call = dyn_cast<CallBase>(&user)) state.flags ^= (size_t)call->getAttributes().getRawPointer() << 8;
  mix((size_t)user.getType()), mix((user.*&Protected::getSubclassDataFromValue)());
  if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&user))
    for (int lane : shuffle->getShuffleMask()) mix(lane);
  if (auto *address = dyn_cast<GetElementPtrInst>(&user)) mix((size_t)address->getSourceElementType());
  if (!user.getOperandList()) return state;
  if (auto *phi = dyn_cast<PHINode>(&user))
    for (const BasicBlock *block : phi->blocks()) mix((size_t)block);
  for (const Use &operand : user.operands()) state.operands.push_back(operand.get());
  return state;
}
} // namespace

// flags.ts has the linker wrap each mangled name below. One that this LLVM lacks is left alone.
#define WRAP(name, Result, ...)                                                                                        \
  extern "C" Result __real_##name(__VA_ARGS__) __attribute__((weak));                                                  \
  extern "C" __attribute__((visibility("hidden"))) Result __wrap_##name(__VA_ARGS__)
