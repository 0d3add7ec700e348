// The environment that every process starts with.

// Any tool may come from the user's coverage build, and would write counters into that build's folder or the current
// one. They are discarded unless a command names a place for them.
const discardedCounters = {
  LLVM_PROFILE_FILE: '/dev/null',
  GCOV_PREFIX: '/dev/null',
  GCOV_PREFIX_STRIP: '0',
  GCOV_ERROR_FILE: '/dev/null',
};

// Reading process.env is slow, and every trial needs it.
let inherited: NodeJS.ProcessEnv | undefined;

/** A confined process starts from the `minimal` environment, and any other from ours. */
export function environmentWith(additions: Record<string, string> | undefined, minimal?: Record<string, string>) {
  return { ...(minimal ?? (inherited ??= { ...process.env })), LC_ALL: 'C', ...discardedCounters, ...additions };
}

// profiling:/dev/null/build/gcc/expr.gcda:Skip
// profiling: /dev/null//build/GVN.cpp.gcda: cannot open: Not a directory
const discardComplaint = /profiling: ?\/dev\/null\/.*\n/g;

/** Error output without what discarding the counters adds to it. */
export const withoutDiscardComplaints = (stderr: string) => stderr.replace(discardComplaint, '');
