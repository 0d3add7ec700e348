// The repair loop, which asks a model for patches and checks each.
import { omit } from 'lodash-es';
import type { Ask } from '..';
import { wordsOf } from '../../base/diagnostics';
import { errorOf, FaultlineError, unless } from '../../base/diagnostics/errors';
import type { FixResult, IsolateRequest, PatchedFiles } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { fixText, quoted } from '../../base/text/model-text';
import { counted } from '../../base/text/phrases';
import { tools } from '../model-tools';
import { firstPrompt, propertiesOf } from './prompt';
import type { ToolCall } from './reply';
import { applyEdits, BadReply, readReply, withoutThoughts } from './reply';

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
  /** Performs an operation under a model's limits. */
  askAsModel: Ask;
  chat: Chat;
  /** Gets how each attempt ended. */
  onAttempt?(attempt: number, summary: string): void;
}

/** The loop checks each patch itself, on its private copy. These two would check the edits on disk. */
const offeredTools = omit(tools, 'check_fix', 'regression_test');

/** Asks a model for patches, and tells it what is wrong with each. Its fields say how far it got, however it ends. */
export class Repair {
  readonly messages: Message[] = [];
  readonly counts = { builds: 0, buildFailures: 0, quickChecks: 0, fullChecks: 0, checkSeconds: 0 };
  /** The latest patch of those that got furthest. */
  best?: { files: PatchedFiles; result: FixResult; passed: 'nothing' | 'quick' | 'full' };

  private readonly reports: Report[];

  constructor(
    private readonly task: RepairTask,
    private readonly tools: RepairTools,
  ) {
    this.reports = [task.report];
  }

  /** Whether a patch has passed the full check. */
  async run(): Promise<boolean> {
    const { report, attempts } = this.task;
    if (report.toolchain.family !== 'llvm' || report.functions.length === 0) {
      throw errorOf('repair-without-suspects').offering('prepare');
    }
    let prompt = await firstPrompt(report, offeredTools, this.tools.ask);
    for (let attempt = 1; attempt <= attempts; attempt++) {
      this.messages.push({ role: 'user', content: prompt });
      const { text: whole, isCutOff } = await this.tools.chat(this.messages);
      const text = withoutThoughts(whole);
      // Servers refuse a conversation with an empty message.
      this.messages.push({ role: 'assistant', content: text || '(no reply)' });
      prompt = isCutOff ? 'The reply was cut off at its length limit. Write less.' : await this.answer(text);
      this.tools.onAttempt?.(attempt, prompt.split('\n', 1)[0]!);
      if (this.best?.passed === 'full') return true;
    }
    return false;
  }

  private async answer(reply: string): Promise<string> {
    try {
      const { edits, calls } = readReply(reply);
      if (edits.length > 0) return await this.check(await applyEdits(edits, (path) => this.read(path)));
      if (calls.length > 0) return await this.call(calls);
      return 'The reply has no patch and no TOOL line. Use the format given at the start.';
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

  private async call(calls: ToolCall[]): Promise<string> {
    const answers = [];
    const { id, sourceRoot } = this.task.report.toolchain;
    for (const { name, input } of calls) {
      if (!Object.hasOwn(offeredTools, name))
        throw new BadReply(`There is no tool ${name}. There are ${Object.keys(offeredTools).join(', ')}.`);
      const tool = offeredTools[name]!;
      const given = 'toolchain' in propertiesOf(tool) ? { ...(input as object), toolchain: id } : input;
      const answer = await tool
        .call(given, { ask: this.tools.askAsModel, folder: sourceRoot, reports: this.reports })
        .then(
          ({ text }) => text,
          (error: unknown) =>
            error instanceof FaultlineError
              ? quoted('It failed', wordsOf(error.diagnostic, 'model')).join()
              : Promise.reject(error),
        );
      answers.push(`${name}:\n${answer.replaceAll(sourceRoot!, 'the source root')}`);
    }
    return [`It called ${calls.map(({ name }) => name).join(', ')}.`, ...answers].join('\n\n');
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
      result = withUpdatedTests(await checked(request, true).catch(asBadReply));
      this.best = { files, result, passed: result.fixed ? 'full' : 'quick' };
    } else if (this.best?.passed !== 'quick') this.best = { files, result, passed: 'nothing' };
    // Notes tell the user of options, such as the one that lets an assertion go.
    const notes = result.reproducer ? [] : result.notes;
    return fixText({ ...result, notes }).replaceAll(`${result.sourceRoot}/`, '');
  }
}

/** A right fix may change what its pass's tests expect. Their new CHECK lines then join the patch. */
function withUpdatedTests(result: FixResult): FixResult {
  const { newFailures = [], checksPatch = '' } = result.lit ?? {};
  if (!result.needsTestUpdates || !newFailures.every((test) => checksPatch.includes(`+++ b/${test}\n`))) return result;
  const summary = `Fixed, with new CHECK lines for ${counted(newFailures.length, 'test')}, whose old output was wrong or no better: ${newFailures.join(', ')}.`;
  return { ...result, fixed: true, needsTestUpdates: undefined, summary, patch: result.patch + checksPatch };
}

const secondsSince = (start: number) => (performance.now() - start) / 1000;

/** The case was judged before, so it is the patch that leaves no verdict. */
function asBadReply(error: unknown): never {
  if (!(error instanceof FaultlineError) || error.kind === 'setup') throw error;
  throw new BadReply(['The patch could not be judged.', ...quoted('Why', error.message)].join('\n'));
}
