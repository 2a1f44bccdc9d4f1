import { expect, test } from '../../support/fixtures.js';

/**
 * Runs in the page. A simulation of Chrome's translator, which swaps each text for nested <font> elements soon after it
 * appears. With `rewrites`, it also gathers a sentence's text in one place and copies its inline elements.
 */
function translate(rewrites) {
  const wrap = (text) => {
    const outer = document.createElement('font');
    outer.appendChild(document.createElement('font')).append(text.toUpperCase());
    return outer;
  };
  const visit = (parent) => {
    if (parent.matches?.('font, textarea, [translate=no]')) return;
    if (parent.shadowRoot) visit(parent.shadowRoot);
    const texts = [...parent.childNodes].filter((node) => node instanceof Text && node.data.trim());
    const isPlain = rewrites && !parent.children.length;
    if (isPlain && texts.length) {
      texts[0].before(wrap(parent.textContent));
      for (const text of [...parent.childNodes]) if (text instanceof Text) text.remove();
    } else for (const text of texts) text.replaceWith(wrap(text.data));
    for (const child of [...parent.children]) {
      const isCopied = rewrites && texts.length && child.matches('strong');
      const shown = isCopied ? child.cloneNode(true) : child;
      if (isCopied) child.replaceWith(shown);
      visit(shown);
    }
  };
  setInterval(() => visit(document.body), 20);
}

/** Runs in the page: all the text of the panel, but for what depends on the clock. */
function textOf(element) {
  const read = (node) =>
    node instanceof Text
      ? node.data
      : [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].map(read).join('');
  return read(element.shadowRoot.querySelector('.panel'))
    .replace(/\s|[\d.]+ ?m?s\b/gi, '')
    .toUpperCase();
}

for (const [name, rewrites] of [
  ['replaces text', false],
  ['rewrites sentences', true],
]) {
  test(`a streamed answer is whole under a translator that ${name}`, async ({ chat, site, page }) => {
    await chat.open();
    await page.evaluate(translate, rewrites);
    const reply = site.provider.stream();
    await chat.element.evaluate((element) => void element.send('Refund?'));
    const answer = chat.log.locator('.answer');
    const steps = [
      ['First.\n\nYour refund is', 'YOUR REFUND IS'],
      [' not possible. It was **$1', 'YOUR REFUND IS NOT POSSIBLE. IT WAS $1'],
      ['20', 'IT WAS $120'],
      ['** in all.\n\n- One', 'IT WAS $120 IN ALL.'],
      [' more\n- Two `a_b`', 'ONE MORE'],
    ];
    let finished;
    for (const [piece, shown] of steps) {
      reply.write(piece);
      await expect(answer).toContainText(shown);
      finished ??= await answer.locator('font').first().elementHandle();
    }
    reply.end();
    await expect(answer).toHaveText(
      /^FIRST\.\s*YOUR REFUND IS NOT POSSIBLE\. IT WAS \$120 IN ALL\.\s*ONE MORE\s*TWO a_b$/,
    );
    // What has not changed keeps its translation.
    expect(await finished.evaluate((font) => font.isConnected)).toBe(true);
  });

  test(`statuses, counts and cards stay true under a translator that ${name}`, async ({
    chat,
    site,
    page,
    context,
  }) => {
    const script =
      "for (const orderId of ['A-1', 'A-2']) await checkStock({ orderId }); await refundOrder({ orderId: 'A-1', amount: 5 }); await notifyTeam({ text: 'Done' });";
    site.provider.script([{ plan: { goal: 'Refund', script } }, 'Refunded.']);
    const holds = ['checkStock', 'refundOrder', 'notifyTeam'].map((tool) => site.backend.hold(tool));
    const plain = await context.newPage();
    await chat.open();
    await plain.goto(site.url);
    await page.evaluate(translate, rewrites);
    await chat.element.evaluate((element) => void element.send('Refund'));
    const agree = async (words) => {
      await expect(chat.element.locator('font', { hasText: words }).first()).toBeAttached();
      const differences = async () => {
        const [translated, original] = await Promise.all(
          [chat.element, plain.locator('agent-chat')].map((element) => element.evaluate(textOf)),
        );
        return translated === original ? '' : `${translated}\n${original}`;
      };
      await expect.poll(differences).toBe('');
    };
    await agree('CHECK STOCK');
    holds[0]();
    await agree('APPROVE');
    await chat.button('APPROVE').click();
    await expect.poll(() => site.backend.counts().refundOrder).toBe(1);
    await agree('REFUND ORDER');
    holds[1]();
    await expect.poll(() => site.backend.counts().notifyTeam).toBe(1);
    await agree('NOTIFY TEAM');
    holds[2]();
    await agree('2 CHANGED');
  });
}
