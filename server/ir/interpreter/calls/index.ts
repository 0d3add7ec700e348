// Executes call instructions: finds the callee, and applies the attributes.
import type { IrFunction, Operation } from '../../model';
import { objectOf, Pointer } from '../machine/objects';
import type { Run, Semantics } from '../machine/run';
import { notModelled, undefinedBehaviour, unsure } from '../machine/stop';
import { poison } from '../machine/vague';
import type { Scalar, Value } from '../machine/values';
import { requireKnownHeader } from '../program/allow-list';
import { constraintOf, metadataAttributes } from '../semantics/attributes';
import { flagFilter, formatOf, hasOldNsz } from '../semantics/float-rules';
import { lanewise, type Context } from '../semantics/lifting';
import { intrinsicCall } from './intrinsics';
import { libraryCall } from './library';
import { isLibraryName } from './library-names';
import { allocatorAttribute, promisesMore, requireNoPointeeState, speculated } from './promises';
import { unknownCall } from './unknown';

/** Applies the attributes of the call and of a declared callee, around what the callee does. */
export function call(operation: Operation, context: Context): Semantics {
  const site = operation.call!;
  const { callee, bundles } = site;
  const { functions } = context.program.module;
  if (callee.kind === 'other') notModelled(callee.what);
  const name = callee.kind === 'global' ? callee.name : '';
  if (name.startsWith('@llvm.')) {
    const intrinsic = intrinsicCall(name, operation, context);
    requireNoPointeeState(site);
    return withAttributes(operation, context, functions.get(name), intrinsic, name === '@llvm.assume');
  }
  if (bundles.length > 0) notModelled(`the operand bundle "${bundles[0]!.tag}"`);

  const resolved = new Map<IrFunction | undefined, Semantics>();
  return (run, operands) => {
    const pointer = operands.at(-1)!;
    if (pointer === poison) undefinedBehaviour('calls poison', true);
    const object = objectOf(pointer);
    const isFunction = object?.kind === 'function' && (pointer as Pointer).address === object.anchor;
    const isInput = object?.kind === 'input' && object.spans(object.offsetOf((pointer as Pointer).address), 0);
    if (!isFunction && !isInput) unsure('calls what may be no function');
    const target = isFunction ? functions.get(object.name) : undefined;
    if (!resolved.has(target)) {
      const semantics = withAttributes(operation, context, target, callTo(target, operation, context), !target);
      resolved.set(
        target,
        target?.attributes.has('speculatable') ? speculated(semantics, operation, context) : semantics,
      );
    }
    return resolved.get(target)!(run, operands);
  };
}

function callTo(callee: IrFunction | undefined, operation: Operation, context: Context): Semantics {
  const site = operation.call!;
  if (callee) {
    const { parameters, variadic, result, convention } = callee;
    const fits =
      (variadic || parameters.length === operation.operands.length) &&
      parameters.every(({ type }, index) => type.text === operation.operands[index]?.type.text) &&
      parameters.every(
        ({ attributes }, index) => attributes.get('byval') === site.argumentAttributes[index]!.get('byval'),
      );
    if (!fits || result.text !== operation.type.text || convention !== site.convention) {
      notModelled('a call that does not match its callee');
    }
    requireKnownHeader(callee);
    if (!callee.defined && isLibraryName(callee.name)) {
      requireNoPointeeState(site);
      return libraryCall(callee.name, operation, context);
    }
  }
  const body: Semantics = callee?.defined ? definedCall(callee, operation) : unknownCall(callee, operation, context);
  const allocator = allocatorAttribute(site, callee);
  if (allocator && !callee?.defined) notModelled(`an unknown function with ${allocator}`);
  const doubt = promisesMore(site, callee) && 'a call that promises more about memory than its callee';
  return (run, operands) => {
    if (doubt && run.coversAll) notModelled(doubt);
    // LLVM may remove such a call, or take its result for a new object, whatever the body does.
    if (allocator && run.isSource) notModelled(`a function with ${allocator}`);
    return body(run, operands);
  };
}

function definedCall(callee: IrFunction, { call }: Operation): Semantics {
  // LLVM takes such a function for the library's, whatever its body does.
  const isMistakable =
    isLibraryName(callee.name, true) && callee.linkage === 'external' && !call!.attributes.has('nobuiltin');
  if (isMistakable) notModelled(`a definition of the library's ${callee.name}`);
  const allocates = callee.resultAttributes.has('noalias') || call!.resultAttributes.has('noalias');
  return (run, operands) => {
    const { op, operands: given } = run;
    const { serial } = run.memory;
    const result = run.call(callee, operands);
    [run.op, run.operands] = [op, given];
    const isOld = result instanceof Pointer && result.address !== 0n && (objectOf(result)?.serial ?? 0) <= serial;
    if (allocates && isOld && run.isSource) unsure('returns memory that is not new, against noalias');
    return result;
  };
}

const isOnOwnStack = ({ frames }: Run, value: Value) =>
  frames.at(-1)!.stack.some((object) => object === objectOf(value));

/** `keepsAll` passes the bundles' operands and the callee on, after the arguments. */
function withAttributes(
  operation: Operation,
  context: Context,
  callee: IrFunction | undefined,
  body: Semantics,
  keepsAll: boolean,
): Semantics {
  const { type, operands } = operation;
  const site = operation.call!;
  // A function that runs applies its own.
  const declared = callee?.defined ? undefined : callee;
  const constraints = operands.map(({ type }, index) =>
    [site.argumentAttributes[index], declared?.parameters[index]?.attributes].flatMap(
      (it) => (it && constraintOf(it, type, context)) ?? [],
    ),
  );
  const results = [
    site.resultAttributes,
    declared?.resultAttributes,
    metadataAttributes(context.instruction, context),
  ].flatMap((it) => (it && constraintOf(it, type, context)) ?? []);
  const filter = flagFilter(operation, formatOf(type), hasOldNsz);
  const flagged = filter && lanewise(type, (run, [lane]: Scalar[]) => filter(run, lane!));
  const isTail = operation.flags.includes('tail') || operation.flags.includes('musttail');
  const neverReturns = site.attributes.has('noreturn') || declared?.attributes.has('noreturn');

  return (run, given) => {
    const args = constraints.map((all, index) => all.reduce((value, it) => it(run, value, 'passes'), given[index]!));
    if (
      isTail &&
      run.coversAll &&
      args.some((it, at) => isOnOwnStack(run, it) && !site.argumentAttributes[at]!.has('byval'))
    ) {
      unsure('is marked tail, and passes a stack object');
    }
    let result = body(run, keepsAll ? [...args, ...given.slice(args.length)] : args);
    if (neverReturns) undefinedBehaviour('returns, against noreturn');
    if (flagged) result = flagged(run, [result]);
    return results.reduce((value, it) => it(run, value, 'gives'), result);
  };
}
