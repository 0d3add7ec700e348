// Defines what an analysis can claim of the values of a function.

/** `[operation, bits, operands…]`. A `value` names one of the claim's values by its place. */
export type Expression =
  ['constant', number, string] | ['value', number, number] | [Operation, number, ...Expression[]];
export type Operation = 'resize' | 'sext' | 'add' | 'mul' | 'udiv' | 'umax' | 'smax' | 'umin' | 'smin' | 'umin_seq';

/** Numbers that may be wide are decimal and unsigned. */
export type Statement =
  | { kind: 'known bits'; zeros: string; ones: string }
  | { kind: 'sign bits'; count: number }
  | { kind: 'non-zero' | 'not poison' | 'implied poison' | 'unequal values' | 'inverted conditions' }
  | { kind: 'powers of two'; orZero: boolean }
  /** A mask as for `llvm.is.fpclass`. */
  | { kind: 'floating-point classes'; classes: number }
  | { kind: 'ranges' | 'SCEV ranges'; lower: string; upper: string }
  | { kind: 'implied conditions'; given: boolean; implied: boolean }
  | { kind: 'select patterns'; operation: Operation }
  /** The second value can stand for the first. For a substitution, that is so where the last two are equal. */
  | { kind: 'simplified values' | 'substitutions' }
  | { kind: 'pointer distances'; size: number; distance: string }
  | { kind: 'alias results'; sizes: [number, number]; mustAlias: boolean }
  /** Each counts the backedges that are taken. `header` is the place of an instruction in the loop's header. */
  | {
      kind: 'trip counts';
      loop: string;
      header: number;
      counts: { tree: Expression; text: string; isExact: boolean }[];
    };

export type Claim = Statement & {
  /** `@name` */
  function: string;
  /** It has to hold whenever a run comes to this instruction of the function, counted from 0. */
  place: number;
  /** With their types: `i32 %x`. */
  values: string[];
  /** A mask of the lanes that it is about. */
  lanes?: string;
};
