const values = `
  Argument BasicBlock Constant ConstantInt ConstantFP ConstantExpr ConstantVector ConstantDataVector ConstantAggregateZero
  ConstantPointerNull UndefValue PoisonValue GlobalValue GlobalAlias GlobalVariable Function Instruction Operator
  OverflowingBinaryOperator PossiblyExactOperator FPMathOperator GEPOperator BinaryOperator CastInst CmpInst ICmpInst
  FCmpInst SelectInst PHINode CallBase CallInst IntrinsicInst LoadInst StoreInst GetElementPtrInst AllocaInst TruncInst
  ZExtInst SExtInst ShuffleVectorInst InsertElementInst ExtractElementInst`;
const types = 'IntegerType PointerType StructType VectorType FixedVectorType ScalableVectorType';

const listOf = (names: string) => names.trim().split(/\s+/).join(', ');

/**
 * C++ for the end of the common header. A cast is ten calls deep, and one that is instantiated here is compiled once,
 * optimised, rather than in each file that uses it.
 */
export const commonCasts = `
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
namespace llvm::faultline {
template <class To, class From> void casts(From *from, const From *constant) {
  if constexpr (std::is_base_of_v<From, To>) {
    isa<To>(from), cast<To>(from), dyn_cast<To>(from);
    isa<To>(constant), cast<To>(constant), dyn_cast<To>(constant);
  }
}
template <class From, class... To> void castsFrom() { (casts<To, From>(nullptr, nullptr), ...); }
template <class... From> void valueCasts() { (castsFrom<From, ${listOf(values)}>(), ...); }
inline void commonCasts() {
  valueCasts<Value, User, Constant, Operator, Instruction>();
  castsFrom<Type, ${listOf(types)}>();
}
}
`;
