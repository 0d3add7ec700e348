// Messages about choosing a toolchain and its tools, and about the options of `prepare`.
import type { MergeBase } from '../../protocol/fixes';
import type { Diagnostic, Messages, Of, Voice } from '../voice';

type Named = Of<'toolchain'>;

const prepare = (say: Voice) => say.prepare('faultline prepare');

const losses = {
  sample: 'fails on a small sample, so its reports cannot be trusted',
  steps: 'does not list its steps, so no pass can be blamed',
  skipping: 'runs the steps that are left out, so no pass can be blamed',
  coverage: 'records no coverage, so there is no heat',
  flips: 'cannot have its branches flipped, which blurs the heat',
};

export const toolchains = {
  note: {
    'lost-feature': ({
      tool,
      release,
      feature,
      why,
    }: Of<'tool' | 'release'> & { feature: keyof typeof losses; why?: string }) =>
      `The ${tool} of ${release} ${losses[feature]}${why ? `: ${why.replace(/\.$/, '')}` : ''}.`,
  },
  warning: {
    'stale-toolchain': ({ cause }: { cause: Diagnostic }, say) =>
      `This toolchain is stale: its lines may not match the source, as it could not be rebuilt. ${say.words(cause)}`,
  },
  'bad-input': {
    'cannot-remove-stock': ({ toolchain }: Named) =>
      `${toolchain} is a compiler of the system. Only prepared toolchains can be removed.`,
    'toolchain-has-origin': ({ toolchain }: Named) =>
      `${toolchain} remembers where it came from. With --toolchain, give only --libraries or --backend.`,
    'not-a-prepared-toolchain': ({ toolchain }: Named) =>
      `There is no prepared toolchain "${toolchain}". Leave out --toolchain to prepare a new one.`,
    'origin-has-moved': ({ toolchain }: Named, say) =>
      `The checkout or the build of ${toolchain} has moved. Prepare it again ${say.either('with --source', 'in "Set Up Toolchain"', 'set-up')}.`,
    'build-needs-source': () => '--build needs --source, the checkout that the build was made from.',
    'install-needs-source': () => '--install needs --source, a checkout of the release that is installed.',
    'install-with-gcc': () => '--install is for LLVM. GCC is built as a whole, so leave it out.',
    'install-with-build': () => 'Give --build or --install, not both: each supplies the rest of LLVM.',
    'no-builder': () => 'No kind of toolchain takes these options together. See faultline prepare --help.',
    'unknown-tool': ({ toolchain, name, tools }: Of<'toolchain' | 'name'> & { tools: string[] }) =>
      `Toolchain ${toolchain} has no tool "${name}". It has: ${tools.join(', ')}.`,
  },
  setup: {
    'no-compiler': ({ family }: Of<'family'>, say) =>
      family === 'gcc'
        ? `There is no gcc on PATH. Run ${say.prepare('"faultline prepare --gcc"')}, or install GCC.`
        : `There is no opt or clang on PATH. Run ${say.prepare()}, or install LLVM.`,
    'no-such-toolchain': ({ id, isUnfinished, others }: { id: string; isUnfinished: boolean; others: string[] }, say) =>
      `${isUnfinished ? `The toolchain ${id} is unfinished.` : `There is no toolchain "${id}".`} ${others.length ? `Choose one of ${others.join(', ')}, or run` : 'Run'} ${prepare(say)}.`,
    'no-such-tool': ({ toolchain, tool }: Of<'toolchain' | 'tool'>, say) =>
      `Toolchain ${toolchain} has no ${tool}. Install or build it, or choose another toolchain (${say.toolchains}).`,
    'tool-not-in-folder': ({ tool, folder }: Of<'tool' | 'folder'>) =>
      `There is no ${tool} in ${folder}. Build it, or correct --tools.`,
    'build-is-behind': ({ build, targets }: { build: string; targets: string[] }) =>
      `${build} is behind its sources. Run "ninja ${targets.join(' ')}" there first.`,
    'edit-not-built': ({ cause }: { cause: Diagnostic }, say) =>
      `Your edit to the compiler does not build, so nothing was run. Correct it${say.either(', or add --baseline to use the tools from before it', '')}.\n${say.words(cause)}`,
    'tools-are-stale': ({ stale }: { stale: Diagnostic }, say) => say.words(stale),
    'stock-has-no-source': ({ toolchain }: Named, say) =>
      `${toolchain} is a compiler of the system, with no sources to rebuild. Run ${prepare(say)}, and then edit its source.`,
    'no-baseline': ({ toolchain }: Named, say) =>
      `${toolchain} keeps no tools from before an edit. Undo the edit, run ${prepare(say)}, and make the edit again.`,
    'baseline-needs-own-build': ({ files, mergeBase }: { files: string[]; mergeBase?: MergeBase }, say) =>
      `The tools from before your edit cannot be built, because only your own build can undo the change to ${files.slice(0, 3).join(', ')}. ${mergeBase ? `Set the edit aside, so that the checkout is at ${mergeBase.commit.slice(0, 12)}` : 'Undo the edit'}, run ninja and ${prepare(say)}, and bring the edit back.`,
    'git-lacks-file': ({ file, commit, said }: Of<'file' | 'said'> & { commit: string }) =>
      `git cannot show ${file} as it is in the merge base, ${commit.slice(0, 12)}. Run "git fetch". It said: ${said}`,
    'no-private-patch': ({ toolchain }: Named, say) =>
      `${toolchain} cannot be built with a private patch. Use an LLVM from ${say.prepare()} that is not a coverage build.`,
    'unknown-builder': ({ toolchain }: Named) =>
      `Another version of Faultline made ${toolchain}. Remove it and prepare again.`,
    'toolchain-removed': ({ toolchain }: Named, say) => `${toolchain} was removed. Run ${prepare(say)}.`,
    'cache-is-read-only': (
      { toolchain, cache, damaged, isOlder }: Of<'toolchain' | 'cache'> & { damaged?: string; isOlder: boolean },
      say,
    ) =>
      `${damaged ? `${damaged} is missing or cut off` : isOlder ? `Another version of Faultline linked ${toolchain}` : `The sources of ${toolchain} were edited`}, and ${cache} cannot be written. Have its owner run ${prepare(say)}, or set ${say.cache} to a folder of your own.`,
    'cache-disk-full': ({ cache }: Of<'cache'>, say) =>
      `The disk that holds ${cache} is full. Free some space and run again, which resumes the build, or set ${say.cache} to another folder.`,
    'cache-unusable': ({ cause }: Of<'cause'>, say) => `${cause}. Correct that, or set ${say.cache} to another folder.`,
  },
} satisfies Messages;
