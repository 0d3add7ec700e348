// The repair loop, which asks a model for patches and checks each.
import type { Ask } from '..';
import { errorOf, FaultlineError, unless } from '../../base/diagnostics/errors';
import type { FixResult, IsolateRequest, PatchedFiles } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { dataNotice, fixText, functionText, numbered, quoted, reportText } from '../../base/text/model-text';
import { applyEdits, BadReply, readReply, replyFormat, type Reading } from './reply';

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

/** Throws a `FaultlineError` where the model cannot be reached, or refuses. */
export type Chat = (messages: readonly Message[]) => Promise<{ text: string; isCutOff?: boolean }>;

export interface RepairTask {
  report: Report;
  /** The report's case, to check a patch with. */
  request: IsolateRequest;
  /** Further reproducers of the same bug. Those that fail without a patch have to pass with it. */
  others?: IsolateRequest[];
  /** The most replies to ask for. */
  attempts: number;
}

export interface RepairTools {
  ask: Ask;
  chat: Chat;
  /** Gets how each attempt ended. */
  onAttempt?(attempt: number, summary: string): void;
}

const linesAtOnce = 300;

/** Asks a model for patches, and tells it what is wrong with each. Its fields say how far it got, however it ends. */
export class Repair {
  readonly messages: Message[] = [];
  readonly counts = { builds: 0, buildFailures: 0, quickChecks: 0, fullChecks: 0, checkSeconds: 0 };
  /** The latest patch of those that got furthest. */
  best?: { files: PatchedFiles; result: FixResult; passed: 'nothing' | 'quick' | 'full' };

  constructor(
    private readonly task: RepairTask,
    private readonly tools: RepairTools,
  ) {}

  /** Whether a patch has passed the full check. */
  async run(): Promise<boolean> {
    const { report, attempts } = this.task;
    if (report.toolchain.family !== 'llvm' || report.functions.length === 0) {
      throw errorOf('repair-without-suspects').offering('prepare');
    }
    let prompt = await firstPrompt(report, this.tools.ask);
    for (let attempt = 1; attempt <= attempts; attempt++) {
      this.messages.push({ role: 'user', content: prompt });
      const { text, isCutOff } = await this.tools.chat(this.messages);
      this.messages.push({ role: 'assistant', content: text });
      prompt = isCutOff ? 'The reply was cut off at its length limit. Write less.' : await this.answer(text);
      this.tools.onAttempt?.(attempt, prompt.split('\n', 1)[0]!);
      if (this.best?.passed === 'full') return true;
    }
    return false;
  }

  private async answer(reply: string): Promise<string> {
    try {
      const { edits, readings } = readReply(reply);
      if (edits.length > 0) return await this.check(await applyEdits(edits, (path) => this.read(path)));
      if (readings.length > 0) return await this.show(readings);
      return 'The reply has no patch and no READ line. Use the format given at the start.';
    } catch (error) {
      if (error instanceof BadReply) return error.message;
      throw error;
    }
  }

  private async read(path: string): Promise<string> {
    const request = { path, toolchain: this.task.report.toolchain.id };
    const text = await unless(['bad-input'], this.tools.ask('readSource', request));
    if (text === undefined) throw new BadReply(`The compiler's source has no file ${path}.`);
    return text;
  }

  private async show(readings: Reading[]): Promise<string> {
    const listings = [];
    for (const { path, from, to, find } of readings) {
      const lines = numbered(await this.read(path), Math.max(1, from), to, { find }).slice(0, linesAtOnce);
      listings.push(...quoted(path, lines.length ? lines : 'The file has no such lines.', Infinity));
    }
    return ['More source was asked for.', ...listings].join('\n\n');
  }

  private async check(files: PatchedFiles): Promise<string> {
    const { request, others = [], report } = this.task;
    const { counts } = this;
    const checked = async (of: IsolateRequest, lit: boolean) => {
      const started = performance.now();
      const whole = { ...of, toolchain: report.toolchain.id, patched: files, lit };
      return this.tools.ask('checkFix', whole).finally(() => (counts.checkSeconds += secondsSince(started)));
    };
    counts.builds++;
    counts.quickChecks++;
    let result = await checked(request, false).catch(asBadReply);
    if (!result.reproducer) counts.buildFailures++;
    for (const other of others) {
      if (!result.fixed) break;
      const found = await unless(['cannot-judge', 'bad-input'], checked({ ...other, budget: 0 }, false));
      if (found && !found.fixed) result = { ...found, summary: `Of another reproducer of this bug. ${found.summary}` };
    }
    if (result.fixed) {
      this.best = { files, result, passed: 'quick' };
      counts.fullChecks++;
      result = await checked(request, true).catch(asBadReply);
      this.best = { files, result, passed: result.fixed ? 'full' : 'quick' };
    } else if (this.best?.passed !== 'quick') this.best = { files, result, passed: 'nothing' };
    // Notes tell the user of options, such as the one that lets an assertion go.
    const notes = result.reproducer ? [] : result.notes;
    return fixText({ ...result, notes }).replaceAll(`${result.sourceRoot}/`, '');
  }
}

const secondsSince = (start: number) => (performance.now() - start) / 1000;

/** The case was judged before, so it is the patch that leaves no verdict. */
function asBadReply(error: unknown): never {
  if (!(error instanceof FaultlineError) || error.kind === 'setup') throw error;
  throw new BadReply(['The patch could not be judged.', ...quoted('Why', error.message)].join('\n'));
}

const listedFunctions = 3;

const task = `You are fixing a bug in LLVM. Find its cause, say it in a few sentences, and give the smallest patch that \
is right for every input like the reproducer. The place that fails is often not the place at fault. Your patch is \
built and checked: one that removes or bypasses an assertion, switches a transform off, fits only the reproducer or \
breaks a regression test is rejected, and you are told why. ${dataNotice}`;

/** The task, the explanation, and the source of the likeliest functions. */
async function firstPrompt(report: Report, ask: Ask): Promise<string> {
  const listings = [];
  for (const suspect of report.functions.slice(0, listedFunctions)) {
    const source = await ask('readSource', { path: suspect.path, toolchain: report.toolchain.id });
    listings.push(functionText(report, suspect, source));
  }
  const { language, text } = report.reproducer;
  const reproducer = quoted('The reproducer', language === 'bc' ? undefined : text);
  // The model needs no path of the user's machine.
  const explained = reportText({ ...report, toolchain: { ...report.toolchain, sourceRoot: 'the source root' } });
  return [task, replyFormat, ...reproducer, explained, ...listings].join('\n\n');
}
