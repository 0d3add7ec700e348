// Records the calls of one function in a run of the program, with capture.c.
import { range } from 'lodash-es';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Session } from '../session';

export const captureSource = join(__dirname, 'capture.c');

/** In the order of `enum Kind`. */
export const eventKinds = ['begin', 'global', 'argument', 'read', 'write', 'result', 'end'] as const;

export interface CaptureEvent {
  kind: (typeof eventKinds)[number];
  /** The address of an access, or else the index of the global, the argument or the callee. */
  key: bigint;
  bytes: Buffer;
  isPointer: boolean;
}

const headBytes = 32;
const mostCalls = 200;

export const numberIn = (bytes: Buffer) => bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

/** The events of each whole call. A program may have written anything into the file. */
export function callsIn(log: Buffer): CaptureEvent[][] {
  const calls: CaptureEvent[][] = [];
  let events: CaptureEvent[] = [];
  for (let at = 0; at + headBytes <= log.length && calls.length < mostCalls;) {
    const [code, key, size, isPointer] = range(4).map((index) => log.readBigUInt64LE(at + 8 * index));
    const kind = eventKinds[Number(code)];
    const bytes = log.subarray(at + headBytes, (at += headBytes + Number(size)));
    if (kind === 'begin') events = [];
    else if (kind === 'end') calls.push(events);
    else if (kind) events.push({ kind, key: key!, bytes, isPointer: isPointer !== 0n });
  }
  return calls;
}

/** A file for the link of a program that records its calls. */
export const captureRuntime = ({ scratch }: Session) => scratch.store(readFileSync(captureSource), '.c');
