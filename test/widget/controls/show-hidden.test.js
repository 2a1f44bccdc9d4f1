import { expect, test } from 'vitest';
import { showHidden } from '../../../src/widget/controls/show-hidden.js';

test.each([
  ['an override', 'ACC-\u202e1009', 'ACC-⟨U+202E⟩1009'],
  ['an override among Arabic', 'حساب \u202e1009', 'حساب ⟨U+202E⟩1009'],
  ['direction marks with no right-to-left text', '10\u200f-\u206709', '10⟨U+200F⟩-⟨U+2067⟩09'],
  [
    'zero-width characters',
    'a\u200bd\u200dm\u2060i\ufeffn\u00ad',
    'a⟨U+200B⟩d⟨U+200D⟩m⟨U+2060⟩i⟨U+FEFF⟩n⟨U+00AD⟩',
  ],
  ['blank letters and controls', '\u3164\u2800\0\x1b\r', '⟨U+3164⟩⟨U+2800⟩⟨U+0000⟩⟨U+001B⟩⟨U+000D⟩'],
  ['a message in tag characters', '🏴\u{e0068}\u{e0069}\u{e007f}', '🏴⟨U+E0068⟩⟨U+E0069⟩⟨U+E007F⟩'],
  ['selectors piled on an emoji', '❤\ufe0f\ufe0f\ufe01', '❤\ufe0f⟨U+FE0F⟩⟨U+FE01⟩'],
])('%s: spelled out', (_, text, shown) => {
  expect(showHidden(text)).toBe(shown);
});

test.each([
  ['Persian', 'می\u200cخواهم'],
  ['an Arabic price and date', 'المبلغ \u200f49.00\u00a0US$ في 31\u200f/12 \u2068iPhone\u2069'],
  ['Hindi and Sinhala', 'क्\u200dष ශ්\u200dරී'],
  ['Thai', 'สวัสดี\u200bครับ'],
  ['a variant of a Japanese name', '葛\u{e0100}城'],
  [
    'emoji',
    '👩🏽\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}',
  ],
  ['lines and tabs', 'a\tb\r\nc\n'],
])('%s: left alone', (_, text) => {
  expect(showHidden(text)).toBe(text);
});
