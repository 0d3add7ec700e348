// Linked into the instrumented opt. It records what the passes ask of LLVM's analyses, and what they are told.
//
// The signatures differ between releases, so answer-hooks.ts writes a stand-in for each overload that the existing
// library has of the functions that a line `// Hooks: …` names. Each calls `record` with the note below that line.
//
// It does nothing unless FAULTLINE_ANSWERS names a path. answer-log.ts reads the lines of JSON that it writes there:
// the module whenever it has changed, and each answer that says something, with the place at which it must hold.
#include "tracing.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LazyValueInfo.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/KnownBits.h"
#if __has_include("llvm/Support/KnownFPClass.h")
#include "llvm/Support/KnownFPClass.h"
#endif
#include <map>

namespace answers {
constexpr size_t mostAnswers = 20000, mostInstructions = 2000, mostBytes = 16 << 20;

template <class T> using Same = T;
template <class T> auto assumesCondition(const T &query, int) -> decltype(query.CC != nullptr) { return query.CC; }
template <class T> bool assumesCondition(const T &, long) { return false; }

/** The arguments of a call by their types, which is all that the overloads have in common. */
struct Question {
  StringRef name;
  SmallVector<const Value *> values;
  SmallVector<const MemoryLocation *> locations;
  SmallVector<Type *> types;
  SmallVector<bool> flags;
  const Instruction *instruction = nullptr;
  const APInt *lanes = nullptr;
  const KnownBits *known = nullptr;
  const Loop *loop = nullptr;
  const SCEV *expression = nullptr;
  ScalarEvolution *evolution = nullptr;
  std::optional<unsigned> predicate;
  /** The answer rests on something that need not be so in a run. */
  bool isHypothetical = false, hasFastMathFlags = false;

  template <class T> void take(T &given) {
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_convertible_v<T, const Instruction *>) instruction = given;
    else if constexpr (std::is_convertible_v<T, const BasicBlock *>) return;
    else if constexpr (std::is_convertible_v<T, const Value *>) values.push_back(given);
    else if constexpr (std::is_convertible_v<T, const SCEV *>) expression = given;
    else if constexpr (std::is_convertible_v<T, const Loop *>) loop = given;
    else if constexpr (std::is_same_v<Plain, ScalarEvolution *>) evolution = given;
    else if constexpr (std::is_same_v<Plain, Type *>) types.push_back(given);
    else if constexpr (std::is_same_v<Plain, FastMathFlags>) hasFastMathFlags = given.any();
    else if constexpr (std::is_same_v<Plain, bool>) flags.push_back(given);
    else if constexpr (std::is_same_v<Plain, APInt>) lanes = &given;
    else if constexpr (std::is_same_v<Plain, KnownBits>) known = &given;
    else if constexpr (std::is_same_v<Plain, MemoryLocation>) locations.push_back(&given);
    else if constexpr (std::is_same_v<Plain, AAQueryInfo>) isHypothetical = given.Depth > 1 || given.MayBeCrossIteration;
    else if constexpr (std::is_same_v<Plain, SimplifyQuery>) {
      isHypothetical = assumesCondition(given, 0);
      if (!instruction) instruction = given.CxtI;
    } else if constexpr (std::is_convertible_v<T, CmpInst::Predicate>) predicate = (CmpInst::Predicate)given;
    else if constexpr (std::is_same_v<Plain, unsigned>) predicate = predicate.value_or(given);
  }
};

/** What an answer says of some values. With no kind, it says nothing. */
struct Claim {
  const char *kind = nullptr;
  SmallVector<const Value *> values;
  const Instruction *context = nullptr;
  json::Object details;
  /** Asks the same of an operand, as the analysis did through functions that no hook can stand in for. */
  void (*ask)(const Instruction *, const DataLayout &) = nullptr;
  /** For a count of iterations. */
  const Instruction *inHeader = nullptr;
};

FILE *log;
size_t count, bytes;
/** Those of the calls within the current one. */
json::Array *inner;

struct Snapshot {
  hash_code hash;
  bool isValid;
  size_t number;
  DominatorTree tree;
  std::unique_ptr<ModuleSlotTracker> slots;
  DenseMap<const Instruction *, int64_t> places;
  std::map<std::string, size_t> known;
  std::map<std::pair<const Value *, void *>, json::Array> askedAgain;
};

bool isRecording() {
  // The fork server sets the variable just before main, and no analysis runs earlier.
  static bool hasLooked;
  if (!std::exchange(hasLooked, true) && getenv("FAULTLINE_ANSWERS")) log = fopen(getenv("FAULTLINE_ANSWERS"), "w");
  return log && count < mostAnswers && bytes < mostBytes;
}

template <class Print> std::string textOf(Print print) {
  std::string text;
  raw_string_ostream out(text);
  print(out);
  return out.str();
}

std::string numberOf(const APInt &number) {
  return textOf([&](raw_ostream &out) { number.print(out, false); });
}

void write(json::Object line) {
  std::string text = textOf([&](raw_ostream &out) { out << json::Value(std::move(line)) << '\n'; });
  bytes += fwrite(text.data(), 1, text.size(), log), fflush(log);
}

/** Null while the function is half built. */
Snapshot *snapshotOf(Function &function) {
  static auto &latest = *new std::map<Function *, Snapshot>;
  static size_t written;
  hash_code hash = hash_value(stateOf(function).flags);
  size_t size = 0;
  for (BasicBlock &block : function) {
    if (block.empty() || !block.back().isTerminator()) return nullptr;
    for (Instruction &instruction : block) {
      if (++size > mostInstructions) return nullptr;
      State state = stateOf(instruction);
      hash = hash_combine(hash, &instruction, state.block, instruction.getOpcode(), state.flags, state.detail,
                          hash_combine_range(state.operands.begin(), state.operands.end()));
    }
  }
  Snapshot &snapshot = latest[&function];
  if (snapshot.hash == hash) return snapshot.isValid ? &snapshot : nullptr;
  snapshot.hash = hash, snapshot.isValid = !verifyFunction(function), snapshot.number = written;
  snapshot.places.clear(), snapshot.known.clear(), snapshot.askedAgain.clear();
  if (!snapshot.isValid) return nullptr;
  written++;
  snapshot.tree.recalculate(function);
  snapshot.slots = std::make_unique<ModuleSlotTracker>(function.getParent(), false);
  snapshot.slots->incorporateFunction(function);
  for (BasicBlock &block : function)
    for (Instruction &instruction : block) snapshot.places.try_emplace(&instruction, snapshot.places.size());
  write(json::Object{{"module", json::fixUTF8(textOf([&](raw_ostream &out) { function.getParent()->print(out, nullptr); }))}});
  return &snapshot;
}

const Instruction *pastPhis(const Instruction *instruction) {
  while (instruction && (isa<PHINode>(instruction) || instruction->isEHPad())) instruction = instruction->getNextNode();
  return instruction;
}

/** The first instruction before which the context has been reached and all values are there. Null if there is none. */
const Instruction *placeOf(const Claim &claim, const Function &function, Snapshot &snapshot) {
  const Instruction *place = pastPhis(&function.getEntryBlock().front());
  auto moveTo = [&](const Instruction *other) {
    if (!other || !snapshot.places.count(other) || !snapshot.tree.isReachableFromEntry(other->getParent())) return false;
    auto precedes = [&](const Instruction *a, const Instruction *b) {
      return a->getParent() == b->getParent() ? snapshot.places[a] <= snapshot.places[b]
                                              : snapshot.tree.dominates(a->getParent(), b->getParent());
    };
    if (precedes(place, other)) place = other;
    return precedes(other, place);
  };
  for (const Value *value : claim.values) {
    auto *argument = dyn_cast<Argument>(value);
    if ((argument && argument->getParent() != &function) || value->getType()->isVoidTy()) return nullptr;
    if (isa<Instruction>(value) && !moveTo(pastPhis(cast<Instruction>(value)->getNextNode()))) return nullptr;
  }
  return !claim.context || moveTo(pastPhis(claim.context)) ? place : nullptr;
}

Function *functionOf(const Claim &claim) {
  const Function *found = nullptr;
  SmallVector<const Value *> all = claim.values;
  all.push_back(claim.context);
  for (const Value *value : all) {
    if (auto *argument = dyn_cast_or_null<Argument>(value)) found = argument->getParent();
    auto *instruction = dyn_cast_or_null<Instruction>(value);
    if (instruction && !(found = instruction->getParent() ? instruction->getFunction() : nullptr)) return nullptr;
  }
  return found && found->getParent() ? const_cast<Function *>(found) : nullptr;
}

void unrecorded(function_ref<void()> work) {
  static function_ref<void()> next;
  next = work, faultlineUnrecorded([] { next(); });
}

/** Returns the numbers of the outermost answers that were written for this call. */
json::Array save(const Question &question, Claim claim, uint32_t start, json::Array within) {
  Stack stack;
  capture(stack);
  Snapshot *snapshot = nullptr;
  const Instruction *place = nullptr;
  unrecorded([&] {
    Function *function = claim.kind && !question.isHypothetical ? functionOf(claim) : nullptr;
    if (function && (snapshot = snapshotOf(*function))) place = placeOf(claim, *function, *snapshot);
  });
  if (!place) return within;
  if (auto *user = claim.ask ? dyn_cast<Instruction>(claim.values[0]) : nullptr) {
    for (const Value *operand : user->operands()) {
      if (!isa<Instruction>(operand)) continue;
      auto [entry, isNew] = snapshot->askedAgain.try_emplace({operand, (void *)claim.ask});
      json::Array *outer = std::exchange(inner, &entry->second);
      if (isNew) claim.ask(cast<Instruction>(operand), user->getModule()->getDataLayout());
      inner = outer;
      within.insert(within.end(), entry->second.begin(), entry->second.end());
    }
  }
  size_t number;
  unrecorded([&] {
    json::Array values;
    for (const Value *value : claim.values)
      values.push_back(json::fixUTF8(textOf([&](raw_ostream &out) { value->printAsOperand(out, true, *snapshot->slots); })));
    json::Object line = std::move(claim.details);
    line["kind"] = claim.kind, line["values"] = std::move(values), line["snapshot"] = snapshot->number;
    line["function"] = textOf([&](raw_ostream &out) { place->getFunction()->printAsOperand(out, false); });
    line["place"] = snapshot->places[place];
    if (claim.inHeader) line["header"] = snapshot->places[claim.inHeader];
    if (question.lanes) line["lanes"] = numberOf(*question.lanes);
    std::string key = textOf([&](raw_ostream &out) { out << json::Value(json::Object(line)) << within.size(); });
    auto [entry, isNew] = snapshot->known.try_emplace(key, count);
    number = entry->second;
    if (!isNew) return;
    line["asked"] = question.name, line["start"] = start, line["end"] = stack.time, line["inner"] = std::move(within);
    line["stack"] = json::Array(ArrayRef(stack.addresses, stack.count));
    line["isOutermost"] = !inner;
    write(std::move(line)), count++;
  });
  return json::Array{number};
}

struct Nothing {};

template <class Note, class Call, class... Arguments>
auto record(const char *name, Note note, Call call, Arguments &...arguments) -> decltype(call()) {
  json::Array within, *outer = std::exchange(inner, &within);
  uint32_t start = faultlineNow;
  auto finish = [&](const auto &result) {
    inner = outer;
    Question question{name};
    Claim claim;
    unrecorded([&] { (question.take(arguments), ...), claim = note(question, result); });
    json::Array saved = save(question, std::move(claim), start, std::move(within));
    if (outer) outer->insert(outer->end(), saved.begin(), saved.end());
  };
  if constexpr (std::is_void_v<decltype(call())>) {
    call(), finish(Nothing{});
  } else {
    decltype(call()) result = call();
    finish(result);
    return result;
  }
}

bool isInteger(const Value *value) { return value->getType()->isIntOrIntVectorTy(); }
Claim claimOf(const char *kind, const Question &asked, json::Object details = {}) {
  if (all_of(asked.values, [](const Value *value) { return isa<Constant>(value); })) return {};
  return {kind, asked.values, asked.instruction, std::move(details)};
}
Claim askingOperands(Claim claim, decltype(Claim::ask) ask) { return claim.ask = ask, claim; }

// Hooks: computeKnownBits
const auto knownBits = [](const Question &asked, const auto &result) -> Claim {
  const KnownBits *known = asked.known;
  if constexpr (std::is_same_v<decltype(result), const KnownBits &>) known = &result;
  if (!known || known->isUnknown() || !isInteger(asked.values[0])) return {};
  return askingOperands(claimOf("known bits", asked, json::Object{{"zeros", numberOf(known->Zero)}, {"ones", numberOf(known->One)}}),
                        [](auto *operand, auto &layout) { if (isInteger(operand)) (void)computeKnownBits(operand, layout); });
};

// Hooks: ComputeNumSignBits
const auto signBits = [](const Question &asked, unsigned bits) -> Claim {
  if (bits <= 1 || !isInteger(asked.values[0])) return {};
  return askingOperands(claimOf("sign bits", asked, json::Object{{"count", bits}}),
                        [](auto *operand, auto &layout) { if (isInteger(operand)) ComputeNumSignBits(operand, layout); });
};

// Hooks: isKnownNonZero
const auto nonZero = [](const Question &asked, bool holds) -> Claim {
  if (!holds) return {};
  return askingOperands(claimOf("non-zero", asked),
                        [](auto *operand, auto &layout) { if (isInteger(operand)) isKnownNonZero(operand, layout); });
};

// Hooks: isKnownToBeAPowerOfTwo
const auto powerOfTwo = [](const Question &asked, bool holds) -> Claim {
  return holds ? claimOf("powers of two", asked, json::Object{{"orZero", asked.flags[0]}}) : Claim{};
};

// Hooks: isGuaranteedNotToBePoison isGuaranteedNotToBeUndefOrPoison
const auto notPoison = [](const Question &asked, bool holds) -> Claim {
  if (!holds) return {};
  return askingOperands(claimOf("not poison", asked), [](auto *operand, auto &) { isGuaranteedNotToBePoison(operand); });
};

// Hooks: impliesPoison
const auto impliedPoison = [](const Question &asked, bool holds) { return holds ? claimOf("implied poison", asked) : Claim{}; };

// Hooks: isKnownNonEqual
const auto unequal = [](const Question &asked, bool holds) { return holds ? claimOf("unequal values", asked) : Claim{}; };

// Hooks: isKnownInversion
const auto inverted = [](const Question &asked, bool holds) { return holds ? claimOf("inverted conditions", asked) : Claim{}; };

// Hooks: computeKnownFPClass
const auto floatClasses = [](const Question &asked, const auto &known) -> Claim {
  // Such flags are a user's, and say nothing of the value itself.
  if (asked.hasFastMathFlags || known.KnownFPClasses == fcAllFlags || !asked.values[0]->getType()->isFPOrFPVectorTy()) return {};
  return claimOf("floating-point classes", asked, json::Object{{"classes", (unsigned)known.KnownFPClasses}});
};

Claim rangeOf(Claim claim, const ConstantRange &range) {
  if (range.isFullSet() || !claim.kind || !isInteger(claim.values[0])) return {};
  return claim.details = json::Object{{"lower", numberOf(range.getLower())}, {"upper", numberOf(range.getUpper())}}, claim;
}

// Hooks: computeConstantRange LazyValueInfo::getConstantRange
const auto constantRange = [](const Question &asked, const ConstantRange &range) { return rangeOf(claimOf("ranges", asked), range); };

// Hooks: ScalarEvolution::getRangeRef
const auto evolutionRange = [](const Question &asked, const ConstantRange &range) -> Claim {
  ArrayRef<Value *> values = asked.evolution->getSCEVValues(asked.expression);
  return values.empty() || isa<Constant>(values[0]) ? Claim{} : rangeOf({"SCEV ranges", {values[0]}}, range);
};

// Hooks: isImpliedCondition
const auto impliedCondition = [](const Question &asked, const std::optional<bool> &implied) -> Claim {
  if (!implied || asked.values.size() != 2) return {};
  return claimOf("implied conditions", asked, json::Object{{"given", asked.flags[0]}, {"implied", *implied}});
};

// Hooks: matchSelectPattern
const auto selectPattern = [](const Question &asked, const SelectPatternResult &pattern) -> Claim {
  std::map<SelectPatternFlavor, StringRef> names = {{SPF_SMIN, "smin"}, {SPF_SMAX, "smax"}, {SPF_UMIN, "umin"}, {SPF_UMAX, "umax"}};
  if (!names.count(pattern.Flavor) || asked.values[0]->getType() != asked.values[1]->getType()) return {};
  return claimOf("select patterns", asked, json::Object{{"operation", names[pattern.Flavor]}});
};

// Hooks: simplifyInstruction ConstantFoldInstruction
const auto simplified = [](const Question &asked, const Value *result) -> Claim {
  return result ? Claim{"simplified values", {asked.instruction, result}} : Claim{};
};

// Hooks: simplifyAddInst simplifySubInst simplifyMulInst simplifyUDivInst simplifySDivInst simplifyURemInst simplifySRemInst simplifyAndInst simplifyOrInst simplifyXorInst simplifyShlInst simplifyLShrInst simplifyAShrInst simplifyFAddInst simplifyFSubInst simplifyFMulInst simplifyFDivInst simplifyICmpInst simplifyFCmpInst simplifySelectInst
const auto simplifiedOperation = [](const Question &asked, const Value *result) -> Claim {
  // Passes also ask about operations that are not in the IR, and so have no value.
  const Instruction *own = asked.instruction;
  if (!result || !own || !asked.name.equals_insensitive("simplify" + std::string(own->getOpcodeName()) + "Inst")) return {};
  if (!equal(own->operand_values(), asked.values)) return {};
  auto *comparison = dyn_cast<CmpInst>(own);
  return comparison && asked.predicate != comparison->getPredicate() ? Claim{} : Claim{"simplified values", {own, result}};
};

// Hooks: simplifyWithOpReplaced
const auto substituted = [](const Question &asked, const Value *result) -> Claim {
  if (!result) return {};
  return {"substitutions", {asked.values[0], result, asked.values[1], asked.values[2]}, asked.instruction};
};

// Hooks: getPointersDiff
const auto pointerDistance = [](const Question &asked, const auto &distance) -> Claim {
  Claim claim = distance ? claimOf("pointer distances", asked) : Claim{};
  Function *function = functionOf(claim);
  if (!function || asked.types[0]->isScalableTy()) return {};
  uint64_t size = function->getParent()->getDataLayout().getTypeStoreSize(asked.types[0]);
  return claim.details = json::Object{{"size", size}, {"distance", std::to_string(*distance)}}, claim;
};

// Hooks: BasicAAResult::alias
const auto aliasing = [](const Question &asked, AliasResult result) -> Claim {
  if (result != AliasResult::NoAlias && result != AliasResult::MustAlias) return {};
  Claim claim{"alias results", {}, asked.instruction};
  json::Array sizes;
  for (const MemoryLocation *location : asked.locations) {
    if (!location->Size.isPrecise() || location->Size.isScalable()) return {};
    claim.values.push_back(location->Ptr), sizes.push_back(location->Size.getValue().getFixedValue());
  }
  return claim.details = json::Object{{"sizes", std::move(sizes)}, {"mustAlias", result == AliasResult::MustAlias}}, claim;
};

/** As `[operation, bits, operands…]`. Each unknown is added to the values. Null for what varies in a loop. */
json::Value treeOf(const SCEV *expression, ScalarEvolution &evolution, Claim &claim) {
  std::map<SCEVTypes, StringRef> names = {
      {scTruncate, "resize"}, {scZeroExtend, "resize"}, {scPtrToInt, "resize"}, {scSignExtend, "sext"}, {scAddExpr, "add"},
      {scMulExpr, "mul"},     {scUDivExpr, "udiv"},     {scUMaxExpr, "umax"},   {scSMaxExpr, "smax"},   {scUMinExpr, "umin"},
      {scSMinExpr, "smin"},   {scSequentialUMinExpr, "umin_seq"}};
  if (isa<SCEVCouldNotCompute>(expression)) return nullptr;
  uint64_t bits = evolution.getTypeSizeInBits(expression->getType());
  if (auto *constant = dyn_cast<SCEVConstant>(expression)) return json::Array{"constant", bits, numberOf(constant->getAPInt())};
  if (auto *unknown = dyn_cast<SCEVUnknown>(expression)) {
    if (!unknown->getValue()) return nullptr;
    claim.values.push_back(unknown->getValue());
    return json::Array{"value", bits, claim.values.size() - 1};
  }
  if (!names.count(expression->getSCEVType())) return nullptr;
  json::Array tree{names[expression->getSCEVType()], bits};
  for (const SCEV *operand : expression->operands()) {
    tree.push_back(treeOf(operand, evolution, claim));
    if (tree.back().kind() == json::Value::Null) return nullptr;
  }
  return tree;
}

// Hooks: ScalarEvolution::computeExitLimit
const auto tripCount = [](const Question &asked, const auto &limit) -> Claim {
  BasicBlock *entry = asked.loop->getLoopPredecessor();
  if (!entry || entry->empty() || !limit.Predicates.empty()) return {};
  Claim claim{"trip counts", {}, &entry->back()};
  claim.inHeader = pastPhis(&asked.loop->getHeader()->front());
  json::Array counts;
  for (const SCEV *count : {(const SCEV *)limit.ExactNotTaken, (const SCEV *)limit.ConstantMaxNotTaken}) {
    json::Value tree = treeOf(count, *asked.evolution, claim);
    if (tree.kind() == json::Value::Null) continue;
    counts.push_back(json::Object{{"tree", std::move(tree)},
                                  {"text", json::fixUTF8(textOf([&](raw_ostream &out) { out << *count; }))},
                                  {"isExact", count == limit.ExactNotTaken && asked.loop->getExitingBlock()}});
  }
  if (counts.empty()) return {};
  std::string loop = textOf([&](raw_ostream &out) { asked.loop->getHeader()->printAsOperand(out, false); });
  return claim.details = json::Object{{"counts", std::move(counts)}, {"loop", json::fixUTF8(loop)}}, claim;
};
} // namespace answers
