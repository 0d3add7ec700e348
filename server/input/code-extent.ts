// Finds where source code starts and ends within other text.
import { passDriverOf } from '../base/protocol/pass-drivers';
import type { Language } from '../base/protocol/report';
import { isC } from './language';
import type { Line } from './lines';
import { hasEnglish } from './sentences';

// ------   =====   --8<--   ```   </details>   ==> a.c <==
const ruler = /^\s*([-=~_*#+`]{3,}|--+ ?(8<|>8|cut|snip)|==> |<\/?[a-z]+>)/;
const irTopLevel =
  /^\s*(;|(define|declare) .*@|target \w+ *=|source_filename *=|module asm|attributes #|uselistorder|[@$!^][^=]*= |[@!][\w.]+ *=|%[^=]*= *type )/;
const mirLine = /^(\s|#|---|\.\.\.|[a-z]\w*:|$)/;
const directive = /^\s*#\s*(include|define|undef|if|ifdef|ifndef|elif|else|endif|pragma|error|line|\d+ ")\b|^# \d+ "/;
const cKeyword =
  /^\s*(typedef|struct|union|enum|class|namespace|template|using|static|extern|inline|const|constexpr|volatile|register|unsigned|signed|void|char|short|int|long|float|double|bool|auto|_\w+|\w+_t)\b/;

/** In lines, of a declaration up to its first bracket or semicolon. */
const longestHead = 30;

/** Whether a source of this language could start with the line. */
export function startsCode(text: string, language: Language): boolean {
  const start = text.slice(0, 1000);
  if (language === 'mir') return /^(# *(RUN|NOTE|REQUIRES):|---( \|)?\s*$|name: )/.test(start);
  if (!isC(language)) return (passDriverOf(language)?.topLevel ?? irTopLevel).test(start);
  if (directive.test(start) || /^\s*\/[/*]/.test(start)) return true;
  return !isProse(start) && (cKeyword.test(start) || /^\s*[\w:<>, *&]+(\(.*[){;]|[^()]*;)\s*$/.test(start));
}

/** The index after the last line of the source that starts at `start`. Sentences, rulers and output end it. */
export function endOfCode(lines: readonly Line[], start: number, language: Language): number {
  if (isC(language)) return endOfC(lines, start);
  const driver = passDriverOf(language);
  if (driver) return endOfBracketed(lines, start, driver.topLevel);
  if (language !== 'mir') return endOfIr(lines, start);
  let end = start;
  for (let index = start; index < lines.length; index++) {
    const { text } = lines[index]!;
    if (!mirLine.test(text) || text.startsWith('----')) break;
    if (text.trim()) end = index + 1;
  }
  return end;
}

function endOfBracketed(lines: readonly Line[], start: number, topLevel: RegExp): number {
  let [end, depth] = [start, 0];
  for (let index = start; index < lines.length; index++) {
    const { text } = lines[index]!;
    if (!text.trim()) continue;
    // An indented line goes on with the one before.
    if (depth === 0 && !topLevel.test(text.slice(0, 4000)) && !/^(\s+\S|\{)/.test(text)) break;
    depth = Math.max(0, depth + nesting(text.replace(/"[^"]*"|\/\/.*/g, '')));
    end = index + 1;
  }
  return end;
}

/** In lines with comments, of the attributes between a function's parameters and its body. */
const longestIrHead = 8;

const irCode = ({ text }: Line) => text.replace(/"[^"]*"|;.*/g, (part) => (part[0] === ';' ? '' : '0')).trim();

function leadsToBody(lines: Line[]): boolean {
  const opening = lines.map(irCode).find((code) => code.endsWith('{'));
  return opening !== undefined && !opening.startsWith('define');
}

function endOfIr(lines: readonly Line[], start: number): number {
  let [end, depth] = [start, 0];
  // The first and the latest line of the last function, global or the like.
  let [first, latest] = ['', ''];
  const goesOn = (index: number) =>
    /([,=]|\b(global|constant|section))$/.test(latest.slice(-10)) ||
    (first.startsWith('@') && /^\s+([[{,]|<\{|c")/.test(lines[index]!.text)) ||
    (first.startsWith('define') && !latest.endsWith('}') && leadsToBody(lines.slice(index, index + longestIrHead)));
  for (let index = start; index < lines.length; index++) {
    const line = lines[index]!;
    if (!line.text.trim()) continue;
    const startsAnother = depth === 0 && irTopLevel.test(line.text.slice(0, 4000));
    if (ruler.test(line.text) || !(depth > 0 || startsAnother || goesOn(index))) break;
    const code = irCode(line);
    depth = Math.max(0, depth + nesting(code.replace(/[[<]/g, '(').replace(/[\]>]/g, ')')));
    if (code) [first, latest] = [startsAnother ? code : first, code];
    end = index + 1;
  }
  return end;
}

function endOfC(lines: readonly Line[], start: number): number {
  let end = start;
  let depth = 0;
  let inComment = false;
  let inDirective = false;
  let unfinished = 0;
  for (let index = start; index < lines.length && unfinished < longestHead; index++) {
    const { text } = lines[index]!;
    if (!text.trim()) continue;
    const whole: string = inComment ? `/*${text}` : text;
    inComment = false;
    const code = whole.replace(/"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\]){1,4}'|\/\/.*|\/\*.*?(\*\/|$)/g, (part, close) => {
      if (close === '') inComment = true;
      return part.startsWith('/') ? '' : '0';
    });
    const isDirective: boolean = inDirective || directive.test(whole);
    inDirective = isDirective && text.endsWith('\\');
    if (!isDirective) {
      if (depth === 0 && (ruler.test(code) || isProse(code))) break;
      depth = Math.max(0, depth + nesting(code));
    }
    // What follows the last declaration, such as a line of output, is not part of the source.
    if (isDirective || depth > 0 || /(^|[;})])$/.test(code.trim().slice(-1))) end = index + 1;
    unfinished = end > index ? 0 : unfinished + 1;
  }
  return end;
}

function isProse(code: string): boolean {
  const text = code.trim().slice(0, 1000);
  if (/[;{}]$/.test(text) || (cKeyword.test(text) && !/\.$/.test(text) && !/\bthe\b/.test(text))) return false;
  return /[.?!:]$|^[A-Z][\w -]*:\s|^[#*] /.test(text) || (hasEnglish(text) && !/[,(]$/.test(text.replace(/\w,$/, '')));
}

function nesting(code: string): number {
  return code.split(/[{(]/).length - code.split(/[})]/).length;
}
