// The `repair` and `submission` commands.
import { InvalidArgumentError, type Command } from 'commander';
import { fixSummary } from '../../../base/text/fix-sections';
import { checkOutput, inputsOf, readText, requestFor, writeOutput } from '../files';
import { withHost } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { print, printDocument, printError, toJson } from '../terminal';
import * as values from '../values';

interface RepairOptions extends IsolateOptions {
  model: string;
  baseUrl: string;
  rounds: number;
  minutes: number;
  replyTimeout: number;
  knowledgeCutoff?: string;
  patch?: string;
}

const largestCertificate = 64 << 20;

function checked<T>(read: (text: string) => T, isValid: (value: T) => boolean, advice: string) {
  return (text: string) => {
    if (isValid(read(text))) return read(text);
    throw new InvalidArgumentError(advice);
  };
}

const amount = checked(values.decimal, (value) => value > 0 && value <= 30_000, 'Give a number above 0, up to 30000.');
const count = checked(values.decimal, (value) => Number.isInteger(value) && value > 0, 'Give a whole number from 1.');
const day = checked(
  String,
  (text) => /^\d{4}-\d\d-\d\d$/.test(text) && Date.parse(text) > 0,
  'Write it as 2024-01-31.',
);
const address = checked(
  String,
  (text) => /^https?:\/\//i.test(text) && URL.canParse(text),
  'Give an address such as http://localhost:8080/v1.',
);

export function addRepair(program: Command, flags: string[]): Command {
  const command = program
    .command('repair')
    .description('have a language model write a patch, and check it on a private copy')
    .argument('<file>', 'the reproducer, its report, or an entry of the LLVM APR benchmark')
    .requiredOption('--model <name>', 'the model to ask')
    .requiredOption('--base-url <url>', 'an OpenAI-compatible address; the key is OPENAI_API_KEY', address)
    .option('--rounds <n>', 'the most replies to ask for', count, 8)
    .option('--minutes <n>', 'the limit for the whole repair', amount, 60)
    .option('--reply-timeout <seconds>', 'the limit for one reply', amount, 300)
    .option('--knowledge-cutoff <date>', "the end of the model's knowledge, for the certificate", day)
    .option('--patch <file>', 'save the patch, if one is accepted');
  return addIsolateOptions(command)
    .option('-o, --output <file>', "save the certificate, in the benchmark's format")
    .action(async (file: string, options: RepairOptions) => {
      // The compilers, the reproducer and the model's code all run in our environment.
      const key = process.env.OPENAI_API_KEY || undefined;
      delete process.env.OPENAI_API_KEY;
      const request = await requestFor(file, options, flags);
      checkOutput(options.patch, inputsOf(options, file, options.output));
      const { repairWithEndpoint } = await import('../../../operations/repair/from-endpoint');
      const { labelOf } = await import('../../../operations/repair/certificate');
      const { certificate, result, ending, error } = await withHost(options, (host, say) => {
        const onAttempt = (attempt: number, summary: string) => options.quiet || say(`Attempt ${attempt}: ${summary}`);
        const limits = { attempts: options.rounds, replySeconds: options.replyTimeout };
        return repairWithEndpoint(request, { ...options, ...limits, key, onAttempt }, host);
      });

      if (options.output) await writeOutput(options.output, toJson(certificate));
      const accepted = certificate.full_check_pass && `${labelOf(options.model)}\n\n${certificate.patch}`;
      if (accepted && options.patch) await writeOutput(options.patch, accepted);
      if (options.json) printDocument(toJson(certificate));
      else if (accepted) print(`${fixSummary(result!, 'terminal')}\n\n${accepted}`);
      // A signal has set its own status.
      if (process.exitCode) return;
      if (error) throw error;
      if (!accepted) printError(ending);
      process.exitCode = accepted ? 0 : 1;
    });
}

export function addSubmission(program: Command): Command {
  return program
    .command('submission')
    .description("join the certificates of repairs into the LLVM APR benchmark's submission format")
    .argument('<certificates...>')
    .option('--method-name <name>', 'what to call the method', 'Faultline')
    .requiredOption('--method-url <url>', 'where the method is described')
    .requiredOption('--model-url <url>', 'where the model is described')
    .option('-o, --output <file>', 'save it in place of printing it')
    .action(async (names: string[], options: Record<'methodName' | 'methodUrl' | 'modelUrl' | 'output', string>) => {
      checkOutput(options.output, names);
      const files = [];
      for (const name of names) files.push({ name, text: await readText(name, largestCertificate) });
      const json = toJson((await import('../../../operations/repair/certificate')).submissionOf(files, options));
      if (options.output) await writeOutput(options.output, json);
      else printDocument(json);
    });
}
