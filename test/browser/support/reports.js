import { expect } from './fixtures.js';
import { widgetScript } from './site.js';

/** Opens a page whose tools have renderers. */
export async function openReports({ chat, site }) {
  site.pages['/'] =
    `<agent-chat endpoint="/api/agent"></agent-chat>${widgetScript}<script type="module" src="/pages/reports.js"></script>`;
  await chat.open();
}

/** Has the scripted model make one reply and then answer. */
export async function report({ chat, site }, reply) {
  site.provider.script([reply, 'Here are the figures.']);
  await chat.say('Show me the sales');
  await expect(chat.log).toContainText('Here are the figures.');
}

/** How many of the canvas's pixels have exactly this colour. */
export const pixelsOf = (canvas, colour) =>
  canvas.evaluate((element, [red, green, blue]) => {
    const { data } = element.getContext('2d').getImageData(0, 0, element.width, element.height);
    return data.filter(
      (value, at) => at % 4 === 0 && value === red && data[at + 1] === green && data[at + 2] === blue,
    ).length;
  }, colour);

export const accent = [0x4f, 0x46, 0xe5];
