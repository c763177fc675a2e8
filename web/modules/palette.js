// The theme's colours for the canvas. Those that mark a change get a texture, for readers who confuse red and green.

const textureSize = 6;

/** @param {string} name */
export function getColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** @param {HTMLCanvasElement} canvas */
export function getContext(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @type {Partial<Record<Shade, (x: number, y: number) => boolean>>} */
const textures = {
  added: (x, y) => (x + y) % textureSize < 2,
  modified: (x, y) => x >> 1 === 1 && y >> 1 === 1,
  accepted: (x, y) => y === 0,
};

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Shade} shade
 */
export function getFill(context, shade) {
  const isMarked = textures[shade];
  if (!isMarked) return getColour(shade);
  const sample = Object.assign(document.createElement("canvas"), { width: textureSize, height: textureSize });
  const pen = getContext(sample);
  const [ground, mark] = [getColour(shade), getColour(`${shade}-mark`)];
  for (let x = 0; x < textureSize; x += 1) {
    for (let y = 0; y < textureSize; y += 1) {
      pen.fillStyle = isMarked(x, y) ? mark : ground;
      pen.fillRect(x, y, 1, 1);
    }
  }
  return context.createPattern(sample, "repeat") ?? ground;
}
