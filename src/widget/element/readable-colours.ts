import { css, html } from 'lit';
import { Directive, directive, type ElementPart } from 'lit/directive.js';

/** Red, green, blue and alpha, from 0 to 1. */
type Colour = [number, number, number, number];

/** WCAG's 4.5, with room for the tints that text also stands on. */
const enoughContrast = 5;
/** Body text stands on the strongest tints, and muted text is mixed from it. */
const textContrast = 6;
/** An owner's text colour with less than this on the theme's background was meant for the other theme. */
const leastContrast = 3;

const [black, white]: [Colour, Colour] = [
  [0, 0, 0, 1],
  [1, 1, 1, 1],
];

function luminance(colour: Colour): number {
  const linear = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(colour[0]) + 0.7152 * linear(colour[1]) + 0.0722 * linear(colour[2]);
}

function contrast(one: Colour, other: Colour): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

const isDark = (colour: Colour) => contrast(colour, white) > contrast(colour, black);

const mix = (from: Colour, to: Colour, share: number) =>
  from.map((value, index) => value + (Number(to[index]) - value) * share) as Colour;

/** The colour, darkened or lightened just until it can be read on `ground`. */
function readableOn(ground: Colour, colour: Colour, wanted = enoughContrast): Colour {
  const end = isDark(ground) ? white : black;
  let moved = colour;
  for (let step = 1; step <= 25 && contrast(moved, ground) < wanted; step++)
    moved = mix(colour, end, step / 25);
  return moved;
}

/** Adjusts the colours that the site owner left unset, so that they contrast with those that are set. */
function fitColours(probe: HTMLElement) {
  const { style } = probe.previousElementSibling as HTMLElement;
  const reader = probe.firstElementChild as HTMLElement;
  const isSet = (name: string) => Boolean(getComputedStyle(probe).getPropertyValue(`--agent-chat-${name}`));
  const read = (name: string, scheme = ''): Colour => {
    reader.style.colorScheme = scheme;
    // A mix is reported in sRGB, however the colour was written.
    reader.style.color = `color-mix(in srgb, var(--_${name}), var(--_${name}))`;
    const [r = 0, g = 0, b = 0, alpha = 1] = getComputedStyle(reader).color.match(/-?[\d.]+(e-\d+)?/g) ?? [];
    return [r, g, b, alpha].map(Number) as Colour;
  };
  const names = ['background', 'text', 'muted', 'accent', 'accent-text', 'success', 'warning', 'danger'];
  for (const name of names) style.removeProperty(`--_${name}`);
  style.colorScheme = '';
  if (![...names, 'on-accent'].some(isSet) || !probe.checkVisibility()) return;

  // What shows through a transparent background is not known, so the text colour decides between light and dark.
  const isClear = read('background')[3] < 0.5;
  const hasBackground = isSet('background') && !isClear;
  const [text, background] = [read('text'), read('background')];
  const followsText = isClear || (!hasBackground && contrast(text, background) < leastContrast);
  const scheme = (followsText ? !isDark(text) : isDark(background)) ? 'dark' : 'light';
  if (hasBackground || followsText) style.colorScheme = scheme;

  // The owner's own `light-dark()` goes by the theme, and not by the scheme that is chosen here.
  const colourOf = (name: string) => read(name, isSet(name) ? '' : scheme);
  const set = (name: string, colour: Colour) => {
    if (`${colour}` !== `${read(name, scheme)}`)
      style.setProperty(`--_${name}`, `color(srgb ${colour.slice(0, 3).join(' ')} / ${colour[3]})`);
    return colour;
  };
  const ground = isClear ? (scheme === 'dark' ? black : white) : set('background', colourOf('background'));
  const setReadable = (name: string, wanted?: number) =>
    set(name, hasBackground && isSet(name) ? colourOf(name) : readableOn(ground, colourOf(name), wanted));
  const ink = setReadable('text', textContrast);
  for (const name of ['success', 'warning', 'danger']) setReadable(name);
  set('muted', readableOn(ground, mix(ink, ground, 0.32)));
  const accent = colourOf('accent');
  set('accent', isSet('on-accent') && !isSet('accent') ? readableOn(read('on-accent'), accent) : accent);
  set('accent-text', readableOn(ground, accent));
}

class WatchColours extends Directive {
  #observer?: ResizeObserver;

  render() {}

  override update({ element }: ElementPart) {
    if (this.#observer) return;
    const fit = () => fitColours(element as HTMLElement);
    // It reports before the first paint, and whenever the element is shown again.
    this.#observer = new ResizeObserver(fit);
    this.#observer.observe(element);
    element.addEventListener('transitionend', fit);
  }
}

const watchColours = directive(WatchColours);

/** No event reports a change of a CSS variable or of the theme, but a transition of the probe's shadow does. */
export const probeStyles = css`
  .probe {
    position: fixed; top: 0; left: 0; width: 1px; height: 1px; visibility: hidden; forced-color-adjust: none;
    box-shadow: 0 0 var(--_background), 0 0 var(--_text), 0 0 var(--_accent), 0 0 var(--agent-chat-on-accent, red),
      0 0 var(--_success), 0 0 var(--_warning), 0 0 var(--_danger);
    transition: box-shadow 1ms !important;
  }
`;

/** Keeps the element just before it readable, whichever colours the owner sets. Both must define the `--_` colours. */
export const renderProbe = () => html`<i class="probe" ${watchColours()}><i></i></i>`;
