// A running script's stack of function calls and loop iterations. It gives each tool call a path that identifies it.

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
