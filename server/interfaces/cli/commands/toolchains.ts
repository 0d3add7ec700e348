// The `prepare` and `toolchains` commands.
import { Option, type Command } from 'commander';
import { basename } from 'node:path';
import { hostTarget } from '../../../base/process/host-target';
import type { PrepareRequest, ToolchainInfo } from '../../../base/protocol/operations';
import { components } from '../../../components';
import { call, type OutputOptions } from '../host';
import { addRunOptions } from '../options';
import { print, printResult, table } from '../terminal';
import * as values from '../values';

type PrepareOptions = Omit<PrepareRequest, 'backend'> & OutputOptions & { backend?: string[] };

export function addPrepare(program: Command): Command {
  const backend = new Option('--backend [targets]', 'also instrument the code generator and these targets');
  const command = program
    .command('prepare')
    .description('build an instrumented compiler in the cache')
    .option('--gcc', 'prepare GCC instead of LLVM')
    .option('--source <dir>', "your checkout (default: Debian's source)", values.path)
    .option('--build <dir>', 'your build of that checkout', values.path)
    .option('--toolchain <id>', 'add to this prepared toolchain')
    .option('--install <prefix>', "an installed LLVM of that checkout's release, in place of a build", values.path)
    .option('--libraries <a,b>', 'the libraries to instrument (default: the whole middle end)', values.commaList)
    .option('--on-demand', 'instrument each library when an isolation first needs it')
    .addOption(backend.preset(hostTarget).argParser(values.commaList))
    .option('-y, --yes', 'install missing system packages without asking');
  const optional = components.filter(({ option }) => option);
  for (const { option, libraryFolders } of optional)
    command.option(
      `--${option}`,
      `instrument ${option}'s ${libraryFolders.map((folder) => basename(folder)).join(', ')}`,
    );
  return addRunOptions(command).action(async (options: PrepareOptions) => {
    const chosen = optional.flatMap(({ option }) => (option! in options ? option! : []));
    printResult(
      await call('prepare', { ...options, components: chosen.length ? chosen : undefined }, options),
      options,
      (prepared) => toolchainsText([prepared]),
    );
  });
}

export function addToolchains(program: Command): Command {
  const command = program
    .command('toolchains')
    .description('list, choose or remove toolchains')
    .option('--json', 'print the list as JSON')
    .action(async (options: OutputOptions) => printResult(await call('listToolchains', null), options, toolchainsText));
  const addChange = (name: 'choose' | 'remove', description: string, done: (id: string) => string) =>
    command
      .command(`${name} <id>`)
      .description(description)
      .action(async (id: string) => {
        await call(`${name}Toolchain`, id);
        print(done(id));
      });
  addChange('choose', 'make a toolchain the default of its family', (id) => `${id} is now the default.`);
  addChange('remove', 'delete a toolchain from the cache', (id) => `Removed ${id}.`);
  return command;
}

function toolchainsText(toolchains: readonly ToolchainInfo[]): string {
  if (toolchains.length === 0) return 'There is no toolchain yet. Run "faultline prepare" to make one.';
  const rows = toolchains.map(({ id, version, sizeBytes, libraries, sourceRoot, default: isDefault }) => [
    isDefault ? '*' : '',
    id,
    version,
    sizeBytes ? `${Math.ceil(sizeBytes / 2 ** 20)} MB` : '-',
    libraries.length > 3 ? `${libraries.length} libraries` : libraries.join(',') || 'nothing',
    sourceRoot ?? '-',
  ]);
  const problems = toolchains
    .flatMap(({ problem, lost = [] }) => [problem ?? [], lost].flat())
    .flatMap((text) => ['', text]);
  return [...table([['', 'ID', 'VERSION', 'SIZE', 'INSTRUMENTED', 'SOURCE'], ...rows]), ...problems].join('\n');
}
