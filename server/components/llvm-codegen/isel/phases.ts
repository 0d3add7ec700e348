// The phases of SelectionDAG's instruction selection, as steps.
import type { CodegenStep } from '../steps';

/** In their order. The pass's own step stands for building the DAG, and for FastISel. */
export const phases = {
  combine1: 'Combining the DAG as it was built',
  'legalize-types': 'Legalising types',
  'combine-lt': 'Combining after types are legal',
  'legalize-vectors': 'Legalising vector operations',
  'combine-lv': 'Combining after vector operations are legal',
  legalize: 'Legalising operations',
  combine2: 'Combining after operations are legal',
  select: 'Selecting instructions',
  schedule: 'Scheduling, and emitting machine instructions',
};

export type Phase = keyof typeof phases | 'build';

/** The function that starts each. Which combine it is follows from the phase before. */
const starts: Record<string, Phase | 'combine'> = {
  'SelectionDAG::allnodes_clear': 'build',
  'SelectionDAG::Combine': 'combine',
  'SelectionDAG::LegalizeTypes': 'legalize-types',
  'SelectionDAG::LegalizeVectors': 'legalize-vectors',
  'SelectionDAG::Legalize': 'legalize',
  'SelectionDAGISel::DoInstructionSelection': 'select',
  'ScheduleDAGSDNodes::Run': 'schedule',
};
export const phaseFunctions = Object.keys(starts);

/** The phase once this function is entered, after the `earlier` phases of the same DAG. */
export function phaseStartedBy(name: string, earlier: readonly Phase[]): Phase | undefined {
  const phase = starts[name];
  if (phase !== 'combine') return phase;
  if (earlier.includes('legalize')) return 'combine2';
  return earlier.includes('legalize-vectors')
    ? 'combine-lv'
    : earlier.includes('legalize-types')
      ? 'combine-lt'
      : 'combine1';
}

export const isDagSelection = ({ name, phase }: Pick<CodegenStep, 'name' | 'phase'>) =>
  !phase && /(?<!finalize)-isel$/.test(name);

export function stepsOfPhases(pass: CodegenStep): CodegenStep[] {
  return Object.entries(phases).map(([phase, text], index) => ({
    id: pass.id + 1 + index,
    name: `${pass.name}/${phase}`,
    text,
    description: text,
    nesting: [...pass.nesting, pass.name],
    required: true,
    phase: phase as Phase,
  }));
}
