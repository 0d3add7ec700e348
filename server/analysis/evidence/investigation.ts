// Holds what the sources of evidence share.
import type { Diagnostic } from '../../base/diagnostics';
import type { Change } from '../../base/protocol/explanation';
import { Random } from '../../base/random';
import type { SourceReader } from '../../toolchain/coverage/source-text';
import type { Coverage, Location, Probe, ProbeRequest, StackFrame } from '../../toolchain/coverage/types';
import type { Toolchain } from '../../toolchain/types';
import { SignalMeter } from '../ranking/formula';
import type { BlockFlags, Observations, ObservedStack } from '../ranking/observations';
import type { FoundSteps } from '../search/find-steps';
import type { Focus } from '../search/focus';
import type { Session } from '../session';
import type { Clues, Compiled, Measurable } from '../stages/types';
import { defaultBudget } from './budget';
import { measureFailure, measureWithoutGuilty } from './first-runs';

export type MeasurableFocus = Focus & { stage: Measurable; wrongChange?: Change; clues?: Clues };

export interface InvestigationOptions {
  budget?: number;
  seed?: number;
  /** The first that the explanation calls wrong. */
  wrongChange?: Change;
  clues?: Clues;
  read: SourceReader;
  /** Those of the investigation that this one takes over from. */
  diagnostics?: Diagnostic[];
}

/** A trial that runs more blocks than this, for a failing run of so many, has gone astray. */
const astrayAfter = (blocks: number) => 2 * blocks + 2_000_000;

/** A source of evidence runs trials, and adds what it saw to the observations. It returns why it could not. */
export interface EvidenceSource {
  /** Shown as progress. */
  stage: string;
  gather(investigation: Investigation): Promise<Diagnostic | undefined> | Promise<void>;
}

/** What the sources of evidence share: the focused failing run, its blocks, and the budget. */
export class Investigation {
  readonly observations: Observations;
  readonly signals: SignalMeter;
  readonly seed: number;
  readonly random: Random;
  readonly read: SourceReader;
  /** Trials that the sources may still spend. */
  budget: number;
  readonly diagnostics: Diagnostic[];
  /** The map's number for each observed block. */
  readonly blocks: number[] = [];
  private readonly indexes = new Map<number, number>();
  private readonly focusIndexes: Int32Array;

  private constructor(
    readonly found: FoundSteps,
    readonly focus: MeasurableFocus,
    readonly probe: Probe,
    readonly failing: Compiled & { coverage: Coverage },
    /** The compile with the guilty steps left out, where they can be. */
    readonly withoutGuilty: Compiled | undefined,
    readonly toolchain: Toolchain,
    options: InvestigationOptions,
    readonly session: Session,
  ) {
    this.seed = options.seed ?? 0;
    this.random = new Random(this.seed);
    this.read = options.read;
    const { blocks, counts, timing } = failing.coverage;
    const locations: Location[] = [];
    const { kind } = focus.judge.failure;
    const { component, diagnoses: checksInput } = focus.stage;
    this.observations = {
      weights: component.weights,
      checksInput,
      kind,
      locations,
      layers: new Float32Array(),
      counts,
    };
    this.signals = new SignalMeter(this.observations);

    const ranked = Array.from(blocks.keys()).filter((position) => this.add(blocks[position]!) !== undefined);
    const ofRanked = (values: Uint32Array) => Uint32Array.from(ranked, (position) => values[position]!);
    this.observations.counts = ofRanked(counts);
    this.observations.timing = timing && { first: ofRanked(timing.first), last: ofRanked(timing.last) };
    this.focusIndexes = new Int32Array(this.blocks.reduce((a, b) => Math.max(a, b), 0) + 1).fill(-1);
    this.blocks.forEach((block, index) => (this.focusIndexes[block] = index));
    this.assignLayers();
    const { budget, note } = options.budget === undefined ? defaultBudget(this) : { budget: options.budget };
    this.budget = budget;
    this.diagnostics = [options.diagnostics ?? [], note ?? []].flat();
  }

  /** Undefined where the failing run's coverage is lost. */
  static async start(
    found: FoundSteps,
    stage: Measurable,
    toolchain: Toolchain,
    options: InvestigationOptions,
    session: Session,
  ) {
    session.host.progress({ stage: 'Measuring the failing run' });
    const focus = { ...found.focus, stage, wrongChange: options.wrongChange, clues: options.clues };
    const [failing, without] = await Promise.all([measureFailure(focus, options.read), measureWithoutGuilty(focus)]);
    return failing && new Investigation(found, focus, stage.probe!, failing, without, toolchain, options, session);
  }

  /** The length of a trial that fails. A hang counts as one long after it last reached new code in a pass. */
  get trialBlocks(): number {
    const { timing, layers } = this.observations;
    const end = this.failing.coverage.timing?.end ?? Infinity;
    const { blockLimit } = this.focus.judge;
    if (blockLimit === undefined || !timing) return blockLimit ?? end;
    const settled = timing.first.reduce((latest, time, block) => (layers[block] ? Math.max(latest, time) : latest), 0);
    return Math.min(blockLimit, 8 * settled + 500_000);
  }

  /** For a trial near the failing run. */
  get measuring(): ProbeRequest {
    const { trialBlocks } = this;
    return { coverage: true, blockLimit: this.focus.judge.blockLimit ? trialBlocks : this.limitNear(trialBlocks) };
  }

  /** For a flipped run near this one. The block limit does not stop a loop in code that is not instrumented. */
  secondsNear({ process }: Compiled): number {
    const milliseconds = Math.max(process.milliseconds, this.withoutGuilty?.process.milliseconds ?? 0);
    return Math.min(this.session.timeoutSeconds, 0.25 + milliseconds / 100);
  }

  /** For a trial near a failing run of so many blocks. One that avoids a crash has the rest of the compile to do. */
  limitNear(blocks: number): number {
    return astrayAfter(Math.max(blocks, this.withoutGuilty?.coverage?.timing?.end ?? 0));
  }

  /** The block's place among the observations, given one if it has none. Undefined for code that is not ranked. */
  add(block: number): number | undefined {
    const known = this.indexes.get(block);
    const location = known === undefined ? this.probe.map.locate(block) : undefined;
    if (!location) return known;
    this.indexes.set(block, this.blocks.push(block) - 1);
    return this.observations.locations.push(location) - 1;
  }

  assignLayers(): void {
    const layers = new Map<string, number>();
    this.observations.layers = Float32Array.from(this.observations.locations, ({ path }) => {
      if (!layers.has(path)) layers.set(path, this.focus.stage.component.layer(path, this.toolchain.sourceRoot));
      return layers.get(path)!;
    });
  }

  /** Which blocks of the failing run another run has too. */
  ran({ blocks }: Pick<Coverage, 'blocks'>): BlockFlags {
    const flags = new Uint8Array(this.observations.counts.length);
    const indexes = this.focusIndexes;
    // Hundreds of runs come through here, and an iterator or a read past the end would each make it far slower.
    for (let at = 0; at < blocks.length; at++) {
      const index = blocks[at]! < indexes.length ? indexes[blocks[at]!]! : -1;
      if (index >= 0) flags[index] = 1;
    }
    return flags;
  }

  /** Another run's value for each block of the failing run, or 0 where it lacks the block. */
  byBlock(blocks: Uint32Array, values: Uint32Array): Uint32Array {
    const found = new Uint32Array(this.observations.counts.length);
    blocks.forEach((block, position) => {
      const index = this.focusIndexes[block] ?? -1;
      if (index >= 0) found[index] = values[position]!;
    });
    return found;
  }

  observed(frames: StackFrame[]): ObservedStack {
    return frames.flatMap(({ block }) => (block === undefined ? [] : (this.indexes.get(block) ?? [])));
  }
}
