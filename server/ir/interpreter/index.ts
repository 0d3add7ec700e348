// The LLVM IR interpreter, as the rest of the server uses it.
export { Calls, mismatchOf, resultSlotOf, slotOf, type Call, type Mismatch } from './calls-to-check';
export { checkClaims } from './claims';
export type { Claim } from './claims/types';
export { findCounterexample, fullBudget, type KnownInput, type SearchOptions } from './counterexample';
export { sentenceOf, textOf } from './explain/text';
export { interpret, type ProgramRun } from './interpret';
export { rulesOf, type Rules } from './machine/rules';
export { guarded, invalidIr } from './machine/stop';
export type { Scope } from './search/entries';
