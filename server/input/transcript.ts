// Reads terminal sessions, scripts and logs.
import type { Language } from '../base/protocol/report';
import { baseName } from '../base/protocol/tool-names';
import { isAliveOutput, readAliveOutput } from './alive/output';
import { endOfCode, startsCode } from './code-extent';
import { commandsInLine, type FoundCommand } from './commands';
import { commandsInLines, prompt } from './comments';
import { findingsOf, textSource, type Findings } from './findings';
import { isC, isHeaderName, languageOfName, languageOfText } from './language';
import { limits } from './limits';
import { textOf, type Line } from './lines';
import { readSplitFile } from './split-file';

// cat small.c   type small.c
const showsFile = /^(?:cat|type|more|less) +["']?([^\s"'<>|]+)["']?$/;
// cat > a.ll <<'EOF'   opt -O2 <<EOF
const hereDocument = /<<-? ?["']?(\w+)["']?/;
// # Driver args: "-O2" "-c" "a.c"
const driverArguments = /^# Driver args: (.*)/;
// Stack dump:   #4 0x00007f   opt: /llvm/lib/IR/Value.cpp:507: …
const crashOutput =
  /^\s{0,8}(Stack dump:|PLEASE submit a bug|#\d+ 0x|\d+\.\s+Program arguments|\S{1,200}: \S{1,400}:\d+: )/;
// Save this as `small.c`:
const fileName = /(?<![\w.+/-])[\w.+/-]{1,80}\.(?:ll|mir|c|cc|cpp|cxx|ii?|h|hh|hpp)\b/gi;
// // small.c
const nameComment = /^\s*(?:\/\/|\/\*|;)[\s=-]*(?:file: *)?([\w.+/-]{1,80}\.\w+)[\s:=*/-]*$/i;
// It is optimized to:   Output:
const announcesOutput =
  /\b(output|after|result|produces|gives|yields|becomes|into|(optimi[sz]ed|folded|transformed|compiled|vectori[sz]ed) to)\W*$/i;

export interface Context {
  /** The sentence before the lines. */
  leadIn?: string;
  /** What a code block's label says. People label loosely, so it does not speak for LLVM's own IR. */
  labelled?: Language;
  /** Whether IR has been seen before the lines, which later IR may be the result of. */
  followsIr?: boolean;
  /** What to call a source. */
  noun?: string;
  /** What to call the driver's arguments in a crash script. */
  driverOrigin?: string;
}

/** Reads any text: a session, a script, a log, a report in plain text or a code block. */
export function readTranscript(lines: Line[], context: Context = {}): Findings {
  if (isAliveOutput(lines)) return readAliveOutput(lines, (rest) => readTranscript(rest, context));
  const parts: Partial<Findings>[] = [];
  const prose: Line[] = [];
  let { leadIn = '', followsIr } = context;
  const addSource = (body: Line[], name: string | undefined) => {
    const part = readSource(body, name, leadIn, { ...context, followsIr });
    if (part) parts.push(part);
    else for (const line of body) prose.push(line);
    followsIr ||= part?.sources?.some(({ language }) => language === 'll');
    leadIn = '';
  };
  const until = (start: number, ends: (text: string) => boolean) => {
    let end = start;
    while (end < lines.length && !ends(lines[end]!.text)) end++;
    return lines.slice(start, end);
  };

  let shown: string | undefined;
  let printed = false;
  for (let index = 0; index < lines.length && parts.length < limits.candidates;) {
    const line = lines[index]!;
    if (!endsSource(line.text)) {
      const body = until(index, endsSource);
      for (const { code, piece } of pieces(body, shown, context.labelled)) {
        // What a command prints is no reproducer, but code after a sentence may be.
        if (code && (!printed || shown)) addSource(piece, shown);
        else for (const other of piece) prose.push(other);
        if (!code && !piece[0]!.text.trim()) continue;
        if (!code && /\w/.test(piece[0]!.text)) leadIn = piece[0]!.text;
        [printed, shown] = [false, undefined];
      }
      index += body.length;
      continue;
    }
    do prose.push(lines[index]!);
    while (lines[index++]!.text.trimEnd().endsWith('\\') && index < lines.length);

    const command = line.text.replace(prompt, '').trim();
    [printed, shown, leadIn] = [prompt.test(line.text), showsFile.exec(command)?.[1], ''];
    const terminator = hereDocument.exec(command)?.[1];
    if (!terminator) continue;
    const body = until(index, (text) => text.trim() === terminator);
    if (body.length > 0) addSource(body, /^cat [^>]*> ?([^\s<>]+)/.exec(command)?.[1]);
    index += body.length + 1;
  }
  const commands = [
    ...commandsInLines(prose, (line) => `the command on line ${line}`),
    ...driverCommands(prose, context),
  ];
  return findingsOf(...parts, { commands, prose });
}

function endsSource(text: string): boolean {
  // In IR, `%` starts a name and never stands alone. In C, an indented `% b` or `> b` continues an expression.
  if (prompt.test(text) || crashOutput.test(text)) return true;
  return (
    /^[\w"./~]/.test(text) &&
    !/[;{,]\s*$/.test(text.slice(-20)) &&
    (/^cat .*<</.test(text) || commandsInLine(text, '').length > 0)
  );
}

/** Splits lines into runs of code, and single lines of anything else. */
function* pieces(lines: Line[], shown: string | undefined, labelled: Language | undefined) {
  const text = textOf(lines);
  const named = shown && (isHeaderName(shown) ? 'c' : languageOfName(shown));
  const guessed = languageOfText(text) ?? (named || labelled);
  // Text may show both C and IR.
  const languages: Language[] = guessed === 'll' ? ['ll', 'c'] : guessed ? [guessed] : [];
  for (let index = 0; index < lines.length;) {
    const language = languages.find((each) => startsCode(lines[index]!.text, each));
    const end = language ? endOfCode(lines, index, language) : index;
    yield { code: end > index, piece: lines.slice(index, (index = Math.max(end, index + 1))) };
  }
}

function readSource(body: Line[], shown: string | undefined, leadIn: string, context: Context) {
  const text = textOf(body);
  const line = body[0]!.number;
  const split = readSplitFile(text, line);
  if (split) return split;
  const mentioned = nameComment.exec(body[0]!.text.slice(0, 200))?.[1] ?? leadIn.slice(-200).match(fileName)?.at(-1);
  const header = shown ?? (/\bmain ?\(/.test(text) || text.includes(`${mentioned}"`) ? undefined : mentioned);
  if (header && isHeaderName(header)) return { headers: [{ name: header, content: Buffer.from(text) }] };

  const language = (shown && languageOfName(shown, text)) || languageOfCode(text, context.labelled, mentioned);
  if (!language || language === 'bc') return undefined;
  if (language === 'll' && context.followsIr && !shown && announcesOutput.test(leadIn.slice(-100))) return {};
  const name = shown ?? (mentioned && isSameKind(languageOfName(mentioned), language) ? mentioned : undefined);
  const origin = `the ${context.noun ?? 'source'} on line ${line}`;
  return { sources: [textSource(text, language, { name: name && baseName(name), origin, place: { line } })] };
}

function languageOfCode(text: string, labelled?: Language, mentioned?: string): Language | undefined {
  const guessed = languageOfText(text);
  if (guessed === 'c' && (labelled === 'cpp' || languageOfName(mentioned ?? '') === 'cpp')) return 'cpp';
  return guessed ?? (text.includes('{') ? labelled : undefined);
}

function isSameKind(named: Language | undefined, language: Language): boolean {
  return named === language || (named !== undefined && isC(named) && isC(language));
}

/** clang's crash script also records the driver's arguments, which suit more versions than its -cc1 line does. */
function driverCommands(lines: Line[], { driverOrigin = "the script's driver arguments" }: Context): FoundCommand[] {
  const words = lines.map(({ text }) => driverArguments.exec(text)?.[1]).find(Boolean);
  return words ? commandsInLine(`clang ${words}`, driverOrigin) : [];
}
