// Reads the trace of passes that opt and llc print.

/** Each makes its tool name every pass that it starts, and the code that it is given. */
export const traceFlags = { opt: '-debug-pass-manager', llc: '-debug-pass=Executions' };

// Running pass: InstCombinePass on f (12 instructions)
// [2026-01-01 10:00:00.1] 0x55d0   Executing Pass 'Greedy Register Allocator' on Function 'f'...
const startOfPass =
  /^ *Running pass: .* on (.+) \(\d+ instructions?\)$|Executing Pass '.*' on Function '(.+)'\.\.\.$/gm;

/** The function on which the last pass started. A loop pass is always inside one that names the function. */
export function lastFunctionIn(trace: string): string | undefined {
  const last = [...trace.matchAll(startOfPass)].at(-1);
  return last?.[1] ?? last?.[2];
}
