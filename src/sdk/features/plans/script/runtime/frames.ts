import type { BlockStatement, Program } from 'acorn';
import { type MaybeNode, type Node, ownNodes, targetsOf } from '../syntax-tree.js';

// A running script's stack. Its frames give each tool call a path that identifies it, and its scopes hold the variables.

/** One run of a loop, or of a method that calls back for each item. */
export class Loop {
  /** The iteration that is running. Infinity once the loop is over. */
  index = 0;
}

export class Frame {
  /** How many of the script's own functions are running. */
  depth: number;
  readonly outermostLoop: Loop | undefined;
  path: string | undefined;

  /** `position` is the place of a call or loop in the source, or with `loop`, the number of an iteration. */
  constructor(
    readonly parent: Frame | undefined,
    readonly position: number,
    readonly loop?: Loop,
  ) {
    this.depth = parent ? parent.depth : 0;
    this.outermostLoop = parent?.outermostLoop ?? loop;
    this.path = parent ? undefined : '';
  }
}

/** Such as `/40:3/88`. A long start is replaced by its hash, so that deep recursion stores short paths. */
export function pathOf(frame: Frame): string {
  const unnamed: Frame[] = [];
  let named = frame;
  for (; named.path === undefined; named = named.parent as Frame) unnamed.push(named);
  let path = named.path;
  for (const next of unnamed.reverse()) {
    if (path.length > 80) path = `#${hash(path, 1).toString(36)}-${hash(path, 2).toString(36)}`;
    path += `${next.loop ? ':' : '/'}${next.position}`;
    next.path = path;
  }
  return path;
}

/** 32 well-mixed bits. Different salts give unrelated hashes. */
export function hash(text: string, salt: number): number {
  let bits = Math.imul(salt, 0x9e3779b1);
  for (let index = 0; index < text.length + 2; index++) {
    bits = Math.imul(bits ^ (text.charCodeAt(index) || 0), 0x85ebca6b);
    bits ^= bits >>> 15;
  }
  return bits >>> 0;
}

/** A compiled expression or statement. It returns a value, or a `Pause` if it has to wait. */
export type Code = (scope: Scope) => unknown;

/** The function that compiles each type of node. `labels` are those that stand directly before a statement. */
export type Compilers = {
  [Type in Node['type']]?: (node: Extract<Node, { type: Type }>, layout: Layout, labels: string[]) => Code;
};

/** The value of a `let` or `const` whose declaration has not run yet. */
export const unset = Symbol('unset');

/** At compile time, the variables that one function, block or loop declares. Each has a slot in a `Scope`. */
export class Layout {
  readonly slots = new Map<string, number>();
  readonly constants = new Set<string>();
  /** The values that a new scope starts with. */
  readonly initialValues: unknown[] = [];

  /** The program's layout is given `compilers`, and the layouts inside it inherit them. */
  constructor(
    readonly parent?: Layout,
    readonly compilers: Compilers = parent?.compilers ?? {},
  ) {}

  declare(pattern: MaybeNode, kind: string): this {
    for (const target of targetsOf(pattern)) {
      if (target.type !== 'Identifier' || this.slots.has(target.name)) continue;
      this.slots.set(target.name, this.initialValues.push(kind === 'var' ? undefined : unset) - 1);
      if (kind === 'const') this.constants.add(target.name);
    }
    return this;
  }

  /** Declares what these statements declare for their own block. */
  declareLexical(statements: readonly MaybeNode[]): this {
    for (const node of statements) {
      if (node?.type === 'FunctionDeclaration') this.declare(node.id, 'var');
      if (node?.type === 'VariableDeclaration' && node.kind !== 'var')
        for (const { id } of node.declarations) this.declare(id, node.kind);
    }
    return this;
  }

  /** Declares each `var` in the body of a function or the program, and what its outermost block declares. */
  declareBody(block: BlockStatement | Program): this {
    for (const node of ownNodes(block))
      if (node.type === 'VariableDeclaration' && node.kind === 'var')
        for (const { id } of node.declarations) this.declare(id, 'var');
    return this.declareLexical(block.body);
  }

  find(name: string): { hops: number; slot: number; isConstant: boolean } | undefined {
    const slot = this.slots.get(name);
    if (slot !== undefined) return { hops: 0, slot, isConstant: this.constants.has(name) };
    const outer = this.parent?.find(name);
    return outer && { ...outer, hops: outer.hops + 1 };
  }
}

/** At run time, the values of a layout's variables, and the call stack that led there. */
export class Scope {
  constructor(
    readonly layout: Layout,
    readonly parent: Scope | undefined,
    readonly frame: Frame,
    readonly values: unknown[] = layout.initialValues.slice(),
  ) {}

  valuesAt(hops: number): unknown[] {
    let scope: Scope = this;
    for (let hop = 0; hop < hops; hop++) scope = scope.parent as Scope;
    return scope.values;
  }
}
