// Finds the change that miscompiles, from the values of a counterexample.
import { lanesOf, showsPoison, type InstructionValue, type ShownValue } from '../../../base/protocol/wrong-run';
import { isPoisonConstant } from '../../../ir/text';
import type { Blame } from './blame-crash';
import { itemOf, type Edit } from './edits';
import { isDefinition, nameOf, resultOf, type Item } from './listing';
import type { Refutation } from './refutation';
import type { Transition } from './trace';

const mostBlamed = 3;
const poisonFlag =
  /\b(nsw|nuw|nusw|exact|disjoint|nneg|samesign|inbounds|nnan|ninf|fast|nonnull|nofpclass|range)\b(?![.\w]* = )/g;
const touchesMemory = /^(?:\S+ = )?(?:\w+ )?(store|call|invoke|atomicrmw|cmpxchg|load|alloca)\b/;
/** These have poison written in them as a matter of course. */
const leavesGaps = / = (insertelement|insertvalue|shufflevector|phi) /;
const steers = /^(?:\S+ = )?(br|switch|unreachable|phi|ret)\b/;

/** Whether the IR of an instruction has `poison` as an operand. */
const namesPoison = (text: string) => /(?<![%@\w.])poison\b/.test(text);
const isHarmful = (value?: InstructionValue) => showsPoison(value) || !!value?.undefinedBehaviour;

/** `<2 x i8> <i8 1, i8 2>` gives `<1, 2>`, as the interpreter shows it. One value stands for all lanes. */
function valueOfConstant(constant: string): ShownValue {
  const value = constant.replace(/^(<[^>]*>|\S+) |\bi\d+ |splat \(|\)$/g, '').replace('zeroinitializer', '0');
  const texts = value.replace(/^[<[{]\s*|\s*[>\]}]$/g, '').split(/,\s*/);
  return { value, lanes: texts.map((text) => ({ text, state: text === 'poison' ? text : undefined })) };
}

/** Poison may become anything, and undef anything but poison. */
function refines(old: ShownValue, value: ShownValue): boolean {
  const lanes = lanesOf(value);
  return lanesOf(old).every((was, lane) => {
    const now = lanes[lane] ?? lanes[0];
    return was.text === now?.text || was.state === 'poison' || (was.state === 'undef' && now?.state !== 'poison');
  });
}

/** Walks back from where the new code goes wrong to the first change whose value differs from the old code's. */
export function blameByValues(change: Transition, refutation: Refutation): Blame[] {
  const { before, after, edits } = change;
  const editOf = new Map(edits.map((edit) => [itemOf(edit).id, edit]));
  const oldValue = (item: Item | undefined) => item && refutation.before.get(item.line);
  const newValue = (item: Item | undefined) => item && refutation.after.get(item.line);
  const operandsOf = (item: Item) => item.operands.flatMap((id) => after.items.get(id) ?? []);
  const inputValue = (id: number) => refutation.inputValues.get(nameOf(id, after) ?? '');
  const operandValues = (item: Item) =>
    item.operands.map((id) => (id < 0 ? inputValue(id) : newValue(after.items.get(id))));
  /** What the old code computed in its place. */
  const expected = (item: Item) => {
    const old = before.items.get(item.id);
    const stoodFor = old ? [old] : edits.flatMap((edit) => (edit.by?.id === item.id ? edit.before! : []));
    return stoodFor.flatMap((it) => oldValue(it) ?? []);
  };
  /** A value of the old code that its own does not refine. */
  const contradicted = (item: Item) => expected(item).find((old) => !refines(old, newValue(item) ?? old));
  const agrees = (item: Item) => expected(item).length > 0 && contradicted(item) === undefined;

  const slice = new Set<Item>();
  const seen = new Set<Item>();
  const visit = (item: Item) => {
    if (seen.has(item)) return;
    seen.add(item);
    for (const operand of operandsOf(item)) if (newValue(operand) !== undefined && !agrees(operand)) visit(operand);
    slice.add(item);
  };
  const inFunction = [...after.items.values()].filter((item) => item.function === refutation.function);
  const diverging = [...after.items.values()].find(({ line }) => line === refutation.divergence.after);
  // Poison is harmless until it reaches a value that had none.
  const reached = new Set(diverging && showsPoison(newValue(diverging)) ? [diverging] : []);
  for (const { id } of reached)
    for (const user of inFunction) if (user.operands.includes(Number(id))) reached.add(user);
  const end = [...reached].find((item) => contradicted(item) !== undefined) ?? diverging;
  if (end) visit(end);

  /** An operand that is now an old value, an argument or a constant, and is not known to be the same. */
  const swappedOperands = (item: Item): Blame[] =>
    (before.items.get(item.id)?.operands ?? []).flatMap((id) => {
      const edit = editOf.get(id);
      if (!edit?.by || editOf.get(edit.by.id)?.kind === 'created') return [];
      const old = oldValue(edit.before);
      const value =
        newValue(after.items.get(edit.by.id)) ??
        (edit.by.id === 0 ? valueOfConstant(edit.by.text) : inputValue(edit.by.id));
      return old === undefined || value === undefined || refines(old, value)
        ? []
        : [{ edit, why: `was ${old.value}, but what replaces it is ${value.value}` }];
    });
  /** A pass may put poison in the place of a value that it is done with, and then build on what it finds there. */
  const poisonedTooSoon = (item: Item): Blame[] => {
    const { kind, event: made } = editOf.get(item.id) ?? {};
    if (kind !== 'created' || !made || leavesGaps.test(item.text)) return [];
    const edit = edits.find(({ by, before: old, event }) => {
      if (!by || !isPoisonConstant(by.text) || !item.text.includes(by.text)) return false;
      return (event!.time < made.time || event!.id === item.id) && !!oldValue(old) && !showsPoison(oldValue(old));
    });
    return edit ? [{ edit, why: `was ${oldValue(edit.before)!.value}, but what replaces it is poison` }] : [];
  };
  const poisonSource = (item: Item, trail = new Set<Item>()): Item => {
    const from = operandsOf(item).find((it) => showsPoison(newValue(it)) && !agrees(it) && !trail.has(it));
    return from ? poisonSource(from, trail.add(item)) : item;
  };
  const makesPoison = (item: Item) =>
    showsPoison(newValue(item)) && !namesPoison(item.text) && !operandValues(item).some(showsPoison);
  const atDivergence = { why: refutation.why, bringsPoison: refutation.cause !== undefined };
  const valueIs = (item: Item, more = '') => {
    return { why: `is ${newValue(item)?.value}${more}`, bringsPoison: isHarmful(newValue(item)) };
  };
  const blame = (item: Item): Blame[] => {
    const [old, value] = [contradicted(item), newValue(item)];
    const isPoisoned = showsPoison(value) || (item === diverging && refutation.cause === 'poison');
    const deepest = isPoisoned ? poisonSource(item) : item;
    const source = makesPoison(deepest) ? deepest : item;
    const isTold = item === diverging && (old === undefined || !resultOf(item) || value?.undefinedBehaviour);
    const reason =
      isTold || old === undefined
        ? atDivergence
        : {
            why: `is ${value?.value}, where the old code has ${old.value}`,
            bringsPoison: [value, old].some(isHarmful),
          };
    const flags = makesPoison(source) ? flagsOf(source, operandValues(source)) : '';
    const own = [...new Set([source, item])].flatMap((it): Blame[] => {
      const edit = editOf.get(it.id);
      const { why, bringsPoison } = it === item ? reason : valueIs(it);
      const isFlag = it === source && flags !== '';
      return edit ? [{ edit, why: isFlag ? `${why}: ${flags} does not hold` : why, isFlag, bringsPoison }] : [];
    });
    // The vectorisers take a lane out for each old user, and the fault is seldom in that.
    const vector = source === item && / = extractelement /.test(item.text) ? editOf.get(item.operands[0]!) : undefined;
    const whole = vector?.after ? [{ edit: vector, ...valueIs(vector.after, ', and that lane comes from it') }] : [];
    const tooSoon = showsPoison(newValue(deepest)) ? poisonedTooSoon(deepest) : [];
    return [...swappedOperands(source), ...tooSoon, ...own, ...whole];
  };

  const missing = !end && edits.find((edit) => !edit.after && edit.before!.line === refutation.divergence.before);
  if (missing) return [{ edit: missing, ...atDivergence }];
  const differing = (items: Iterable<Item>) => [...items].filter((item) => contradicted(item) !== undefined);
  // A pass may reuse an instruction for another value, so new poison is the surer trail.
  const ends = end ? [end] : [];
  const poisoned = [...differing(slice), ...ends].filter(
    (item) => showsPoison(newValue(item)) && makesPoison(poisonSource(item)),
  );
  for (const item of [...poisoned, ...differing(slice), ...ends, ...differing(inFunction)]) {
    const found = blame(item);
    if (found.length > 0) return found.slice(0, mostBlamed);
  }
  // No value tells, so the code takes another path, or memory differs.
  const swapped = inFunction.flatMap(swappedOperands);
  if (swapped.length > 0) return swapped.slice(0, 1);
  const ran = edits.filter((edit) => oldValue(edit.before) !== undefined || newValue(edit.after) !== undefined);
  const among = (list: Edit[], kind: RegExp) => list.filter((edit) => kind.test(itemOf(edit).text));
  const choices = [
    edits.filter((edit) => edit.after && slice.has(edit.after)),
    among(ran, touchesMemory),
    among(ran, steers),
    edits.filter((edit) => isDefinition(itemOf(edit))),
    ran,
    edits,
  ];
  return blameFew(choices.find((list) => list.length > 0 && list.length <= mostBlamed) ?? []);
}

/** Without values to go by, a change is blamed only where there are hardly any others. */
export function blameFew(edits: readonly Edit[]): Blame[] {
  // The rest is what these left dead.
  const isLead = ({ kind, by, before }: Edit) =>
    kind === 'erased' ? touchesMemory.test(before!.text) : !edits.some(({ after }) => by && after?.id === by.id);
  const leads = edits.some(isLead) ? edits.filter(isLead) : edits;
  const why =
    leads.length === 1 ? 'is the only change that can matter' : `is one of ${leads.length} changes that can matter`;
  return leads.length > mostBlamed ? [] : leads.map((edit) => ({ edit, why }));
}

/** Those that may have made it poison. None where it would be poison without them. */
function flagsOf({ text }: Item, operands: (ShownValue | undefined)[]): string {
  const [, bits, written = ''] = /= (?:shl|[la]shr) [^%]*?\bi(\d+)\b.*?(?:, (<.*>|\S+))$/.exec(text) ?? [];
  const amounts = lanesOf(operands[1] ?? valueOfConstant(`i${bits} ${written}`)).map((lane) => Number(lane.text));
  if (bits && amounts.some((amount) => amount < 0 || amount >= Number(bits))) return '';
  if (/@llvm\.(ctlz|cttz|abs)\..* true\)/.test(text)) return '';
  return [...new Set(text.replace(/[%@][\w.$-]+/g, '').match(poisonFlag))].join(' or ');
}
