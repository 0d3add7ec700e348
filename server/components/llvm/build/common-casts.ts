// Instantiates LLVM's common casts once, in the precompiled header.

const values = `
  Argument BasicBlock Constant ConstantInt ConstantFP ConstantExpr ConstantVector ConstantDataVector ConstantAggregateZero
  ConstantPointerNull UndefValue PoisonValue GlobalValue GlobalAlias GlobalVariable Function Instruction Operator
  OverflowingBinaryOperator PossiblyExactOperator FPMathOperator GEPOperator BinaryOperator CastInst CmpInst ICmpInst
  FCmpInst SelectInst PHINode CallBase CallInst IntrinsicInst LoadInst StoreInst GetElementPtrInst AllocaInst TruncInst
  ZExtInst SExtInst ShuffleVectorInst InsertElementInst ExtractElementInst`;
const types = 'IntegerType PointerType StructType VectorType FixedVectorType ScalableVectorType';

const headers = ['llvm/IR/IntrinsicInst.h', 'llvm/IR/Operator.h'];

const listOf = (names: string) => names.trim().split(/\s+/).join(', ');

const instantiation = `
${headers.map((header) => `#include <${header}>`).join('\n')}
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

/**
 * C++ for the end of the common header, if the checkout has the classes. A cast is ten calls deep, and one that is
 * instantiated here is compiled once, optimised, rather than in each file that uses it.
 */
export const commonCasts = (hasHeader: (header: string) => boolean) => (headers.every(hasHeader) ? instantiation : '');
