import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

// A killed process cannot clean up, so a small companion does: its input closes however we end.
const companionSource = `
const groups = new Set();
require('readline').createInterface({ input: process.stdin })
  .on('line', (line) => (line > 0 ? groups.add(+line) : groups.delete(-line)))
  .on('close', () => groups.forEach((group) => { try { process.kill(-group, 'SIGKILL'); } catch {} }));`;

let companion: Socket | undefined;

function startCompanion(): Socket {
  // Not execa: this child must not keep us alive, nor be awaited.
  const child = spawn(process.execPath, ['-e', companionSource], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ELECTRON_RUN_AS_NODE: '1', LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
  });
  const forget = () => (companion = undefined);
  child.on('error', forget).unref();
  return (child.stdin as Socket).on('error', forget).unref();
}

/** Has the process group ended if we die first. Returns a function that withdraws the order. */
export function guardGroup(pid: number): () => void {
  (companion ??= startCompanion()).write(`${pid}\n`);
  return () => companion?.write(`${-pid}\n`);
}

export function killGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group has ended already.
  }
}
