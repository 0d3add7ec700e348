// Linked into the instrumented opt. It runs LLVM's own verifiers on the IR and on the cached analyses, where a traced
// run dies or its passes end.
//
// It does nothing unless FAULTLINE_VERIFY names a path. verifier-log.ts reads what it writes there: for each check, the
// byte 1, its name, the wait status of the process that ran it, a newline, and what it printed.
#include "tracing.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Verifier.h"
#include <csignal>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {
FunctionAnalysisManager *analyses;

/** A verifier aborts, or crashes on half-built IR, so each has a process of its own. Returns whether it passed. */
bool check(FILE *log, const char *name, function_ref<bool(Function &)> holdsFor) {
  int printed = memfd_create("printed", 0), status = 0;
  if (fork() == 0) {
    for (int number : {SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGTRAP, SIGFPE}) signal(number, SIG_DFL);
    dup2(printed, 1), dup2(printed, 2), alarm(2);
    for (Function &function : *faultlineModule)
      if (!function.isDeclaration() && !holdsFor(function)) errs().flush(), _exit(1);
    _exit(0);
  }
  wait(&status);
  char text[8192];
  int length = std::max<int>(0, pread(printed, text, sizeof text, 0));
  fprintf(log, "\1%s %d\n%.*s", name, status, length, text), fflush(log), close(printed);
  return status == 0;
}

template <class Analysis> auto *cached(Function &function) { return analyses->getCachedResult<Analysis>(function); }
} // namespace

// A check that builds on one that fails is left out.
void faultlineVerify() {
  const char *path = getenv("FAULTLINE_VERIFY");
  FILE *log = path && analyses && faultlineModule ? fopen(path, "w") : nullptr;
  if (!log) return;
  auto hasTerminators = [](Function &function) {
    return all_of(function, [](BasicBlock &block) { return !block.empty() && block.back().isTerminator(); });
  };
  if (!all_of(*faultlineModule, hasTerminators)) return (void)fclose(log);
  bool isValid = check(log, "IR", [](Function &function) { return !verifyFunction(function, &errs()); });
  bool hasDominators = check(log, "dominators", [](Function &function) {
    auto *tree = cached<DominatorTreeAnalysis>(function);
    return !tree || tree->verify(DominatorTree::VerificationLevel::Fast);
  });
  bool hasLoops = hasDominators && check(log, "loops", [](Function &function) {
    DominatorTree tree(function);
    if (auto *loops = cached<LoopAnalysis>(function)) loops->verify(tree);
    return true;
  });
  if (hasDominators) check(log, "MemorySSA", [](Function &function) {
    if (auto *result = cached<MemorySSAAnalysis>(function)) result->getMSSA().verifyMemorySSA(MemorySSA::VerificationLevel::Full);
    return true;
  });
  if (hasLoops && isValid) {
    check(log, "LCSSA", [](Function &function) {
      DominatorTree tree(function);
      LoopInfo loops(tree);
      return all_of(loops, [&](Loop *loop) { return loop->isRecursivelyLCSSAForm(tree, loops); });
    });
    check(log, "SCEV", [](Function &function) {
      if (auto *evolution = cached<ScalarEvolutionAnalysis>(function)) evolution->verify();
      return true;
    });
  }
  fclose(log);
}

WRAP(_ZN4llvm11PassBuilder24registerFunctionAnalysesERNS_15AnalysisManagerINS_8FunctionEJEEE, void, void *builder, FunctionAnalysisManager *manager) {
  analyses = manager;
  __real__ZN4llvm11PassBuilder24registerFunctionAnalysesERNS_15AnalysisManagerINS_8FunctionEJEEE(builder, manager);
}

// opt prints the module after its passes, while the analyses that they preserved are still there.
WRAP(_ZN4llvm15PrintModulePass3runERNS_6ModuleERNS_15AnalysisManagerIS1_JEEE, PreservedAnalyses, void *pass, void *module, void *manager) {
  faultlineUnrecorded(faultlineVerify);
  return __real__ZN4llvm15PrintModulePass3runERNS_6ModuleERNS_15AnalysisManagerIS1_JEEE(pass, module, manager);
}
