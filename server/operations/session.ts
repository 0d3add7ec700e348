// Opens the session in which an operation runs: its scratch folder, its sandbox and its compilers.
import { setMaxListeners } from 'node:events';
import type { Compilers, Session } from '../analysis/session';
import { diagnostic, isCode } from '../base/diagnostics';
import { errorOf, FaultlineError } from '../base/diagnostics/errors';
import { Runner } from '../base/process/runner';
import { sandboxFor } from '../base/process/sandbox';
import { listDenials } from '../base/process/sandbox/denials';
import type { Host } from '../base/protocol/operations';
import type { RunOptions } from '../base/protocol/requests';
import { memoByText } from '../base/storage/memo';
import { withScratch } from '../base/storage/scratch';
import { compilerNamed, families } from '../components';
import type { CaseFiles } from '../input/case/files';
import type { Judging } from '../input/case/judging';
import type { Helpers } from '../toolchain/builder';
import { readManifest } from '../toolchain/store';
import { contextOf, helpersOf } from './toolchains/building';
import { newerToolchains } from './toolchains/catalogue';
import { resolveToolchain } from './toolchains/resolve';

const defaultTimeoutSeconds = 10;

export function withSession<T>(
  { judging = {}, files, ...options }: RunOptions & { judging?: Judging; files?: CaseFiles },
  host: Host,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  // Each running process listens for cancellation.
  setMaxListeners(0, host.signal);
  return withScratch((scratch) => {
    const sandbox = sandboxFor(host, { readable: files?.readable ?? [], writable: [scratch.directory] });
    sandbox?.admit([], files?.libraries);
    const runner = new Runner(host.signal, options.jobs, { temporaryDirectory: scratch.directory, sandbox });
    const { toolchain: id, baseline, timeoutSeconds = defaultTimeoutSeconds } = options;
    const helpers = memoByText<Helpers>();
    const compilers: Compilers = {
      named: compilerNamed,
      async toolchainFor(name) {
        const toolchain = await resolveToolchain({ id, baseline, family: compilerNamed(name).family }, host);
        // Whatever older tools did would pass for the result of the edit.
        const [cause] = toolchain.notes.flatMap((note) => (isCode(note, 'stale-toolchain') ? note.data.cause : []));
        if (isCode(cause, 'compiler-does-not-build'))
          throw errorOf('edit-not-built', { cause }).offering('use-baseline');
        return toolchain;
      },
      async withHelper(toolchain, tool) {
        const manifest = readManifest(toolchain.id);
        if (!manifest) return toolchain;
        const find = () => helpersOf(manifest, [tool], contextOf(manifest, host, options.jobs));
        const { tools } = await helpers([manifest.id, tool], find);
        return { ...toolchain, tools: { ...toolchain.tools, ...tools } };
      },
      stock: async (family) => (await families[family].stock(runner))[0],
      newerThan: (toolchain) => newerToolchains(toolchain, runner),
      uninstrumented: (toolchain) => families[toolchain.family].uninstrumented(toolchain, runner),
    };
    return work({
      host,
      options,
      judging,
      runner,
      scratch,
      timeoutSeconds,
      compilers,
      stats: { compilerRuns: 0 },
      buildErrors: [],
    })
      .catch((error: unknown) => Promise.reject(withDenials(error, [...(sandbox?.deniedToTools ?? [])])))
      .finally(() => runner.close());
  });
}

/** A compiler that misses a file says nothing of the sandbox, and what it could not compile was not tested. */
function withDenials(error: unknown, denied: string[]): unknown {
  if (!(error instanceof FaultlineError) || denied.length === 0) return error;
  const code =
    error.kind === 'bad-input'
      ? 'refused-after-denial'
      : error.kind === 'setup'
        ? 'setup-after-denial'
        : 'unjudged-after-denial';
  return new FaultlineError(diagnostic(code, { cause: error.diagnostic, denied: listDenials(denied) }), error.remedy);
}
