// Reads the machine's processes from /proc.
import { listQuietly, readQuietly } from '../storage/files';

/** Empty for a process that has ended. */
export const readProcessFile = (pid: number, name: string) => readQuietly(`/proc/${pid}/${name}`, 'latin1');

export function listProcesses() {
  const pids = listQuietly('/proc').map(Number).filter(Boolean);
  return pids.map((pid) => {
    // 4242 (any name) S 4200 4242 4100 …
    const stat = readProcessFile(pid, 'stat');
    const [, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { pid, parent: Number(parent), group: Number(group), session: Number(session) };
  });
}
