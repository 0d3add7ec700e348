// The attributes and metadata that the interpreter knows. Any other gives no verdict on the runs that meet it.
import { calleeOf, type Attributes, type Instruction, type IrFunction } from '../../model';
import { notModelled } from '../machine/stop';

// An entry is either modelled, or LangRef gives it no effect on what one thread that throws nothing can observe.

const words = (...lists: string[]) => new Set(lists.join(' ').split(/\s+/));

const ofValues = words(
  // Modelled.
  `align byref byval captures dead_on_return dereferenceable dereferenceable_or_null initializes noalias nocapture
   nofpclass nofree nonnull noundef range readnone readonly returned sret writable writeonly`,
  // Refused by the calls for which they could matter.
  'allocalign allocptr',
  // How the value is passed. `addrspace` is that of the callee.
  'addrspace alignstack elementtype immarg inreg nest noext signext swiftasync swiftself zeroext',
  // Nothing unwinds.
  'dead_on_unwind',
);

const ofFunctions = words(
  // Modelled.
  `argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly memory readnone readonly writeonly nofree norecurse
   noreturn null_pointer_is_valid speculatable willreturn denormal_fpenv denormal-fp-math denormal-fp-math-f32
   approx-func-fp-math no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math unsafe-fp-math`,
  // Refused by the calls for which they could matter.
  'alloc-family allockind allocsize returns_twice strictfp vector-function-abi-variant',
  // About threads, exceptions, callbacks, endless loops and vscale, none of which a compared run of the source has.
  'convergent mustprogress nocallback nodivergencesource nosync nounwind personality uwtable vscale_range',
  // They only steer or hold back the optimiser.
  `alwaysinline builtin cold disable-tail-calls flatten hot inlinehint minsize no-builtins no-inline-line-tables
   no-jump-tables nobuiltin noduplicate noimplicitfloat noinline noipa nomerge nooutline optdebug optforfuzzing optnone
   optsize min-legal-vector-width prefer-vector-width profile-sample-accurate use-sample-profile
   call-inline-cost call-threshold-bonus function-inline-cost function-inline-cost-multiplier function-inline-threshold
   inline-max-stacksize instcombine-no-verify-fixpoint sample-profile-suffix-elision-policy`,
  // Floating-point exceptions are not observable, and the others choose instructions.
  'no-trapping-math correctly-rounded-divide-sqrt-fp-math less-precise-fpmad reciprocal-estimates use-soft-float',
  // For the code generator and the linker.
  `addrspace align alignstack comdat gc local_unnamed_addr partition prefix section unnamed_addr
   branch-protection-pauth-lr branch-target-enforcement dontcall-error dontcall-warn fn_ret_thunk_extern frame-pointer
   guarded-control-stack indirect-tls-seg-refs jumptable no-frame-pointer-elim no-frame-pointer-elim-non-leaf
   no-realign-stack no-stack-arg-probe nocf_check nonlazybind noredzone patchable-function patchable-function-entry
   patchable-function-prefix probe-stack sign-return-address sign-return-address-key stack-probe-size
   stack-protector-buffer-size stackrealign target-abi target-cpu target-features tls-load-hoist tune-cpu
   warn-stack-size zero-call-used-regs cfi-canonical-jump-table darwin-stkchk-strong-link ptrauth-auth-traps
   ptrauth-calls ptrauth-indirect-gotos ptrauth-returns split-stack`,
  // Older releases of clang wrote these, and LLVM no longer reads them.
  'fp-contract-model realign-stack relocation-model ssp-buffers-size',
  // They ask for instrumentation, and the passes that add it are not judged.
  `disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage safestack sanitize_address
   sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability
   sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack skipprofile
   speculative_load_hardening ssp sspreq sspstrong`,
);

const metadataKinds = words(
  // Modelled.
  `alias.scope align dereferenceable dereferenceable_or_null fpmath invariant.load llvm.loop noalias nofpclass nonnull
   noundef range tbaa tbaa.struct`,
  // Debug information, profiles and hints.
  `DIAssignID annotation callsite dbg guid heapallocsite inline_history irr_loop make.implicit mem.cache_hint memprof
   nontemporal prof section_prefix srcloc unpredictable`,
  // Marks that passes leave for themselves.
  'loop_constrainer.loop.clone structurizecfg.uniform',
  // It relaxes the order between threads.
  'mmra',
  // For instrumentation, the linker, and intrinsics that are not modelled.
  `alloc_token associated callee_type exclude func_sanitize implicit.ref kcfi_type nosanitize pcsections type
   vcall_visibility`,
);

function requireKnownAttributes(attributes: Attributes, known: Set<string>): void {
  for (const name of attributes.keys()) {
    if (!known.has(name) && !name.startsWith('no-builtin-')) notModelled(`the attribute ${name}`);
  }
}

export function requireKnownMetadata(kinds: Iterable<string>): void {
  for (const kind of kinds) if (!metadataKinds.has(kind)) notModelled(`!${kind}`);
}

export function requireKnownHeader(it: IrFunction): void {
  requireKnownAttributes(it.attributes, ofFunctions);
  for (const attributes of [it.resultAttributes, ...it.parameters.map(({ attributes }) => attributes)])
    requireKnownAttributes(attributes, ofValues);
  requireKnownMetadata(it.metadataKinds);
}

export function requireKnownAnnotations(instruction: Instruction): void {
  const { call, metadata } = instruction;
  requireKnownMetadata(metadata.keys());
  if (!call) return;
  const attributes = new Map(call.attributes);
  // LLVM itself says this of intrinsics, and of those that are modelled it is true.
  if (calleeOf(instruction)?.startsWith('@llvm.')) attributes.delete('nocreateundeforpoison');
  requireKnownAttributes(attributes, ofFunctions);
  for (const attributes of [call.resultAttributes, ...call.argumentAttributes])
    requireKnownAttributes(attributes, ofValues);
}
