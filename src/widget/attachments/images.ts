const longestSide = 1568;
const thumbnailSide = 112;

/**
 * Draws an image anew, as a `data:` URL of at most `maxBytes`. That also turns a photo upright and leaves
 * its metadata, such as where it was taken, behind. Rejects if the browser cannot decode it.
 */
export async function fitImage(file: Blob, maxBytes: number): Promise<string> {
  const bitmap = await createImageBitmap(file);
  const canvas = document.createElement('canvas');
  const fits = (url: string) => (url.length - url.indexOf(',') - 1) * 0.75 <= maxBytes;
  try {
    for (let scale = Math.min(1, longestSide / Math.max(bitmap.width, bitmap.height)); ; scale *= 0.8) {
      canvas.width = Math.max(1, Math.round(bitmap.width * scale));
      canvas.height = Math.max(1, Math.round(bitmap.height * scale));
      const context = canvas.getContext('2d') as CanvasRenderingContext2D;
      // JPEG would turn what is transparent black.
      context.fillStyle = '#fff';
      context.fillRect(0, 0, canvas.width, canvas.height);
      context.imageSmoothingQuality = 'high';
      context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
      const lossless = file.type !== 'image/jpeg' && scale === 1 && canvas.toDataURL('image/png');
      if (lossless && fits(lossless)) return lossless;
      for (const quality of [0.85, 0.65]) {
        const url = canvas.toDataURL('image/jpeg', quality);
        if (fits(url)) return url;
      }
    }
  } finally {
    bitmap.close();
  }
}

/** A policy of `default-src 'self'` refuses `data:` and `blob:` URLs, so the picture is decoded here. */
export async function drawThumbnail(canvas: HTMLCanvasElement, url: string) {
  const bytes = Uint8Array.from(atob(url.slice(url.indexOf(',') + 1)), (byte) => byte.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const side = Math.min(bitmap.width, bitmap.height);
  const [left, top] = [(bitmap.width - side) / 2, (bitmap.height - side) / 2];
  canvas.width = canvas.height = thumbnailSide;
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, left, top, side, side, 0, 0, thumbnailSide, thumbnailSide);
  bitmap.close();
}
