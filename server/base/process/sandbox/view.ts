// The part of the file system that one confined process sees.
import once from 'lodash-es/once';
import { holdsHome, isUnder, realPath, systemFiles, trace, type Traced } from './paths';
import type { Role } from './policy';

export interface View {
  role: Role;
  /** Real paths, of which none lies within another. */
  readable: string[];
  writable: string[];
  /** The symbolic links that lead to them from outside. */
  links: Traced['links'];
}

const traceAll = (paths: readonly string[]) => [...new Set(paths)].flatMap((path) => trace(path) ?? []);
const system = once(() => traceAll(systemFiles()));

/** Each mechanism provides these itself, and a flag such as `-o /dev/null` must not change how. */
const isKernels = (path: string) => /^\/(proc|dev(?!\/shm\/))(\/|$)/.test(path);

/** The system's files come with every view. A folder that holds the home folder never does. */
export function viewOf(role: Role, readable: readonly string[], writable: readonly string[]): View {
  const read = [...system(), ...traceAll(readable).filter(({ real }) => !holdsHome(real) && !isKernels(real))];
  const written = traceAll(writable);
  const [own, all] = [written, [...read, ...written]].map((each) => [...new Set(each.map(({ real }) => real))]);
  const isWithin = (path: string) => all!.some((folder) => folder !== path && isUnder(folder, path));
  const links = new Map([...read, ...written].flatMap((traced) => traced.links));
  return {
    role,
    readable: all!.filter((path) => !own!.includes(path) && !isWithin(path)),
    writable: own!,
    links: [...links].filter(([path]) => !isWithin(path)),
  };
}

export function allows(view: Pick<View, 'readable' | 'writable'>, use: 'read' | 'write', path: string): boolean {
  const real = realPath(path);
  return [...view.writable, ...(use === 'read' ? view.readable : [])].some((folder) => isUnder(folder, real));
}
