// Has lld merge or import modules, and reads them just before the link-time passes.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { buildSeconds } from '../../analysis/session';
import { isRefusal } from '../../analysis/stages/refusal';
import type { Compiled, Program, Stage, StepInfo, Variant } from '../../analysis/stages/types';
import { unfinished } from '../../analysis/stages/unfinished';
import { diagnostic } from '../../base/diagnostics';
import { errorOf } from '../../base/diagnostics/errors';
import type { Command } from '../../base/process/runner';
import type { StepDiff } from '../../base/protocol/operations';
import { definesMain, tripleIn, withoutOrigin } from '../../ir/text';
import { linkIr, lldFlags } from '../llvm/link';
import { LlvmTool, type Context } from '../llvm/tools';
import type { LtoMode } from './flags';

/** What one source brings to the link. */
export interface LinkInput {
  name: string;
  /** Absent for a source that is compiled to machine code. */
  mode?: LtoMode;
  /** IR after the pre-link passes. Or, with no `mode`, the path of an object. */
  content(): Promise<string | undefined>;
}

/** One module that the linker hands to its passes: that of a ThinLTO source, or all the full LTO sources merged. */
export interface LinkedModule {
  sources: LinkInput[];
  mode: LtoMode;
  /** Where lld saves it. */
  path: string;
}

// lld saves each module just before its passes. These flags spare it the passes and code generation.
const savingModules = ['-Wl,--save-temps,--lto-newpm-passes=verify,--unresolved-symbols=ignore-all'];
const withoutCodegen = '-Wl,--plugin-opt=emit-llvm';

/** The real linker resolves the symbols, internalises, and merges or imports. It runs once. */
export class LtoLink {
  readonly modules: LinkedModule[];
  /** Known once it has run. */
  lastCommand?: Command;
  private readonly folder: string;
  private ran?: Promise<Compiled>;

  constructor(
    private readonly inputs: readonly LinkInput[],
    readonly linkFlags: string[],
    private readonly level: string,
    private readonly context: Context,
  ) {
    if (lldFlags(context).length === 0) throw errorOf('no-lld', { toolchain: context.toolchain.id });
    this.folder = context.session.scratch.freshDirectory();
    const merged = inputs.filter(({ mode }) => mode === 'full');
    const full: LinkedModule = { sources: merged, mode: 'full', path: join(this.folder, 'out.0.2.internalize.bc') };
    const thin = inputs.flatMap((input): LinkedModule[] =>
      input.mode === 'thin' ? [{ sources: [input], mode: 'thin', path: `${this.objectOf(input)}.3.import.bc` }] : [],
    );
    this.modules = merged.length > 0 ? [full, ...thin] : thin;
  }

  /** The output is the module as text. */
  async read({ path }: LinkedModule): Promise<Compiled> {
    const linked = await (this.ran ??= this.run());
    if (linked.output === undefined) return linked;
    const opt = await LlvmTool.open('opt', this.context);
    const printed = await opt.run(opt.command(['-S', '-preserve-ll-uselistorder', path]));
    // ^0 = module: (path: "a.o", hash: …)
    return { ...printed, output: printed.output && withoutOrigin(printed.output).replace(/^\^\d+ = .*\n/gm, '') };
  }

  private async run(): Promise<Compiled> {
    const { scratch } = this.context.session;
    const clang = await LlvmTool.open('clang', this.context);
    const run = (args: string[]) =>
      clang.run((this.lastCommand = clang.command([...args, '-w'], buildSeconds(this.context.session))));
    const objects: string[] = [];
    let hasMain = false;
    for (const input of this.inputs) {
      const content = await input.content();
      if (content === undefined) continue;
      objects.push(input.mode ? this.objectOf(input) : content);
      hasMain ||= !input.mode || definesMain(content);
      if (!input.mode) continue;
      // A local's identity under ThinLTO comes from this name, which must not be a temporary path.
      const ir = `source_filename = "source${objects.length}"\n${withoutOrigin(content)}`;
      const target = [`--target=${tripleIn(ir)}`, '-fno-crash-diagnostics', '-O0', `-flto=${input.mode}`];
      const written = await run([...target, '-c', scratch.store(ir, '.ll'), '-o', this.objectOf(input)]);
      if (written.output === undefined) return written;
    }

    // Without `main`, every external symbol has to stay.
    const kind = hasMain ? [] : ['-shared'];
    const link = [...lldFlags(this.context), '-flto', this.level, ...objects, ...savingModules, ...kind];
    const ways = [
      [...this.linkFlags, withoutCodegen],
      // Before version 19, that flag stops ThinLTO ahead of its imports.
      this.linkFlags,
      // The target's libraries may be missing.
      [...this.linkFlags.filter((flag) => !flag.startsWith('-l')), '-nostdlib', '-Wl,-e,main', withoutCodegen],
    ];
    let first: Compiled | undefined;
    for (const flags of ways) {
      const linked = await run([...link, ...flags, '-o', join(this.folder, 'out')]);
      if (this.modules.every(({ path }) => existsSync(path))) return { ...linked, output: '', crash: undefined };
      if (linked.output === undefined && !isRefusal(linked)) return linked;
      first ??= linked;
    }
    return { ...first!, output: undefined, ran: { tool: 'lld', on: 'the bitcode for LTO' } };
  }

  private objectOf(input: LinkInput): string {
    return join(this.folder, `${this.inputs.indexOf(input)}.o`);
  }
}

/** The linker's own work on one module, as one step. */
export class LinkStage implements Stage {
  readonly limitation = diagnostic('fails-in-linker');
  readonly steps: StepInfo[];
  /** It reads several files, which are not made until it runs. */
  readonly input = '';
  readonly outputExtension = '.ll';
  readonly assertions = true;
  readonly program: Program;

  constructor(
    private readonly link: LtoLink,
    private readonly module: LinkedModule,
    id: number,
    reference: Program['reference'],
    context: Context,
  ) {
    const name = module.mode === 'full' ? 'merge and internalise' : 'import and internalise';
    this.steps = [{ id, name, text: name, nesting: [], required: true }];
    this.program = { link: (ir) => linkIr(ir, link.linkFlags, context), reference };
  }

  command(): Command {
    return this.link.lastCommand!;
  }

  async compile(variant: Variant): Promise<Compiled> {
    return { ...(await this.link.read(this.module)), variant };
  }

  async stepDiff(): Promise<StepDiff> {
    const texts = this.module.sources.map(
      async ({ name, content }) => `;--- ${JSON.stringify(name)}\n${await content()}`,
    );
    const compiled = await this.compile({});
    const before = (await Promise.all(texts)).join('\n');
    return { before, after: compiled.output ?? unfinished(compiled.process).after, extension: '.ll' };
  }

  /** The linker is never rebuilt. */
  async withToolchain(): Promise<Stage> {
    return this;
  }
}
