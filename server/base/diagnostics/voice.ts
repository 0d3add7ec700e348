// Names what the user can do in the terms of whoever reads a message: options in a terminal, and settings in the editor.
export interface Diagnostic {
  code: string;
  severity: 'note' | 'warning' | 'error';
  /** Plain JSON. */
  data: object;
}

/** The last four are errors, which end an operation with that kind's exit status. */
export type Group = 'note' | 'warning' | 'not-reproduced' | 'bad-input' | 'setup' | 'cannot-judge';

/** One area's messages, by group and then by code. */
export type Messages = Partial<Record<Group, Record<string, (data: never, say: Voice) => string>>>;

/** Data whose fields are only printed. */
export type Of<Field extends string> = Record<Field, string | number>;

export type Audience = 'terminal' | 'editor' | 'model';

/** What the editor can offer as a button. */
export type WayOut = 'set-up' | 'toolchains' | 'judging' | 'anyway' | `setting ${string}`;

const optionsInEditor = {
  'alive-arg': ['Alive2 arguments', 'judging'],
  'alive-tv': ['faultline.aliveTv', 'setting aliveTv'],
  budget: ['faultline.budget', 'setting budget'],
  'expect-stdout': ['the expected output', 'judging'],
  jobs: ['faultline.jobs', 'setting jobs'],
  reference: ['the reference flags', 'judging'],
  runner: ['a runner', 'judging'],
  test: ['a test script', 'judging'],
  timeout: ['faultline.timeout', 'setting timeout'],
} as const;

export class Voice {
  readonly waysOut = new Set<WayOut>();

  constructor(
    readonly audience: Audience,
    /** For a diagnostic within another's data. */
    readonly words: (diagnostic: Diagnostic) => string,
  ) {}

  either(terminal: string, editor: string, wayOut?: WayOut): string {
    if (wayOut) this.waysOut.add(wayOut);
    return this.audience === 'editor' ? editor : terminal;
  }

  option(name: keyof typeof optionsInEditor): string {
    const [editor, wayOut] = optionsInEditor[name];
    return this.either(`--${name}`, editor, wayOut);
  }

  /** `command` is as the terminal shows it, with any quotes. */
  prepare(command = '"faultline prepare"'): string {
    return this.either(command, '"Set Up Toolchain"', 'set-up');
  }

  get toolchains(): string {
    return this.either('`faultline toolchains`', 'see the Toolchains view', 'toolchains');
  }

  get cache(): string {
    return this.either('FAULTLINE_CACHE', 'faultline.cacheDirectory', 'setting cacheDirectory');
  }

  get addAnyway(): string {
    return this.either('add --anyway', 'choose "Go On Anyway"', 'anyway');
  }

  get addNoSandbox(): string {
    return this.either('add --no-sandbox', 'turn faultline.sandbox off', 'setting sandbox');
  }
}
