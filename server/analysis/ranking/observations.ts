// Defines all that was measured about one bug.
import type { Failure, Outcome } from '../../base/protocol/report';
import type { Location, SourceFunction } from '../../toolchain/coverage/types';
import type { Weights } from './formula';

/** One flag for each block of `Observations.locations`. Blocks past its end have none set. */
export type BlockFlags = Uint8Array;

/** Blocks, innermost first. */
export type ObservedStack = number[];

export interface ObservedFlip {
  block: number;
  outcome: Outcome;
  ran?: BlockFlags;
  /** For a flip that removes the failure: the guilty step still changes the code. */
  stillOptimises?: boolean;
  /** Of some regression tests that reach the branch, how many it changes the output of. */
  tests?: { tried: number; changed: number };
}

/**
 * Everything that was measured about one bug, as plain data. Blocks are numbered by their place in `locations`:
 * first those of the focused failing run, and then those that only the preparing steps run. `locations` grows in
 * place. Any other field may be replaced, but not changed.
 */
export interface Observations {
  /** Those of the component at fault. */
  weights: Weights;
  kind: Failure['kind'];
  /** What it verifies is the user's source, so a function of that name is a suspect like any other. */
  checksInput?: boolean;
  locations: Location[];
  layers: Float32Array;
  /** How often, and when, each block of the focused run ran. Its length is their number. */
  counts: Uint32Array;
  timing?: { first: Uint32Array; last: Uint32Array };
  /** When the first pass began, where set-up would otherwise count as the work of a step that always runs. */
  firstPassTime?: number;
  /** For each causal step, the blocks that do not run without it. */
  differences?: {
    step: number;
    name: string;
    guilty: boolean;
    blocks: BlockFlags;
    /** It has no files of its own, as other steps run much of each. */
    sharesFiles?: boolean;
  }[];
  /** The stack of a crash, or samples of a hang's. */
  stacks?: ObservedStack[];
  wrongChange?: {
    /** The one that made it. */
    stack: ObservedStack;
    /** When each block last ran before it, or 0. */
    lastBefore: Uint32Array;
    /** The new instruction gives poison, or has undefined behaviour. */
    bringsPoison: boolean;
  };
  /** The stack that made the statement which the compiler rejects. */
  rejectedOrigin?: ObservedStack;
  /** From 0 to 1, the part that each block has in computing an analysis's false answer. */
  falseAnswer?: Float32Array;
  /** The stacks that broke an invariant. */
  breakers?: ObservedStack[];
  /** The stacks that made and last changed the object that the crash holds. */
  makers?: ObservedStack[];
  source?: {
    /** How many words of the input and of the crash each function has. */
    sharedWords: Map<SourceFunction, number>;
    /** The functions that return nothing. */
    procedures: Set<SourceFunction>;
    assertions: BlockFlags;
    /** The blocks that tell an analysis to drop what it has cached. */
    invalidations: BlockFlags;
  };
  /** `reachedBy` has a row of words for each block of the focused run, with a bit for each test that reaches it. */
  rarity?: { name: string; tests: number; reachedBy: Uint32Array };
  witnesses?: { fails: boolean; ran: BlockFlags }[];
  flips?: ObservedFlip[];
}

/** The search has found who made the code at fault, so where the compiler stumbled on it says nothing more. */
export const knowsMaker = ({ wrongChange, rejectedOrigin }: Observations) => !!wrongChange && !!rejectedOrigin;
