// Checks that a newly prepared toolchain can do all that the analysis needs.
import type { Component } from '../../analysis/component';
import type { Session } from '../../analysis/session';
import { openChain } from '../../analysis/stages/open';
import { isMeasurable, type Measurable } from '../../analysis/stages/types';
import { diagnostic, wordsOf, type Diagnostic } from '../../base/diagnostics';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { DataOf } from '../../base/diagnostics/messages';
import type { Host, PrepareRequest, ToolchainInfo } from '../../base/protocol/operations';
import { components } from '../../components';
import type { Coverage } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import { withSession } from '../session';
import { changeToolchain, contextOf } from './building';
import { prepare } from './prepare';
import { resolveToolchain } from './resolve';

type Loss = Pick<DataOf<'lost-feature'>, 'feature' | 'why'>;

const flipsToTry = 5;
/** So many blocks always include a conditional branch. */
const blocksWithABranch = 50;

/** Prepares a toolchain and tries it out, so that a compiler newer than Faultline loses a feature aloud. */
export async function prepareAndCheck(request: PrepareRequest, host: Host): Promise<ToolchainInfo> {
  const prepared = await prepare(request, host);
  const toolchain = await resolveToolchain(prepared, host);
  const lost = await withSession({ jobs: request.jobs, timeoutSeconds: 60 }, host, (session) =>
    lostFeatures(toolchain, session),
  );
  // Its reports say so too.
  if (lost.length > 0) await changeToolchain(contextOf(prepared, host), async (manifest) => ({ ...manifest!, lost }));
  return { ...prepared, ...(lost.length > 0 && { lost: lost.map((it) => wordsOf(it)) }) };
}

/** A note for each thing that the instrumented tools cannot do. */
export async function lostFeatures(toolchain: Toolchain, session: Session): Promise<Diagnostic[]> {
  const lost: Diagnostic[] = [];
  for (const component of components.filter(({ tool }) => toolchain.tools[tool]?.instrumentation)) {
    session.host.progress({ stage: `Trying out ${component.tool}` });
    const named = { tool: component.tool, release: `${toolchain.family.toUpperCase()} ${toolchain.version}` };
    const losses = await lossesOn(component, toolchain, session).catch((error: unknown): Loss[] => {
      if (!(error instanceof FaultlineError)) throw error;
      return [{ feature: 'steps', why: error.message.split('\n')[0] }];
    });
    lost.push(...losses.map((loss) => diagnostic('lost-feature', { ...named, ...loss })));
  }
  return lost;
}

async function lossesOn(component: Component, toolchain: Toolchain, session: Session): Promise<Loss[]> {
  const { compiler, sample } = component;
  const { language, text } = sample;
  const reproducer = {
    name: `sample.${language}`,
    language,
    content: Buffer.from(text),
    compiler,
    origin: 'a sample',
    notes: [],
  };
  const chain = await openChain(reproducer, sample.args ?? ['-O2'], toolchain, session);
  const stage = (await chain.earlier?.()) ?? chain.first;
  const whole = await stage.compile({});
  if (whole.output === undefined) return [{ feature: 'sample' }];

  const losses: Loss[] = [];
  const required = stage.steps.filter((step) => step.required).map(({ id }) => id);
  if (stage.steps.length - required.length < 2) losses.push({ feature: 'steps' });
  else if ((await stage.compile({ steps: required })).output === whole.output) {
    losses.push({ feature: 'skipping' });
  }
  // A coverage build has neither hooks nor flips, and its reports say so.
  if (!isMeasurable(stage) || !stage.probe || stage.probe.slow) return losses;

  const measured = await stage.compile({ probe: { coverage: true } });
  if (!measured.coverage) return [...losses, { feature: 'coverage' }];
  const flipsFail = stage.probe.noFlipsBecause ?? (await whyFlipsFail(stage, measured.coverage));
  return flipsFail ? [...losses, { feature: 'flips', why: flipsFail }] : losses;
}

async function whyFlipsFail(stage: Measurable, usual: Coverage): Promise<string | undefined> {
  const { map } = stage.probe!;
  const ran = [...usual.blocks].filter((block) => map.locate(block));
  // The sample may pass by the few libraries that are instrumented.
  if (ran.length < blocksWithABranch) return undefined;
  const branches = ran.filter((block) => map.canFlip(block)).slice(-flipsToTry);
  if (branches.length === 0) return 'none was found in its machine code';
  for (const flip of branches) {
    const { coverage } = await stage.compile({ probe: { coverage: true, flip, blockLimit: 10 * blocksRun(usual) } });
    if (coverage && coverage.blocks.join() !== usual.blocks.join()) return undefined;
  }
  return 'a flip changes nothing';
}

const blocksRun = ({ counts }: Coverage) => counts.reduce((sum, count) => sum + count, 0);
