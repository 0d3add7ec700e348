// Times a process, without counting the time that it waits for a core.
import { listProcesses, readProcessFile } from './process-table';

/**
 * Calls `expire` once a process has had its seconds, and returns a function that calls it off. Time spent waiting
 * for a core does not count, or a busy machine would turn passes into hangs.
 */
export function startDeadline(pid: number, seconds: number, expire: () => void): () => void {
  const started = performance.now();
  const check = () => {
    const remaining = seconds * 1000 + millisecondsWaiting(pid) - (performance.now() - started);
    if (remaining > 0) timer = setTimeout(check, Math.max(remaining, 50));
    else expire();
  };
  let timer = setTimeout(check, Math.min(seconds * 1000, 2 ** 31 - 1));
  return () => clearTimeout(timer);
}

function millisecondsWaiting(pid: number, processes = listProcesses()): number {
  const own = Number(readProcessFile(pid, 'schedstat').split(' ')[1] ?? 0) / 1e6;
  // A driver or a supervisor waits for one child. A process with many is itself the load, and earns no extra time.
  const children = processes.filter(({ parent }) => parent === pid);
  if (children.length > 1) return 0;
  return children[0] ? Math.max(own, millisecondsWaiting(children[0].pid, processes)) : own;
}
