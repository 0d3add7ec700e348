// Ends the processes that we started, even if we are killed first.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { attempt } from '../storage/files';
import { listProcesses } from './process-table';

// A killed process cannot clean up, so a small companion does: its input closes however we end. Each line that it
// reads lists the sessions that are running. It forks, or it would stay a zombie when a worker thread started it.
const companionScript = `(
  while read -r line; do sessions=$line; done
  [ -n "$sessions" ] || exit
  for leader in $sessions; do kill -s KILL -- "-$leader"; done
  for file in /proc/[0-9]*/stat; do
    read -r stat < "$file" && set -- \${stat##*) } || continue
    case " $sessions " in *" $4 "*) kill -s KILL -- "-$3" ;; esac
  done
) <&3 &`;

const sessions = new Set<number>();
let companion: Socket | undefined;

function startCompanion(): Socket | undefined {
  // Not execa: this child must not keep us alive, nor be awaited.
  const child = spawn('/bin/sh', ['-c', companionScript], {
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    env: {},
  });
  const forget = () => (companion = undefined);
  child.on('error', forget).unref();
  return (child.stdio?.[3] as Socket | undefined)?.on('error', forget).on('close', forget).unref();
}

/** Call it before starting a process, so that there is no time in which that runs unguarded. */
export function startGuard(): void {
  companion ??= startCompanion();
}

/** Has the session that `leader` started ended if we die first. Returns a function that withdraws the order. */
export function guardSession(leader: number): () => void {
  const announce = () => companion?.write(`${[...sessions].join(' ')}\n`);
  sessions.add(leader);
  announce();
  return () => {
    sessions.delete(leader);
    announce();
  };
}

/** The whole group may have ended already. */
export const killGroup = (group: number) => void attempt(() => process.kill(-group, 'SIGKILL'));

/** Slower than `killGroup`, but also ends the groups that `timeout`, ninja and gdb make for their children. */
export function killSession(leader: number): void {
  killGroup(leader);
  for (const { group, session } of listProcesses()) if (session === leader) killGroup(group);
}
