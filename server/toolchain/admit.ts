// Shows a toolchain to the sandbox.
import type { Runner } from '../base/process/runner';
import { entriesOf, pathsNamedIn } from '../base/process/sandbox/paths';
import type { Toolchain } from './types';

/** One tool may start another, as a driver does its linker. An uninstalled GCC names its folder in its arguments. */
export function admitTools(tools: Toolchain['tools'], { sandbox }: Runner): void {
  const all = Object.values(tools).flatMap((tool) => tool ?? []);
  sandbox?.admit(
    all.map(({ path }) => path),
    pathsNamedIn(all.flatMap(({ args = [] }) => args)),
  );
}

/** A checkout without its hidden files, such as git's, which may hold credentials. */
export const sourceFolders = (root: string) => entriesOf(root, (name) => !name.startsWith('.'));
