// Turns a view and its policy into the words that start a command inside, for either mechanism.
import { join } from 'node:path';
import { realPath } from './paths';
import { devices, kernelPaths, policies } from './policy';
import type { View } from './view';

export interface Mechanism {
  /** Holds the sandbox's own programs and filters. */
  folder: string;
  /** Absent where Landlock guards the files instead. */
  bubblewrap?: string;
}

/** In a namespace, these are empty folders of the process's own. */
export const privateFolders = [realPath('/tmp'), '/dev/shm'];

const each = (option: string, paths: readonly string[]) => paths.flatMap((path) => [option, path]);
const mounts = (option: string, paths: readonly string[]) => paths.flatMap((path) => [option, path, path]);

/** The command's own words go after these. */
export function commandLineOf(
  { folder, bubblewrap }: Mechanism,
  view: View,
  { cwd, log = '/dev/null' }: { cwd: string; log?: string },
): string[] {
  return [
    ...[join(folder, 'launch'), log],
    ...(bubblewrap ? [bubblewrap, ...namespaces(view, folder), '--chdir', cwd, '--'] : []),
    ...[join(folder, 'supervise'), join(folder, `${view.role}.bpf`), String(policies[view.role].mostProcesses)],
    ...(bubblewrap ? ['namespaces'] : ['landlock', ...landlockRules(view)]),
    ...each('-w', view.writable),
    '--',
  ];
}

function namespaces({ role, readable, writable, links }: View, programs: string): string[] {
  return [
    ...['--unshare-all', '--unshare-user', '--die-with-parent', '--as-pid-1', '--cap-drop', 'ALL'],
    ...['--proc', '/proc', '--dev', '/dev', ...each('--tmpfs', privateFolders)],
    ...links.flatMap(([path, target]) => ['--symlink', target, path]),
    ...mounts('--ro-bind', [...readable, programs]),
    ...mounts('--bind', writable),
    // Root needs no capability to write the kernel's settings. gdb writes its child's memory through /proc.
    ...(policies[role].may.includes('trace') ? mounts('--ro-bind', ['/proc/sys']) : ['--remount-ro', '/proc']),
    ...each('--remount-ro', ['/dev', '/']),
  ];
}

function landlockRules({ role, readable }: View): string[] {
  const { may } = policies[role];
  return [
    ...each('-r', [...readable, ...(may.includes('list processes') ? ['/proc'] : kernelPaths)]),
    ...each('-s', devices),
    ...each('-s', may.includes('use shared memory') ? ['/dev/shm'] : []),
    ...each('-s', may.includes('trace') ? ['/proc'] : []),
  ];
}
