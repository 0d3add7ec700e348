// Reads what transforms.c printed of a VPlan or an SLP tree.

export interface PrintedState {
  /** Absent where the printer crashed. */
  text?: string;
  /** What the verifier printed, or `true` where it passed. Absent where it could not tell. */
  verdict?: string | true;
}

/** One call of a function that may change the object. */
export interface TransformCall {
  /** The function's first block. */
  block: number;
  object: string;
  start: number;
  before: PrintedState;
  /** Absent where the call never returned. */
  after?: PrintedState;
  inner: TransformCall[];
}

export interface TransformRequest {
  of: 'plan' | 'tree';
  /** The first blocks of functions that have it as their first parameter. */
  blocks: number[];
}

/** The outermost calls, oldest first. */
export function readTransformLog(log: string): TransformCall[] {
  const outermost: TransformCall[] = [];
  const open: TransformCall[] = [];
  for (const record of log.split('\x01').slice(1)) {
    const [, side, block, object, time, printed] = /^(before|after) (\d+) (\S+) (\d+)\n([^]*)/.exec(record) ?? [];
    if (side === 'before') {
      const call = { block: Number(block), object: object!, start: Number(time), before: stateIn(printed!), inner: [] };
      (open.at(-1)?.inner ?? outermost).push(call);
      open.push(call);
    } else if (side && open.length > 0) open.pop()!.after = stateIn(printed!);
  }
  return outermost;
}

function stateIn(printed: string): PrintedState {
  const [text, verified] = printed.split('\x02');
  if (verified === undefined) return {};
  if (verified.endsWith('\x03')) return { text, verdict: true };
  return verified.endsWith('\x04') ? { text, verdict: verified.slice(0, -1) } : { text };
}
