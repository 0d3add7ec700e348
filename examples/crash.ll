; RUN: opt -passes=sroa,early-cse,instcombine,simplifycfg -S %s
;
; LLVM 19 fails an assertion when it factors a constant address out of a sum of shifts.

@table = external global [16 x i8]

define i64 @times_forty() {
  %slot = alloca i64
  store i64 ptrtoint (ptr @table to i64), ptr %slot
  %address = load i64, ptr %slot
  %times8 = shl i64 %address, 3
  %times32 = shl i64 %address, 5
  %sum = add i64 %times8, %times32
  ret i64 %sum
}
