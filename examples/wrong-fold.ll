; RUN: opt -passes=early-cse,instcombine,simplifycfg -S %s
;
; LLVM 19 takes a shift into the sign bit for a product with a negative number, when it folds a remainder.
; The program should print "-2 -2".

@format = constant [7 x i8] c"%d %d\0A\00"

define i32 @folded_well(i32 %x) {
  %eleven = mul nsw i32 %x, 11
  %three = mul nsw i32 %x, 3
  %rest = srem i32 %eleven, %three
  ret i32 %rest
}

define i32 @folded_badly(i32 %x) {
  %sign = shl nsw i32 %x, 31
  %seven = mul nsw i32 %x, 7
  %rest = srem i32 %sign, %seven
  ret i32 %rest
}

define i32 @main() {
  %well = call i32 @folded_well(i32 -1)
  %badly = call i32 @folded_badly(i32 -1)
  call i32 (ptr, ...) @printf(ptr @format, i32 %well, i32 %badly)
  ret i32 0
}

declare i32 @printf(ptr, ...)
