// Tries variants of the reproducer on the edited compiler.
import { sortBy, uniqBy } from 'lodash-es';
import type { Focus } from '../../analysis/search/focus';
import type { Session } from '../../analysis/session';
import type { FixResult } from '../../base/protocol/operations';
import type { Random } from '../../base/random';
import type { EditedIr } from '../../ir/edits';
import { isMir } from '../../ir/mir';
import type { Sibling } from '../../ir/siblings';
import { siblingsOf } from '../../ir/siblings';
import { variantsOf } from '../../ir/variants';
import { Assessor, isBad } from './assessor';
import type { EditedFile } from './patch/edited-file';

type Exploration = NonNullable<FixResult['variants']>;

const secondsToJudge = 2;
/** Each takes an isolation. */
const mostIsolated = 4;

/** What an edit's names for them look like in IR. */
const spellings: Record<string, string> = {
  nosignedwrap: 'nsw',
  nounsignedwrap: 'nuw',
  nonneg: 'nneg',
  nonans: 'nnan',
  noinfs: 'ninf',
  nosignedzeros: 'nsz',
  gep: 'getelementptr',
  equality: 'eq',
  shift: 'shl',
  integerty: 'type',
  bitwidth: 'type',
  sizeinbits: 'type',
  numelements: 'elements',
};

/** Half of them vary what the added code tests for. The others follow chance. */
export function variantsForEdit(input: string, files: EditedFile[], count: number, random: Random): EditedIr[] {
  const tokens = files.flatMap(({ after, added }) =>
    after.filter(({ line }) => added.has(line)).map(({ text }) => text),
  );
  const numbers = [...new Set(tokens.filter((it) => /^\d{1,3}$/.test(it)).map(Number))].slice(0, 4);
  const words = new Set(
    tokens.flatMap((token) => {
      const name = token.toLowerCase();
      const parts = token.split(/_|(?<=[a-z])(?=[A-Z])/).map((part) => part.toLowerCase());
      return [
        name,
        name.replace(/^(is|has|m_|get)/, ''),
        ...parts,
        ...Object.keys(spellings).flatMap((key) => (name.includes(key) ? spellings[key]! : [])),
      ];
    }),
  );
  const isIr = !isMir(input);
  const siblings = isIr ? random.shuffled(siblingsOf(input.replace(/^\s*(uselistorder|;).*\n/gm, ''), numbers)) : [];
  // A change of type touches every instruction, so it is worth a try whatever the edit names.
  const relevance = ({ site }: Sibling) =>
    site.filter((word) => words.has(word)).length + Number(/^(type|elements)$/.test(site[0]!));
  const aimed = sortBy(siblings, (it) => -relevance(it)).slice(0, count >> 1);
  return uniqBy([...aimed, ...variantsOf(input, count - aimed.length, random)], 'text');
}

/**
 * Looks for what the fix leaves out. `isSameBug` isolates a variant that failed before the edit too, where its failure
 * alone does not tell.
 */
export async function explore(
  { stage, judge }: Focus,
  variants: EditedIr[],
  assessor: Assessor,
  isSameBug: (input: string) => Promise<boolean>,
  session: Session,
): Promise<Exploration> {
  const results = await session.runner.map(variants, async ({ description, text }, index) => {
    session.host.progress({ stage: 'Trying variants of the reproducer', fraction: index / variants.length });
    if (assessor.hangsOften) return [];
    const compiled = await assessor.after.compile({ input: text });
    const now = await assessor.assess(compiled, secondsToJudge);
    if (now.status === 'refused') return [];
    if (!isBad(now)) return [{ ...now, description, text }];

    const old = await stage.compile({ input: text });
    // The verifier crashes on some input that is not valid.
    if (compiled.crash && (await stage.compile({ input: text, steps: [] })).output === undefined) return [];
    const then = old.output === undefined ? undefined : await assessor.correctness(old, secondsToJudge);
    const isSameCrash = compiled.crash !== undefined && compiled.crash.signature === judge.crash?.signature;
    const isNew = then?.status === 'right' || (then?.status === 'unjudged' && now.status !== 'wrong');
    return [
      {
        ...now,
        description,
        text,
        cause: isNew ? 'edit' : isSameCrash ? 'same-bug' : 'unknown',
      } as Exploration['failing'][number],
    ];
  });
  const tried = results.flat();
  const failing = tried.flatMap((variant) => ('cause' in variant ? variant : []));
  for (const variant of failing.slice(0, mostIsolated)) {
    if (failing.some(({ cause }) => cause !== 'unknown')) break;
    session.host.progress({ stage: 'Isolating a variant that still fails', detail: variant.description });
    if (await isSameBug(variant.text)) variant.cause = 'same-bug';
  }
  return { total: tried.length, failing: sortBy(failing, ({ cause }) => cause === 'unknown') };
}
