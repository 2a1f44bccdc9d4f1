const longestSide = 1568;
const thumbnailSide = 112;
/** An image that is this many times longer than it is broad is a page or a list, and is meant to be read. */
const pageShape = 2.5;
/** Neighbouring tiles share this many pixels, so that no line of text is only seen cut in two. */
const overlap = 64;
const smallestLegibleScale = 0.5;

type Area = [left: number, top: number, width: number, height: number];

/**
 * Draws an image anew, as `data:` URLs of at most `maxBytes` each: one, or up to `mostTiles` along a very long image.
 * That also turns a photo upright and leaves its metadata, such as where it was taken, behind. `isShrunk` says that
 * a long image may no longer be legible. Rejects if the browser cannot decode it.
 */
export async function fitImage(file: Blob, maxBytes: number, mostTiles: number) {
  const bitmap = await createImageBitmap(file);
  const { width, height } = bitmap;
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const isPage = long > pageShape * short;
  // A tile that is a little too long loses less by scaling than by one more cut.
  const wanted = Math.ceil((0.8 * long) / Math.max(longestSide, short));
  const count = isPage ? Math.min(mostTiles, wanted) : 1;
  const length = Math.ceil((long + overlap * (count - 1)) / count);
  try {
    const tiles = Array.from({ length: count }, (_, index) => {
      const start = Math.min(index * (length - overlap), long - length);
      const area: Area = height > width ? [0, start, width, length] : [start, 0, length, height];
      return encode(bitmap, area, maxBytes, file.type !== 'image/jpeg');
    });
    const isShrunk = isPage && tiles.some(({ scale }) => scale < smallestLegibleScale);
    return { urls: tiles.map(({ url }) => url), isShrunk };
  } finally {
    bitmap.close();
  }
}

function encode(bitmap: ImageBitmap, area: Area, maxBytes: number, prefersLossless: boolean) {
  const [, , width, height] = area;
  const canvas = document.createElement('canvas');
  const fits = (url: string) => (url.length - url.indexOf(',') - 1) * 0.75 <= maxBytes;
  for (let scale = Math.min(1, longestSide / Math.max(width, height)); ; scale *= 0.8) {
    canvas.width = Math.max(1, Math.round(width * scale));
    canvas.height = Math.max(1, Math.round(height * scale));
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    // JPEG would turn what is transparent black.
    context.fillStyle = '#fff';
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = 'high';
    context.drawImage(bitmap, ...area, 0, 0, canvas.width, canvas.height);
    const lossless = prefersLossless && scale === 1 && canvas.toDataURL('image/png');
    if (lossless && fits(lossless)) return { url: lossless, scale };
    for (const quality of [0.85, 0.65]) {
      const url = canvas.toDataURL('image/jpeg', quality);
      if (fits(url)) return { url, scale };
    }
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
