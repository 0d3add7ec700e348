// What each kind of process may see and do. bubblewrap and Landlock are both set up from this one table.
import { availableParallelism } from 'node:os';

export interface Policy {
  /** Whether it reads the case's sources, and writes the operation's scratch folder. */
  sharesFiles: boolean;
  /** Processes and threads at one time. */
  mostProcesses: number;
  /** Whether the paths that it uses are logged, so that a denial can be named. */
  logsPaths?: boolean;
  /** Without 'make links', it cannot lead Faultline or a test script to a file outside. */
  may: ('make links' | 'use Unix sockets' | 'use shared memory' | 'list processes' | 'trace')[];
}

const cores = availableParallelism();
const few = 256 + 2 * cores;
const many = 256 + 32 * cores;

const table = {
  /** A reproducer's program, with its runner. */
  program: { sharesFiles: false, mostProcesses: few, logsPaths: true, may: [] },
  /** Compilers, linkers, llvm-reduce, alive-tv and FileCheck. */
  compiler: { sharesFiles: true, mostProcesses: few, may: [] },
  /** C-Vise, whose workers talk through Python's multiprocessing. */
  reducer: { sharesFiles: true, mostProcesses: few, may: ['use Unix sockets', 'use shared memory', 'list processes'] },
  /** gdb, on a coverage build. */
  debugger: { sharesFiles: true, mostProcesses: few, may: ['list processes', 'trace'] },
  /** The build of a model's edit to a compiler. */
  build: { sharesFiles: true, mostProcesses: many, may: [] },
  /** A project's own build and tests. */
  project: { sharesFiles: true, mostProcesses: many, may: ['make links', 'use shared memory', 'list processes'] },
  lit: { sharesFiles: true, mostProcesses: many, may: ['make links', 'use shared memory'] },
} satisfies Record<string, Policy>;

export type Role = keyof typeof table;
export const policies: Record<Role, Policy> = table;

/** The folders of an installation that hold its programs, libraries and headers, and those of its cross targets. */
export const installedFolder =
  /^(s?bin|lib(32|64|x32|exec)?|include|sysroot|\w+(-\w+)*-(linux|elf|eabi)[\w-]*|pyvenv\.cfg)$/;

/** The parts of those folders that only compilers use, for an installation in the home folder itself. */
export const compilerFolders = ['lib/clang', 'lib/gcc', 'libexec/gcc', 'include/c++'];

/** Every process reads their installed folders and their `share`. */
export const systemPrefixes = ['/', '/usr', '/usr/local'];

/** What else the loader, the C library and the compilers' drivers read. */
export const systemPaths = [
  ...['ld.so.cache', 'ld.so.conf', 'ld.so.conf.d', 'alternatives', 'localtime', 'clang'].map((name) => `/etc/${name}`),
  ...['os-release', 'lsb-release', 'debian_version', 'redhat-release'].map((name) => `/etc/${name}`),
  ...['/nix/store', '/gnu/store', '/sys/devices/system/cpu'],
];

/** With namespaces, a process has a /proc and a /dev of its own. Without, it gets these parts of the machine's. */
export const kernelPaths = ['self', 'cpuinfo', 'meminfo', 'stat', 'filesystems', 'sys'].map((name) => `/proc/${name}`);
export const devices = ['null', 'zero', 'full', 'random', 'urandom', 'tty'].map((name) => `/dev/${name}`);

export const systemSearchPath = ['/usr/local/bin', '/usr/bin', '/bin'];

/** A driver seeks these on PATH, where the user may have newer ones than the system's. */
export const driverHelpers = ['as', 'ld'];
