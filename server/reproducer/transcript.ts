import { baseName, commandsInLine, type FoundCommand } from './commands';
import { commandsInLines, prompt, type Line } from './comments';
import { textSource, type Findings } from './findings';
import { languageOfName, languageOfText } from './language';
import { limits } from './limits';

// cat small.c   type small.c
const showsFile = /^(?:cat|type|more|less) +["']?([^\s"'<>|]+)["']?$/;
// cat > a.ll <<'EOF'   opt -O2 <<EOF
const hereDocument = /<<-? ?["']?(\w+)["']?/;
// # Driver args: "-O2" "-c" "a.c"
const driverArguments = /^# Driver args: (.*)/;
// Stack dump:   #4 0x00007f   opt: /llvm/lib/IR/Value.cpp:507: …
const crashOutput =
  /^\s{0,8}(Stack dump:|PLEASE submit a bug|#\d+ 0x|\d+\.\s+Program arguments|\S{1,200}: \S{1,400}:\d+: )/;

const textOf = (lines: Line[]) => `${lines.map(({ text }) => text).join('\n')}\n`;

/** Whether text is a session, script or log, although it may hold a source too. */
export function isTranscript(lines: Line[]): boolean {
  return lines.some(({ text }) => startsCommand(text) || crashOutput.test(text));
}

function startsCommand(text: string): boolean {
  // In IR, `%` starts a name and never stands alone. In C, an indented `% b` or `> b` continues an expression.
  if (prompt.test(text)) return true;
  return (
    /^[\w"./~]/.test(text) &&
    !/[;{,]\s*$/.test(text.slice(-20)) &&
    (/^cat .*<</.test(text) || commandsInLine(text, '').length > 0)
  );
}

/** Reads a shell session, a script or a log: its commands, and the sources that it shows. */
export function readTranscript(lines: Line[]): Findings {
  const findings: Findings = { sources: [], commands: [] };
  const others: Line[] = [];
  const addSource = (body: Line[], name?: string) => {
    const text = textOf(body);
    const language = (name && languageOfName(name, text)) || languageOfText(text);
    if (!language || language === 'bc' || !text.trim()) return false;
    const origin = `the source on line ${body[0]!.number}`;
    return findings.sources.push(textSource(text, language, { name: name && baseName(name), origin })) > 0;
  };
  const until = (start: number, ends: (text: string) => boolean) => {
    let end = start;
    while (end < lines.length && !ends(lines[end]!.text)) end++;
    return lines.slice(start, end);
  };
  const endsSource = (text: string) => startsCommand(text) || crashOutput.test(text);

  // What a command prints is no reproducer, but text before the first command or after a bare one may be.
  let printed = false;
  for (let index = 0; index < lines.length && findings.sources.length < limits.candidates;) {
    const line = lines[index]!;
    if (!endsSource(line.text)) {
      const body = until(index, endsSource);
      if (printed || !addSource(body)) for (const other of body) others.push(other);
      index += body.length;
      continue;
    }
    printed = prompt.test(line.text) || crashOutput.test(line.text);
    do others.push(lines[index]!);
    while (lines[index++]!.text.trimEnd().endsWith('\\') && index < lines.length);

    const command = line.text.replace(prompt, '').trim();
    const terminator = hereDocument.exec(command)?.[1];
    const shown = showsFile.exec(command)?.[1];
    if (!terminator && !shown) continue;
    const body = until(index, terminator ? (text) => text.trim() === terminator : endsSource);
    const name = shown ?? /^cat [^>]*> ?([^\s<>]+)/.exec(command)?.[1];
    if (!addSource(body, name)) for (const other of body) others.push(other);
    index += body.length + (terminator ? 1 : 0);
  }
  findings.commands = [...commandsInLines(others, (line) => `the command on line ${line}`), ...driverCommands(others)];
  return findings;
}

/** clang's crash script also records the driver's arguments, which suit more versions than its -cc1 line does. */
function driverCommands(lines: Line[]): FoundCommand[] {
  const words = lines.map(({ text }) => driverArguments.exec(text)?.[1]).find(Boolean);
  return words ? commandsInLine(`clang ${words}`, "the script's driver arguments") : [];
}
