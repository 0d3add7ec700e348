// Lists the functions of LLVM that get no coverage.

import { ComponentSource } from '../../../toolchain/builder';

// Each instrumented block costs a call, and most blocks that run are those of containers, casts and accessors.
// `src:` entries only match a main file, so code from headers has to be matched by its mangled name.

/** Names in namespace `llvm` that start with one of these. */
const families = `
  SmallVector SmallPtrSet SmallSet SmallDense SmallString SmallBitVector SmallMapVector SparseSet SparseBitVector
  SparseMultiSet DenseMap DenseSet StringMap StringSet StringSwitch StringLiteral MapVector SetVector TinyPtrVector
  IndexedMap IntervalMap FoldingSet MutableArrayRef BitVector Bitfield bitfields_details PointerIntPair PointerUnion
  PointerLikeTypeTraits PointerSumType pointer_union_detail ilist iplist simple_ilist iterator_ filter_iterator
  mapped_iterator concat_iterator pointer_iterator pointee_iterator early_inc_iterator df_iterator po_iterator
  adl_ hash_ hashing isa_ cast_ dyn_cast simplify_type CastInfo CastIsPossible ValueIsPresent DefaultDoCastIfPossible
  NullableValueCastFailed ConstStrippingForwardingCast ForwardToPointerCast function_ref unique_function
  BumpPtrAllocator AllocatorBase MallocAllocator Recycl TrailingObjects trailing_objects DebugEpochBase
  TrackingStatistic NoopStatistic raw_ make_ OperandTraits FixedNumOperandTraits VariadicOperandTraits
  HungoffOperandTraits OptionalOperandTraits GraphTraits DomTreeBuilder DomTreeNodeBase DominatorTreeBase
  IntrusiveRefCnt RefCountedBase ManagedStatic BitmaskEnumDetail PredIterator SuccIterator`;

/** Names in namespace `llvm`. */
const names = `
  cl sys detail details support ArrayRef StringRef Twine APInt APSInt APFloat Align MaybeAlign TypeSize ElementCount
  isa cast isPresent unwrapValue all_of any_of none_of find find_if count_if is_contained reverse drop_begin zip
  enumerate map_range size sort append_range bit_cast bit_ceil bit_width countl_zero countr_zero countl_one countr_one
  popcount alignTo alignAddr isPowerOf2_32 isPowerOf2_64 Log2_32 Log2_64 SignExtend64 NextPowerOf2 maskTrailingOnes
  shouldReverseIterate Error Expected KnownBits`;

/** Members that only return or test a field. */
const accessors = `
  Value::getValueID Value::getType Value::getSubclassDataFromValue Value::use_iterator_impl Value::user_iterator_impl
  Type::getTypeID Type::getContext Type::getSubclassData Instruction::getOpcode Metadata::getMetadataID
  User::getOperandList User::getIntrusiveOperands User::getHungOffOperands User::getNumOperands User::OpFrom
  User::op_begin User::op_end Use::get Use::getUser Use::getNext SDValue::getNode SDValue::getResNo SDNode::getOpcode
  User::getOperand BinaryOperator::getOperand BinaryOperator::getOpcode Operator::getOpcode Value::hasOneUse
  Value::assertModuleIsMaterializedImpl Type::isIntegerTy Type::isPointerTy Type::isVectorTy Type::isIntOrIntVectorTy
  Type::getScalarType IntegerType::getBitWidth PatternMatch::match PatternMatch::bind_ty`;

export const words = (text: string) => text.trim().split(/\s+/);
export const mangled = (name: string) => name.replace(/(?:::)?(\w+)/g, (_, part: string) => `${part.length}${part}`);

/** The text of a file for `-fsanitize-coverage-ignorelist`. Its patterns read the same as globs and as regexes. */
export function ignoreList({ unmeasuredFunctions = [] }: ComponentSource): string {
  const inLlvm = [
    ...words(families).map((prefix) => `${prefix.length < 10 ? '[1-9]' : '[1-9][0-9]'}${prefix}`),
    ...words(families).flatMap((prefix) => (prefix.length < 10 ? [`[1-9][0-9]${prefix}`] : [])),
    ...[...words(names), ...words(accessors)].map(mangled),
  ];
  const scopes = ['St', 'Sa', '9__gnu_cxx', ...inLlvm.map((name) => `4llvm${name}`)];
  const patterns = [
    ...['N', 'NK'].flatMap((qualifier) => scopes.map((scope) => `_Z${qualifier}${scope}*`)),
    ...['St', 'ZSt', 'ZNSt', 'ZNKSt', 'NRSt', 'NOSt', 'NKRSt', 'nw', 'dl', 'NK4llvm3Usecv'].map(
      (start) => `_Z${start}*`,
    ),
    '_ZN4llvm*7classofE*',
    '_ZN4llvm[en][qe]*_iterator*',
    '_ZN4llvm[en][qe]ENS_9StringRef*',
    '_ZN4llvm[en][qe]ERKNS_16DenseMapIterator*',
    // These only put a pattern together.
    '_ZN4llvm12PatternMatch[1-9]m_*',
    '_ZN4llvm12PatternMatch[1-9][0-9]m_*',
    '_ZN4llvm12PatternMatch*C2E*',
    '__cxx_global_*',
    '_GLOBAL__sub_I_*',
    ...unmeasuredFunctions,
  ];
  return patterns.map((pattern) => `fun:${pattern}\n`).join('');
}
