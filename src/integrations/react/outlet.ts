/** The place in the panel where one of the app's components is shown. */
export interface Outlet extends HTMLElement {
  /** The `slot` of the child of `<agent-chat>` that it shows. */
  readonly slotName: string;
}

const tag = 'agent-chat-outlet';
let count = 0;

/**
 * Makes an outlet for a renderer to return. The component itself stays a child of `<agent-chat>`, in the page's own tree,
 * where the app's CSS, context and events reach it. Slots pass it down through each shadow root on the way to the outlet.
 */
export function createOutlet(chat: Element, onMove: (isShown: boolean) => void): Outlet {
  if (!customElements.get(tag)) customElements.define(tag, outletClass());
  const slotName = `view-${++count}`;
  const outlet = document.createElement(tag);
  outlet.style.display = 'contents';
  outlet.append(createSlot(slotName));
  let passes: Element[] = [];
  const moved = (isShown: boolean) => {
    for (const pass of passes) pass.remove();
    passes = (isShown ? hostsBetween(outlet, chat) : []).map((host) => {
      const pass = Object.assign(createSlot(slotName), { slot: slotName });
      // Lit owns what follows its marker, up to the end of the host.
      host.prepend(pass);
      return pass;
    });
    onMove(isShown);
  };
  return Object.assign(outlet, { slotName, moved });
}

const createSlot = (name: string) => Object.assign(document.createElement('slot'), { name });

function hostsBetween(node: Node, chat: Element): Element[] {
  const root = node.getRootNode();
  return root instanceof ShadowRoot && root.host !== chat
    ? [root.host, ...hostsBetween(root.host, chat)]
    : [];
}

/** Only a custom element hears when it joins or leaves the page. A server has no `HTMLElement` to extend. */
const outletClass = () =>
  class extends HTMLElement {
    declare moved: (isShown: boolean) => void;

    connectedCallback() {
      this.moved(this.isConnected);
    }

    disconnectedCallback() {
      this.moved(this.isConnected);
    }
  };
