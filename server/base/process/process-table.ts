// Reads the machine's processes from /proc.
import { readdirSync, readFileSync } from 'node:fs';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  session: number;
}

/** Empty for a process that has ended. */
export function readProcessFile(pid: number, name: string): string {
  return orNothing(() => readFileSync(`/proc/${pid}/${name}`, 'latin1')) ?? '';
}

export function listProcesses(): ProcessEntry[] {
  const pids = (orNothing(() => readdirSync('/proc')) ?? []).map(Number).filter(Boolean);
  return pids.map((pid) => {
    // 4242 (any name) S 4200 4242 4100 …
    const stat = readProcessFile(pid, 'stat');
    const [, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return { pid, parent: Number(parent), group: Number(group), session: Number(session) };
  });
}

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
