; RUN: llc -O2 %s
@dividend = global i32 -16

define i32 @main() {
  %x = load volatile i32, ptr @dividend
  %quotient = udiv i32 %x, 4
  %top = lshr i32 %quotient, 24
  store volatile i32 %quotient, ptr @dividend
  ret i32 %top
}
