// Builds the sandbox's own programs, and finds out whether bubblewrap or Landlock works on this machine.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { release } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { errorOf } from '../../diagnostics/errors';
import { cacheDirectory, sha256 } from '../../storage/cache';
import { ownerTag, removeAbandoned } from '../../storage/owner';
import { makeScratchFolder } from '../../storage/scratch';
import { findProgram } from '../find-program';
import { commandLineOf, type Mechanism } from './command-line';
import { realPath } from './paths';
import { policies, systemSearchPath } from './policy';
import { filterRules } from './system-calls';
import { viewOf } from './view';

const sourcesOfPrograms = {
  launch: ['launch.c'],
  supervise: ['supervise.c', 'restrict.c', 'notifications.c', 'descendants.c'],
  'compile-filter': ['compile-filter.c'],
};
const compilerNames = ['cc', 'gcc', 'clang'];

/** The Debian packages that the sandbox is made from. */
export const sandboxPackages = { programs: ['gcc', 'libc6-dev', 'libseccomp2'], namespaces: ['bubblewrap'] };

let found: Promise<Mechanism> | undefined;

/** Throws where none works. A failure is not remembered, as the user may install what is missing. */
export async function findMechanism(): Promise<Mechanism> {
  const sought = (found ??= tryMechanisms());
  const forget = () => found === sought && (found = undefined);
  const mechanism = await sought.catch((error: unknown) => (forget(), Promise.reject(error)));
  if (existsSync(mechanism.folder)) return mechanism;
  // The user has cleared the cache under a running server.
  forget();
  return findMechanism();
}

async function tryMechanisms(): Promise<Mechanism> {
  const folder = realPath(await builtPrograms());
  const bubblewrap = findProgram('bwrap');
  const causes = bubblewrap ? [] : ['bubblewrap is not installed.'];
  for (const mechanism of [...(bubblewrap ? [{ folder, bubblewrap }] : []), { folder }]) {
    const [file, ...args] = commandLineOf(mechanism, viewOf('compiler', [], []), { cwd: '/' });
    const { failed, stderr, code } = await execa(file!, [...args, '/bin/sh', '-c', ':'], { reject: false });
    if (!failed) return mechanism;
    const said =
      stderr?.split('\n')[0]?.replace(/^(bwrap|faultline-sandbox): /, '') || `${file}: ${code ?? 'it failed'}`;
    causes.push(`${'bubblewrap' in mechanism ? 'With' : 'Without'} bubblewrap: ${said.replace(/\.$/, '')}.`);
  }
  throw errorOf('no-sandbox-mechanism', { causes });
}

async function builtPrograms(): Promise<string> {
  const sources = ['sandbox.h', ...Object.values(sourcesOfPrograms).flat()];
  const texts = [
    ...sources.map((name) => readFileSync(join(__dirname, name))),
    ...Object.values(policies).map(filterRules),
  ];
  // Machines may share a cache.
  const key = sha256([process.arch, release(), ...texts].join('\0')).slice(0, 16);
  const parent = join(cacheDirectory(), 'sandbox');
  const folder = join(parent, key);
  if (existsSync(folder)) return folder;

  await removeAbandoned(parent, /^partial-(\d{7}-\w{6})-/);
  const partial = await mkdir(parent, { recursive: true })
    .then(() => mkdtemp(join(parent, `partial-${ownerTag}-`)))
    .catch(() => undefined);
  if (!partial) return buildForThisProcess();
  try {
    await build(partial);
    // Another Faultline may have been quicker.
    await rename(partial, folder).catch((error: unknown) => existsSync(folder) || Promise.reject(error));
    return folder;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

/** For a cache that cannot be written. An operation's scratch folder will not do, as compilers write there. */
async function buildForThisProcess(): Promise<string> {
  const folder = await makeScratchFolder();
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  await build(folder);
  return folder;
}

async function build(folder: string): Promise<void> {
  const packages = sandboxPackages.programs;
  if (process.platform !== 'linux') throw errorOf('sandbox-needs-linux');
  const compiler = findProgram(
    ...['', ...systemSearchPath].flatMap((at) => compilerNames.map((name) => join(at, name))),
  );
  if (!compiler) throw errorOf('sandbox-does-not-build', { packages });
  const env = { PATH: [process.env.PATH, ...systemSearchPath].join(':'), TMPDIR: folder };
  const run = async (file: string, args: string[], input = '') => {
    const { failed, stdout, stderr, shortMessage } = await execa(file, args, { cwd: folder, env, input, encoding: 'buffer', reject: false }); // prettier-ignore
    if (!failed) return stdout;
    const complaint =
      Buffer.from(stderr ?? '')
        .toString()
        .trim()
        .slice(0, 400) || shortMessage;
    throw errorOf('sandbox-does-not-build', { complaint, packages });
  };
  for (const [name, sources] of Object.entries(sourcesOfPrograms)) {
    const library = name === 'launch' ? [] : ['-l:libseccomp.so.2'];
    await run(compiler, ['-O1', '-w', ...sources.map((source) => join(__dirname, source)), ...library, '-o', name]);
  }
  for (const [role, policy] of Object.entries(policies)) {
    // A program may be built with -m32.
    const also = role === 'program' && process.arch === 'x64' ? ['x86'] : [];
    await writeFile(join(folder, `${role}.bpf`), await run(join(folder, 'compile-filter'), also, filterRules(policy)));
  }
}
