/** Registers the page tools with no cards, and gives functions that call them by a control's name. */
export async function drive(page) {
  await page.evaluate(async () => {
    await import('/agent-chat/agent-chat.js');
    const { pageTools } = await import('/agent-chat/page.js');
    const chat = document.querySelector('agent-chat');
    for (const tool of pageTools()) chat.registerTool({ ...tool, needsApproval: false });
  });
  const call = (...args) => page.locator('agent-chat').evaluate((chat, args) => chat.callTool(...args), args);
  let outline;
  const read = async () => {
    outline = (await call('read_page', {})).result.outline.map((line) => line.trim());
    return outline;
  };
  const refOf = (name) => {
    const line = outline.find((line) => /^\[\w+\] [\w-]+ "(.*?)"/.exec(line)?.[1] === name);
    if (!line) throw new Error(`No control is called ${name} in:\n${outline.join('\n')}`);
    return /\w+/.exec(line)[0];
  };
  /** Resolves to the error's message, or to "succeeded". */
  const write = async (tool, args) => {
    const { status, error } = await call(tool, args);
    return error?.message ?? status;
  };
  await read();
  return {
    read,
    fill: (values) =>
      write('fill_form', {
        fields: Object.entries(values).map(([name, value]) => ({ ref: refOf(name), value })),
      }),
    press: (name) => write('press', { ref: refOf(name) }),
  };
}
