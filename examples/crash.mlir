// MLIR 19 divides by this loop's step when it counts the iterations.
// RUN: mlir-opt %s --cse --canonicalize --symbol-dce
func.func @unrelated(%x: i32) -> i32 {
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}

func.func @fill(%buffer: memref<8xf32>, %value: f32) {
  %first = arith.constant 0 : index
  %size = arith.constant 8 : index
  %none = arith.subi %size, %size : index
  scf.forall (%i) = (%first) to (%size) step (%none) {
    memref.store %value, %buffer[%i] : memref<8xf32>
  }
  return
}
