// Reads what verifiers.cpp found.
import { constants } from 'node:os';
import { takeText } from '../../base/storage/files';

/** What each verifier printed, or `true` where it passed. One that could not run, or crashed, is absent. */
export type VerifierLog = Map<string, string | true>;

const complaining = [1 << 8, constants.signals.SIGABRT];
const coreDumped = 0x80;

/** Reads and removes the log. Undefined where the tool wrote none. */
export function takeVerifierLog(path: string): VerifierLog | undefined {
  const checks = takeText(path)?.split('\x01').slice(1);
  const entries = checks?.flatMap((check): [string, string | true][] => {
    const [, name, status, printed] = /^(\S+) (\d+)\n([^]*)/.exec(check) ?? [];
    if (status === '0') return [[name!, true]];
    return complaining.includes(Number(status) & ~coreDumped) ? [[name!, printed!]] : [];
  });
  return entries && new Map(entries);
}
