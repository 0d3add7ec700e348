import { statuses, type BatchResult, type ResultsFolder } from './results';

export interface StoredResult {
  result: BatchResult;
  folder: ResultsFolder;
}

/** Reproducers that probably show the same bug. */
export interface Group {
  kind: string;
  summary: string;
  guilty: string[];
  function?: { name: string; path: string };
  /** Smallest first. */
  reproducers: { path: string; bytes: number; report: string }[];
}

export interface BatchSummary {
  counts: Record<BatchResult['status'], number>;
  /** Largest first. */
  groups: Group[];
  notIsolated: Pick<BatchResult, 'path' | 'status' | 'message'>[];
  /** Why the summary may be incomplete. */
  warnings: string[];
}

/** The same summary whatever the order of the results, and so however they were sharded. */
export function summarise(stored: readonly StoredResult[], warnings: string[] = []): BatchSummary {
  const counts = Object.fromEntries(statuses.map((status) => [status, 0])) as BatchSummary['counts'];
  const groups = new Map<string, Group>();
  const notIsolated: BatchSummary['notIsolated'] = [];
  const sorted = stored.toSorted(({ result: a }, { result: b }) => a.bytes - b.bytes || (a.path < b.path ? -1 : 1));
  for (const { result, folder } of sorted) {
    const { path, bytes, status, message, cause } = result;
    counts[status]++;
    if (!cause) {
      notIsolated.push({ path, status, message });
      continue;
    }
    // A stock compiler ranks no functions, and then the guilty passes are the best sign of the cause.
    const key = JSON.stringify([cause.kind, cause.signature, cause.function ?? cause.guilty]);
    const { kind, guilty } = cause;
    if (!groups.has(key))
      groups.set(key, { kind, summary: message, guilty, function: cause.function, reproducers: [] });
    groups.get(key)!.reproducers.push({ path, bytes, report: folder.reportPath(path) });
  }
  const bySize = [...groups.values()].sort((a, b) => b.reproducers.length - a.reproducers.length);
  return { counts, groups: bySize, notIsolated, warnings };
}
