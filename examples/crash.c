// RUN: clang -O2 -c %s
//
// LLVM 19 fails an assertion when it factors a constant address out of a sum of shifts.

char table[16];

static unsigned long times_forty(unsigned long value) { return (value << 3) + (value << 5); }

unsigned long bucket(void) { return times_forty((unsigned long)table); }
