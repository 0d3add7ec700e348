import { readdirSync, readFileSync } from 'node:fs';
import { expect, vi } from 'vitest';

/** The command lines of the living processes with this text in their environment, which children inherit. */
export function processesMarked(mark: string, pids = readdirSync('/proc')): string[] {
  return pids.flatMap((pid) => {
    try {
      if (!readFileSync(`/proc/${pid}/environ`, 'latin1').includes(mark)) return [];
      return readFileSync(`/proc/${pid}/cmdline`, 'latin1').replaceAll('\0', ' ').trim();
    } catch {
      return [];
    }
  });
}

export const eventually = (check: () => void) => vi.waitFor(check, { timeout: 25_000, interval: 25 });

export const expectNoProcessMarked = (mark: string) => eventually(() => expect(processesMarked(mark)).toEqual([]));
