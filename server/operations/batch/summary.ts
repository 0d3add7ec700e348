// Groups a batch's results by likely cause.
import { batchStatuses, type BatchGroup, type BatchSummary } from '../../base/protocol/results';
import type { BatchResult, ResultsFolder } from './results';

export interface StoredResult {
  result: BatchResult;
  folder: ResultsFolder;
}

/** The same summary whatever the order of the results, and so however they were sharded. */
export function summarise(stored: readonly StoredResult[], warnings: string[] = []): BatchSummary {
  const counts = Object.fromEntries(batchStatuses.map((status) => [status, 0])) as BatchSummary['counts'];
  const groups = new Map<string, BatchGroup>();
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
