import { childrenOf, isFunction, type Node, targetsOf } from '../syntax-tree.js';
import type { Frame } from './frames.js';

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

  declare(name: string, kind: string): void {
    if (this.slots.has(name)) return;
    this.slots.set(name, this.initialValues.push(kind === 'var' ? undefined : unset) - 1);
    if (kind === 'const') this.constants.add(name);
  }

  /** Declares what these statements declare for their own block. */
  declareLexical(statements: readonly (Node | null | undefined)[]): this {
    for (const node of statements) {
      if (node?.type === 'FunctionDeclaration' && node.id) this.declare(node.id.name, 'var');
      if (node?.type === 'VariableDeclaration' && node.kind !== 'var')
        for (const { id } of node.declarations) this.declarePattern(id, node.kind);
    }
    return this;
  }

  /** Declares each `var` in a function's body. */
  declareHoisted(node: Node): this {
    if (node.type === 'VariableDeclaration' && node.kind === 'var')
      for (const { id } of node.declarations) this.declarePattern(id, 'var');
    for (const child of childrenOf(node)) if (!isFunction(child)) this.declareHoisted(child);
    return this;
  }

  declarePattern(pattern: Node | null | undefined, kind: string): this {
    for (const target of targetsOf(pattern))
      if (target.type === 'Identifier') this.declare(target.name, kind);
    return this;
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
