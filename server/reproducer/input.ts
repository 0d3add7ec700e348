import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { FaultlineError } from '../protocol/errors';
import type { Language } from '../protocol/report';
import { numberLines } from './comments';
import { decode, decodeText, isBitcode, readInputFile } from './decode';
import { textSource, type Findings, type FoundSource } from './findings';
import { extensionOf, languageOfName, languageOfText } from './language';
import { limits, tooLarge } from './limits';
import { isTranscript, readTranscript } from './transcript';

export interface Input {
  name: string;
  bytes: Buffer;
  /** Absent for pasted text. */
  directory?: string;
}

// ```llvm   > ```   ~~~c
const codeFence = /^[ >]{0,8}(```|~~~[a-z+]*$)/m;

/** Works out what kind of input this is, and finds the sources and commands in it. */
export async function readFindings(input: Input): Promise<Findings> {
  const { name, bytes, directory } = input;
  if (isBitcode(bytes)) return { sources: [bitcodeSource(name, bytes)], commands: [] };
  const { text, encoding } = decode(bytes, name);
  if (!text.trim()) throw new FaultlineError('bad-input', `${name} is empty. Give a reproducer's IR or source.`);

  const findings = await readText(text, input);
  for (const source of findings.sources) source.content = Buffer.from(source.content.toString(), encoding);
  if (findings.sources.length === 0 && directory) findings.sources = await sourcesBeside(findings, directory);
  if (findings.sources.length > 0) return findings;
  const wanted = findings.commands.flatMap(({ inputs }) => inputs).find((file) => languageOfName(file));
  const why = wanted
    ? `holds a command for ${wanted}, but not that source. Put ${wanted} in the same folder, or paste it into the text.`
    : /godbolt\.org|alive2\.llvm\.org/.test(text)
      ? 'only links to its reproducer, and Faultline opens no links. Paste the code into it.'
      : 'holds no LLVM IR, C or C++ that Faultline recognises. If it is a source, name it .ll, .c or .cpp.';
  throw new FaultlineError('bad-input', `${name} ${why}`);
}

async function readText(text: string, { name, directory }: Input): Promise<Findings> {
  const extension = extensionOf(name);
  const named = languageOfName(name, text);
  // The name of pasted text only says which editor it came from.
  if (named && directory) {
    const code = isColoured(text) ? stripVTControlCharacters(text) : text;
    const source = textSource(code, named === 'bc' ? textInBitcodeFile(code, name) : named, { name });
    return { sources: [source], commands: await crashScriptCommands(name, directory) };
  }
  // ```json … ```
  const unfenced = /^\s*```(?:jsonl?)?\n(\{[^]*)```$/.exec(text.trimEnd())?.[1] ?? text;
  if (/^jsonl?$/.test(extension) || /^\s*\{\s*"/.test(unfenced)) {
    return (await import('./apr')).readAprEntry(unfenced, name);
  }
  // A log of a terminal holds its colours.
  return readLooseText(isColoured(text) ? stripVTControlCharacters(text) : text, name, named);
}

/** Saved from a terminal. An escape within quotes is the program's own data. */
function isColoured(text: string): boolean {
  return text.includes('\x1b[') && text.split('\n').some((line) => line.split(/["']/, 1)[0]!.includes('\x1b['));
}

/** Text whose name does not say what it is: an issue, a session, or a bare source. */
async function readLooseText(text: string, name: string, named: Language | undefined): Promise<Findings> {
  const guessed = languageOfText(text);
  const language = named && named !== 'bc' && (guessed === 'll') === (named === 'll') ? named : guessed;
  const whole = (language: Language): Findings => ({ sources: [textSource(text, language, { name })], commands: [] });
  const isMarkdown = /^(md|markdown)$/.test(extensionOf(name)) || codeFence.test(text);
  if (text.length > limits.proseBytes) {
    if (language && !isMarkdown) return whole(language);
    throw tooLarge(name, limits.proseBytes, 'Save the source in it to a file of its own, and isolate that.');
  }
  if (isMarkdown) {
    const issue = (await import('./markdown')).readMarkdown(text);
    // A selection from a Markdown file may be the bare inside of a code block.
    if (issue.sources.length > 0 || !language) return issue;
  }
  const lines = numberLines(text.replace(/\n$/, ''));
  return !language || isTranscript(lines) ? readTranscript(lines) : whole(language);
}

function bitcodeSource(name: string, content: Buffer): FoundSource {
  return { name, language: 'bc', content, commands: [] };
}

/** `opt -S -o a.bc` leaves text in a file named as bitcode. */
function textInBitcodeFile(text: string, name: string): 'll' {
  if (languageOfText(text) === 'll') return 'll';
  throw new FaultlineError('bad-input', `${name} does not start as LLVM bitcode does. Download it again, as binary.`);
}

/** When clang crashes, it leaves `a-1b2c3d.c` and `a-1b2c3d.sh` side by side. */
async function crashScriptCommands(name: string, directory: string): Promise<Findings['commands']> {
  const path = fileBeside(directory, `${name.replace(/\.[^.]+(\.txt)?$/i, '')}.sh`);
  const script =
    path &&
    (await readInputFile(path, limits.proseBytes)
      .then((bytes) => decodeText(bytes, name))
      .catch(() => ''));
  if (!script?.startsWith('# Crash reproducer for')) return [];
  return readTranscript(numberLines(script)).commands.map((command) => ({
    ...command,
    origin: `${command.origin.replace("the script's", 'the')} of the crash script`,
  }));
}

/** The sources that a script or a log names. Only its own folder is searched, whatever path it gives. */
async function sourcesBeside({ commands }: Findings, directory: string): Promise<FoundSource[]> {
  const sources: FoundSource[] = [];
  for (const name of new Set(commands.flatMap(({ inputs }) => inputs))) {
    const path = languageOfName(name) && fileBeside(directory, name);
    if (!path) continue;
    const bytes = await readInputFile(path);
    if (isBitcode(bytes)) {
      sources.push({ ...bitcodeSource(name, bytes), path, origin: name });
    } else {
      const { text, encoding } = decode(bytes, name);
      const language = languageOfName(name, text)!;
      const source = textSource(text, language === 'bc' ? textInBitcodeFile(text, name) : language, {
        name,
        origin: name,
      });
      sources.push({ ...source, content: Buffer.from(text, encoding), path, commands: [] });
    }
    // Later commands mostly read what earlier ones wrote.
    if (sources.length === 8) break;
  }
  return sources;
}

function fileBeside(directory: string, name: string): string | undefined {
  return [name, `${name}.txt`].map((file) => join(directory, file)).find(existsSync);
}
