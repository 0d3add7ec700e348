// Messages about reading reproducers, issues and reports.
import { passDrivers } from '../../protocol/pass-drivers';
import type { Diagnostic, Messages, Of, Voice } from '../voice';

type Name = Of<'name'>;
type Path = Of<'path'>;
type Cause = { cause: Diagnostic };

const larger = (what: string | number, bytes: number) => `${what} is larger than the limit of ${bytes >> 20} MB.`;
const reduceFirst = 'Reduce it first, with llvm-reduce or cvise.';
const orBatch = (say: Voice) => say.either(', or use "faultline batch"', '');
/** The editor offers to choose the file again. */
const judging = (say: Voice, text: string) => say.either(text, text, 'judging');
const refusing = (option: string | number, danger: string) =>
  `Refusing ${option}: it ${danger}. If you trust it, give the compiler flags yourself (after -- on the command line).`;

export const input = {
  note: {
    'rebuilt-from-alive': ({ zeroAs }: { zeroAs?: string }) =>
      `The IR was rebuilt from Alive2's output, which leaves out the target, most metadata and, in older versions, all but six decimals of a float.${zeroAs ? ` 0.000000 was taken for ${zeroAs}.` : ''}`,
    'input-flags-dropped': ({ flags }: { flags: string[] }) =>
      `Left out flags that only print, or suit another machine: ${flags.join(' ')}`,
    'input-part-skipped': ({ cause }: Cause, say) => `Skipped ${say.words(cause)}`,
    'candidates-cut-off': ({ limit }: Of<'limit'>) => `Only the first ${limit} candidates were tried.`,
  },
  'bad-input': {
    'input-missing': ({ path }: Path) => `Cannot read ${path}: there is no such file. Check the path.`,
    'input-name-not-utf8': ({ path }: Path) => `Cannot read ${path}: its name is not UTF-8. Rename it.`,
    'input-unreadable': ({ path, why }: Of<'path' | 'why'>) => `Cannot read ${path}: ${why}`,
    'input-is-folder': ({ path }: Path, say) => `${path} is a folder. Name one file in it${orBatch(say)}.`,
    'input-not-regular': ({ path }: Path) => `${path} is not a regular file. Save it to one first.`,
    'input-too-large': ({ name, limit }: Name & { limit: number }) => `${larger(name, limit)} ${reduceFirst}`,
    'text-too-large': ({ name, limit }: Name & { limit: number }) =>
      `${larger(name, limit)} Save the source in it to a file of its own, and isolate that.`,
    'input-empty': ({ name }: Name) => `${name} is empty. Give a reproducer's IR or source.`,
    'input-binary': ({ name }: Name) => `${name} is neither text nor LLVM bitcode. Give the source or the IR.`,
    'input-unmarked-utf16': ({ name }: Name) =>
      `${name} seems to be UTF-16 without a byte order mark. Save it as UTF-8, or as UTF-16 with the mark.`,
    'input-not-bitcode': ({ name }: Name) =>
      `${name} does not start as LLVM bitcode does. Download it again, as binary.`,
    'input-compressed': ({ name }: Name) => `${name} is a compressed archive. Unpack it, and isolate the file inside.`,

    'archive-too-large': ({ name, limit }: Name & { limit: number }) =>
      `${larger(`${name}, once unpacked,`, limit)} ${reduceFirst}`,
    'archive-damaged': ({ name, why }: Of<'name' | 'why'>) =>
      `${name} is a damaged archive: ${why}. Download it again.`,
    'archive-too-many-files': ({ name, limit }: Of<'name' | 'limit'>) =>
      `${name} holds more than ${limit} files. Unpack it, and use "faultline batch".`,
    'archive-unknown-format': ({ name }: Name) =>
      `${name} is an archive that is not zip, tar or gzip. Unpack it, and isolate the file inside.`,

    'json-is-report': ({ name }: Name) =>
      `${name} is a Faultline report, not a reproducer. Use "faultline export" to read it.`,
    'json-not-entry': ({ name, field, why }: Of<'name' | 'field' | 'why'>) =>
      `${name} is not an LLVM APR benchmark entry (${field || 'top level'}: ${why}). Give one entry, or the IR itself.`,
    'json-several-entries': ({ name, count }: Of<'name' | 'count'>, say) =>
      `${name} holds ${count} entries. Save the line that you want to a file of its own${say.either(', or pipe it to "faultline isolate -"', '')}.`,
    'json-invalid': ({ name, why }: Of<'name' | 'why'>) =>
      `${name} is not valid JSON: ${why}. Check that the entry was copied whole.`,

    'source-unusable': ({ name, cause }: Name & Cause, say) =>
      `${name} holds no source that can be used. ${say.words(cause)}`,
    'source-attached': ({ name, attached }: Of<'name' | 'attached'>) =>
      `${name} has its reproducer in the attachment ${attached}. Download that into the same folder.`,
    'source-is-rust': ({ name }: Name) =>
      `${name} is about Rust, which Faultline does not compile. Give the IR from "rustc --emit=llvm-ir -Cno-prepopulate-passes".`,
    'source-only-linked': ({ name, link }: Of<'name' | 'link'>) =>
      `${name} only links to its reproducer, at ${link}. A short link holds no code, and Faultline opens no links. Paste the code, or the site's full link, into it.`,
    'source-only-named': ({ name, wanted }: Of<'name' | 'wanted'>) =>
      `${name} holds a command for ${wanted}, but not that source. Put ${wanted} in the same folder, or paste it into the text.`,
    'source-not-found': ({ name }: Name) =>
      `${name} holds no LLVM IR, C or C++ that Faultline recognises. If it is a source, name it .ll, .mir, ${passDrivers.map(({ language }) => `.${language}, `).join('')}.c or .cpp.`,
    'source-not-for-compiler': (it: Of<'name' | 'language' | 'compiler'> & { readers: string[] }) =>
      `${it.name} holds ${it.language}, which ${it.compiler} cannot read. Use ${it.readers.join(' or ')}.`,
    'explorer-link-unreadable': ({ line }: Of<'line'>) =>
      `The Compiler Explorer link on line ${line} is cut short or too long. Paste its code.`,
    'alive-output-untranslatable': ({ origin, line, text }: Of<'origin' | 'line' | 'text'>) =>
      `${origin} cannot be turned into IR: line ${line} has "${text}". Paste the IR that Alive2 was given.`,

    'no-usable-command': ({ cause }: Partial<Cause>, say) =>
      `Cannot use ${cause ? say.words(cause) : 'the commands with that compiler.'}`,
    'command-refused': ({ origin, cause }: Of<'origin'> & Cause, say) =>
      `${origin || 'the command'}: ${say.words(cause)}`,
    'command-unreadable': ({ cause }: Cause, say) =>
      `${say.words(cause)}\nCorrect it, or give the compiler flags yourself.`,
    'command-too-long': ({ limit }: Of<'limit'>) => `It is longer than ${limit} characters.`,
    'command-runs-no-compiler': ({ line }: Of<'line'>) => `It runs none of opt, llc and clang: ${line}`,
    'command-chain-too-long': ({ limit }: Of<'limit'>) =>
      `It chains more than ${limit} compilers. Start from a later one's input.`,
    'command-fed-by-program': ({ fedBy, compiler, command }: Of<'fedBy' | 'compiler' | 'command'>) =>
      `It pipes ${fedBy} into ${compiler}, and Faultline only passes IR from one compiler to the next. Save what ${fedBy} prints, and isolate that file with ${command}`,
    'flag-runs-code': ({ flag }: Of<'flag'>) => refusing(flag, 'can load a plugin or run another program'),
    'flag-reads-options': ({ flag }: Of<'flag'>) => refusing(flag, 'reads more options from a file'),
    'flag-names-unsafe-pass': ({ flag }: Of<'flag'>) => refusing(`the pass ${flag}`, 'writes files or opens a viewer'),
    'flag-nests-too-deep': ({ flag, limit }: Of<'flag' | 'limit'>) =>
      `The flag ${flag}… nests brackets more than ${limit} deep. Flatten it.`,

    'sources-not-files': () => 'Several sources must all be files. Name each by its path.',
    'source-not-linkable': ({ path }: Path) =>
      `Several files are linked into one program, so each must be C, C++ or LLVM IR, which ${path} is not. Headers need no naming, and "faultline batch" takes many reproducers.`,
    'source-named-twice': ({ path }: Path) => `${path} is named twice. Name each source once.`,
    'sources-need-driver': (_: object, say) =>
      `Only clang and gcc link several sources. Choose one ${say.either('with --compiler', 'in the command')}.`,

    'path-out-of-bounds': ({ path }: Path) =>
      `Refusing to read ${path}. A model may read only the workspace and the toolchain's source. Give the text itself.`,
    'field-only-for-user': ({ name }: Name) => `Refusing ${name}: only the user can give it.`,
    'alive-arg-refused': ({ flag }: Of<'flag'>, say) =>
      `Refusing ${flag} for alive-tv. If you trust it, give it yourself with ${say.option('alive-arg')}.`,
    'report-program-declined': ({ what, command, option }: Of<'what' | 'command' | 'option'>, say) =>
      `This report was judged with the ${what} ${command}, which runs only if you agree. Or name your own${say.either(` with --${option}`, '', 'judging')}.`,
    'report-omits-file': ({ what, limit }: Of<'what'> & { limit: number }) =>
      `The report does not hold ${what}, which is larger than ${limit >> 20} MB. Start from the reproducer's own files.`,
    'test-script-not-executable': ({ path }: Path, say) =>
      judging(say, `Cannot run the test script ${path}. Make it executable (chmod +x).`),
    'judging-file-unreadable': ({ what, path }: Of<'what' | 'path'>, say) =>
      judging(say, `Cannot read ${what}, ${path}. Check its permissions.`),
    'judging-file-missing': ({ what, path }: Of<'what' | 'path'>, say) =>
      judging(say, `Cannot read ${what}, ${path}. There is no such file. Check its path.`),
    'judging-file-not-regular': ({ what, path, isFolder }: Of<'what' | 'path'> & { isFolder: boolean }, say) =>
      judging(
        say,
        `Cannot read ${what}, ${path}. It is ${isFolder ? 'a folder' : 'not a regular file'}. Check its path.`,
      ),
  },
} satisfies Messages;
