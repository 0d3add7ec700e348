// Messages about saved reports, the command line, a model's tools, batches and repairs.
import type { Messages, Of } from '../voice';

const isolateAgain = 'Isolate the reproducer again to make a new one.';
const cannotWrite = ({ path, option }: Of<'path' | 'option'>, why: string | number) =>
  `Cannot write ${path}: ${why}. Choose another --${option}.`;

export const interfaces = {
  note: {
    'judging-file-lost': ({ path }: Of<'path'>) =>
      `This run was judged with ${path}, which can no longer be read. Running it again goes without that file.`,
  },
  'bad-input': {
    'report-not-json': () => `This report is damaged: it is not valid JSON. ${isolateAgain}`,
    'report-without-version': () => `This is not a Faultline report: it has no schemaVersion. ${isolateAgain}`,
    'report-too-new': ({ version }: Of<'version'>) =>
      `This report has format version ${version}, from a newer Faultline. Update Faultline to open it.`,
    'report-field-damaged': ({ field, problem }: Of<'field' | 'problem'>) =>
      `This report is damaged at ${field}: ${problem}. ${isolateAgain}`,
    'quote-never-closed': ({ quote, text }: Of<'quote' | 'text'>) => `A ${quote} is never closed in: ${text}`,

    'invalid-option': ({ option, problem }: Of<'option' | 'problem'>) => `--${option} is invalid. ${problem}`,
    'bitcode-piped-in': () => 'Bitcode cannot be piped in. Name the file instead.',
    'output-is-folder': (output: Of<'path' | 'option'>) => cannotWrite(output, 'it is a folder'),
    'output-is-input': (output: Of<'path' | 'option'>) =>
      cannotWrite(output, 'it is an input of this command, and would be lost'),
    'output-under-file': (it: Of<'path' | 'option' | 'parent'>) => cannotWrite(it, `${it.parent} is not a folder`),
    'output-read-only': (it: Of<'path' | 'option' | 'parent'>) => cannotWrite(it, `${it.parent} is read-only`),
    'workspace-not-folder': ({ path }: Of<'path'>) => `${path} is not a folder. Check --workspace.`,
    'not-in-langref': ({ words }: { words: string[] }) =>
      `LangRef does not define ${words.join(', ')}. Give an opcode, flag, attribute, intrinsic or kind of metadata, as the IR spells it.`,

    'no-such-mcp-tool': ({ name }: Of<'name'>) => `There is no tool ${name}.`,
    'text-or-path': () => 'Give either text or path.',
    'no-such-result': ({ number }: { number?: number }) => `There is no result ${number ?? 'yet'}. Call isolate first.`,
    'function-not-ranked': ({ name, ranked }: { name: string; ranked: string[] }) =>
      `${name || 'A function'} is not ranked. ${ranked.length ? `The likeliest are ${ranked.join(', ')}.` : 'This result ranks no functions.'}`,

    'batch-unlistable': ({ directory, cause }: Of<'directory' | 'cause'>) =>
      `Cannot list ${directory}: ${cause}. Name a folder of reproducers.`,
    'batch-empty': ({ directory }: Of<'directory'>) =>
      `${directory} holds no reproducers. Name a folder of .ll, .bc, .c or .cpp files.`,
    'batch-results-among-inputs': ({ directory }: Of<'directory'>) =>
      `${directory} holds the reproducers. Give the results a folder of their own.`,
    'merge-empty': ({ directory }: Of<'directory'>) =>
      `${directory} holds no results. Name the --output folders of "faultline batch".`,

    'not-a-certificate': ({ name }: Of<'name'>) =>
      `${name} is not the certificate of a benchmark entry. Make it with "faultline repair ENTRY.json -o".`,
    'certificate-without-knowledge': ({ name }: Of<'name'>) =>
      `${name} does not say what the model knew, which the benchmark requires. Repair that bug again with --knowledge-cutoff.`,
    'certificate-repeated': ({ bug }: Of<'bug'>) => `Two certificates are for bug ${bug}. Give one for each bug.`,
    'certificates-of-several-models': ({ models }: { models: string[] }) =>
      `A submission is for one model, and these are from ${models.join(' and ')}.`,
    'model-too-recent': ({ cutoff }: Of<'cutoff'>) =>
      `The benchmark allows only knowledge from before ${cutoff} for this bug. Use an older model, or leave out --knowledge-cutoff.`,
  },
  setup: {
    'output-not-written': ({ path, cause }: Of<'path' | 'cause'>) => cannotWrite({ path, option: 'output' }, cause),
    'langref-missing': ({ id }: Of<'id'>, say) =>
      `Toolchain ${id} has no source with LangRef in llvm/docs. Run ${say.prepare('faultline prepare')}, or choose a toolchain that was prepared from LLVM.`,
    'repair-without-suspects': () =>
      "A repair needs suspects in LLVM's source. Prepare an LLVM toolchain with the library of the guilty pass.",

    'endpoint-too-slow': ({ host, seconds }: Of<'host' | 'seconds'>) =>
      `${host} gave no reply in ${seconds} s. Check the server, or raise --reply-timeout.`,
    'endpoint-unreachable': ({ host }: Of<'host'>) => `${host} cannot be reached. Check --base-url, and the server.`,
    'endpoint-reply-broken': ({ host, said }: Of<'host' | 'said'>) =>
      `${host} gave a reply that is broken or cut off (${said}). Try again.`,
    'endpoint-rate-limited': ({ host, said }: Of<'host' | 'said'>) =>
      `${host} limits the rate of requests (${said}). Try again later.`,
    'endpoint-refused': ({ host, said, isDenied }: Of<'host' | 'said'> & { isDenied: boolean }) =>
      `${host} refused the request (${said}). Check ${isDenied ? 'OPENAI_API_KEY' : '--model and --base-url'}.`,
    'endpoint-not-chat': ({ host }: Of<'host'>) =>
      `${host} did not reply with a chat completion. --base-url usually ends in /v1.`,
    'model-refused': ({ host, model, said }: Of<'host' | 'model' | 'said'>) =>
      `${host} says that ${model} refused (${said}). Try another model.`,
  },
  'cannot-judge': {
    'repair-out-of-time': ({ minutes }: Of<'minutes'>) => `The time ran out after ${minutes} min. Raise --minutes.`,
  },
} satisfies Messages;
