export const textFile = (name, content, mimeType = 'text/plain') => ({
  name,
  mimeType,
  buffer: Buffer.from(content),
});

/** A picture drawn in the page: red on the left and blue on the right, or noise, which does not compress. */
export async function imageFile(page, name, { width = 120, height = 80, noise = false } = {}) {
  const url = await page.evaluate(
    ({ width, height, noise }) => {
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      const context = canvas.getContext('2d');
      for (const [index, colour] of ['#f00', '#00f'].entries()) {
        context.fillStyle = colour;
        context.fillRect((index * width) / 2, 0, width / 2, height);
      }
      if (!noise) return canvas.toDataURL();
      const image = context.createImageData(width, height);
      let seed = 1;
      for (let index = 0; index < image.data.length; index++) {
        seed = (seed * 48271) % 2147483647;
        image.data[index] = index % 4 === 3 ? 255 : seed & 255;
      }
      context.putImageData(image, 0, 0);
      return canvas.toDataURL('image/jpeg', 0.9);
    },
    { width, height, noise },
  );
  const [, mimeType, data] = url.match(/^data:(.*);base64,(.*)/);
  return { name, mimeType, buffer: Buffer.from(data, 'base64') };
}

/** Chooses files as a visitor does, with the button and the browser's picker. */
export async function attach(chat, ...files) {
  const picker = chat.element.page().waitForEvent('filechooser');
  await chat.button('Attach files').click();
  await (await picker).setFiles(files);
}
