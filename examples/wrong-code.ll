; RUN: opt -passes=sroa,constraint-elimination,simplifycfg -S %s
;
; LLVM 19 folds the comparison, because a product of the constants overflows in its reasoning.
; The program should print "zero".

@zero = constant [5 x i8] c"zero\00"
@other = constant [6 x i8] c"other\00"

define ptr @describe(i64 %debt) {
  %owes = icmp slt i64 %debt, 0
  br i1 %owes, label %settle, label %done

settle:
  %balance = add nsw i64 %debt, 4000000
  %scaled = mul nsw i64 %balance, -2000000
  %rescaled = mul nsw i64 %scaled, 2000000
  %positive = icmp sgt i64 %rescaled, 0
  %word = select i1 %positive, ptr @other, ptr @zero
  ret ptr %word

done:
  ret ptr @other
}

define i32 @main() {
  %word = call ptr @describe(i64 -4000000)
  call i32 @puts(ptr %word)
  ret i32 0
}

declare i32 @puts(ptr)
