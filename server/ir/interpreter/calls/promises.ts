// Finds the attributes of a call that promise more than running its callee shows.
import type { Attributes, Call, IrFunction, Operation } from '../../model';
import { allowsAll, capturesOf, effectsOf, parameterAccess } from '../machine/effects';
import type { Semantics } from '../machine/run';
import { notModelled, Stop, unsure } from '../machine/stop';
import { constraintOf } from '../semantics/attributes';
import type { Context } from '../semantics/lifting';

const pointeeState = ['initializes', 'dead_on_return'];

export function promisesMore(site: Call, callee: IrFunction | undefined): boolean {
  const none = new Map<string, string>();
  if (!allowsAll(effectsOf(site.attributes), effectsOf(callee?.attributes ?? none))) return true;
  return site.argumentAttributes.some((attributes, index) => {
    const declared = callee?.parameters[index]?.attributes ?? none;
    const isExclusive = attributes.has('noalias') && !declared.has('noalias');
    if (isExclusive || (parameterAccess(declared) & ~parameterAccess(attributes)) !== 0) return true;
    // An unknown function is made to fit these.
    return !!callee?.defined && promisesMoreOfBody(attributes, declared);
  });
}

function promisesMoreOfBody(atCall: Attributes, declared: Attributes): boolean {
  const isNew = (name: string) => atCall.has(name) && atCall.get(name) !== declared.get(name);
  const [stated, own] = [capturesOf(atCall), capturesOf(declared)];
  const capturesLess = ((own.elsewhere & ~stated.elsewhere) | (own.returned & ~stated.returned)) !== 0;
  return capturesLess || [...pointeeState, 'returned', 'nofree', 'writable'].some(isNew);
}

export function allocatorAttribute(site: Call, callee: IrFunction | undefined): string | undefined {
  const all = [site.attributes, ...site.argumentAttributes];
  if (callee) all.push(callee.attributes, ...callee.parameters.map(({ attributes }) => attributes));
  return ['allockind', 'allocsize', 'allocalign', 'allocptr'].find((name) => all.some((it) => it.has(name)));
}

/** These are modelled only on the parameters of a function whose body runs. */
export function requireNoPointeeState({ argumentAttributes }: Call): void {
  const name = pointeeState.find((name) => argumentAttributes.some((it) => it.has(name)));
  if (name) notModelled(`${name} on a call of a built-in function`);
}

/**
 * A `speculatable` function has no undefined behaviour, so an input on which the target's call of it has some shows
 * only that the attribute is untrue. The attributes of the call itself are the pass's to drop.
 */
export function speculated(semantics: Semantics, { call, operands }: Operation, context: Context): Semantics {
  const constraints = operands.map(({ type }, index) => constraintOf(call!.argumentAttributes[index]!, type, context));
  return (run, given) => {
    if (run.coversAll) return semantics(run, given);
    constraints.forEach((constraint, index) => constraint?.(run, given[index]!, 'passes'));
    try {
      return semantics(run, given);
    } catch (stop) {
      const isUntrue = stop instanceof Stop && (stop.kind === 'undefined' || stop.kind === 'endless');
      if (isUntrue) unsure('calls a function that is wrongly marked speculatable');
      throw stop;
    }
  };
}
