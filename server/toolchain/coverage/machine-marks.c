// Linked into each instrumented LLVM tool beside runtime.c. In a run that leaves marks, it marks each machine
// instruction as it is made, changed, moved or printed. A crash prints the instruction that the code had in hand.
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

extern int faultlineLeavesMarks;
extern void (*faultlineOnDeath)(void);
void faultlineLeaveMark(uint32_t stackTime, const void *object);
void faultlineMarkChange(uintptr_t *frame, const void *object);

// flags.ts has the linker wrap each mangled name that follows a parenthesis. One that this LLVM lacks is left alone.
typedef void *Word;
#define WRAP(name, before, after)                                                                                      \
  extern Word __real_##name() __attribute__((weak));                                                                   \
  __attribute__((disable_tail_calls)) Word __wrap_##name(Word self, Word a, Word b, Word c, Word d, Word e, Word f, Word g) { \
    if (faultlineLeavesMarks) before;                                                                                  \
    Word result = __real_##name(self, a, b, c, d, e, f, g);                                                            \
    if (faultlineLeavesMarks) after;                                                                                   \
    return result;                                                                                                     \
  }
#define NOTHING (void)0
#define CHANGE(instruction) faultlineMarkChange(__builtin_frame_address(0), instruction)

enum { SLOTS = 1 << 18, PROBES = 8, MOST_FRAMES = 48 };
static Word instructions[SLOTS], beingBuilt;

static Word *slotOf(Word address) {
  Word *slot = &instructions[((uintptr_t)address * 0x9e3779b97f4a7c15u >> 40) % (SLOTS - PROBES)];
  for (int probe = 1; probe < PROBES && *slot && *slot != address; probe++) slot++;
  return slot;
}

extern Word standardError(void) __asm__("_ZN4llvm4errsEv") __attribute__((weak));
extern void printValue(Word, Word, bool) __asm__("_ZNK4llvm5Value5printERNS_11raw_ostreamEb") __attribute__((weak));
extern void printInstruction(Word, Word, bool, bool, bool, bool, Word) __asm__(
    "_ZNK4llvm12MachineInstr5printERNS_11raw_ostreamEbbbbPKNS_15TargetInstrInfoE") __attribute__((weak));

static void say(const char *text) {
  if (write(2, text, strlen(text)) < 0) _exit(0);
}

// Unoptimised code keeps its arguments at the top of its frame, above the slots that may be stale.
static _Unwind_Reason_Code printFirstInFrame(struct _Unwind_Context *context, void *data) {
  static int frames;
  Word **bottom = data, *top = (Word *)_Unwind_GetCFA(context);
  if (*bottom && top > *bottom && top - *bottom < 1 << 14)
    for (Word *word = top - 1; word >= *bottom; word--) {
      if (!*word || *slotOf(*word) != *word) continue;
      say("\nIn hand: "), printInstruction(*word, standardError(), true, false, true, false, 0), say("\n");
      return _URC_END_OF_STACK;
    }
  *bottom = top;
  return ++frames < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Printing broken code can crash or hang, which must not hide the compiler's own death.
static void printInHand(void) {
  if (fork() == 0) {
    for (int number = 1; number <= SIGALRM; number++) signal(number, SIG_DFL);
    alarm(2);
    if (beingBuilt) say("\nIn hand of the builder: "), printValue(beingBuilt, standardError(), false), say("\n");
    else _Unwind_Backtrace(printFirstInFrame, &(Word *){0});
    _exit(0);
  }
  wait(0);
}

// An odd address marks the making of an instruction.
#define MADE (*slotOf(result) = result, faultlineOnDeath = printInHand, CHANGE((char *)result + 1))
WRAP(_ZN4llvm15MachineFunction18CreateMachineInstrERKNS_11MCInstrDescENS_8DebugLocEb, NOTHING, MADE)
WRAP(_ZN4llvm15MachineFunction17CloneMachineInstrEPKNS_12MachineInstrE, NOTHING, MADE)
WRAP(_ZN4llvm12MachineInstr10addOperandERKNS_14MachineOperandE, NOTHING, CHANGE(self))
WRAP(_ZN4llvm12MachineInstr10addOperandERNS_15MachineFunctionERKNS_14MachineOperandE, NOTHING, CHANGE(self))
WRAP(_ZN4llvm12MachineInstr7setDescERKNS_11MCInstrDescE, NOTHING, CHANGE(self))

// The second word of an operand is its instruction, and that of an instruction is the next in its block.
#define SECOND(object) ((Word *)object)[1]
WRAP(_ZN4llvm14MachineOperand6setRegENS_8RegisterE, NOTHING, if (SECOND(self)) CHANGE(SECOND(self)))
WRAP(_ZN4llvm12ilist_traitsINS_12MachineInstrEE21transferNodesFromListERS2_NS_14ilist_iteratorINS_12ilist_detail12node_optionsIS1_Lb1ELb1EvLb0EvEELb0ELb0EEES8_,
     for (Word moved = b; moved != c; moved = SECOND(moved)) CHANGE(moved), NOTHING)

WRAP(_ZNK4llvm12MachineInstr5printERNS_11raw_ostreamERNS_17ModuleSlotTrackerEbbbbPKNS_15TargetInstrInfoE,
     faultlineLeaveMark(0, self), NOTHING)
WRAP(_ZN4llvm19SelectionDAGBuilder5visitERKNS_11InstructionE, (beingBuilt = a, faultlineOnDeath = printInHand), beingBuilt = 0)
