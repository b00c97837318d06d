// Shows the game's frames. It measures in the screen's own pixels, so that a whole scale is whole at any zoom.

import { element } from "./elements";
import type { Frame, Point, Room } from "./messages";

function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { alpha: false });
  if (!context) throw new Error("This browser has no canvas to draw the game on.");
  return context;
}

function resize({ canvas }: CanvasRenderingContext2D, width: number, height: number): void {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

export class Picture {
  readonly area = element("room", HTMLElement);
  private readonly shown = contextOf(element("picture", HTMLCanvasElement));
  private readonly unscaled = contextOf(document.createElement("canvas"));

  room(): Room {
    const { width, height } = this.area.getBoundingClientRect();
    const size: Point = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    return { size, pixelRatio: devicePixelRatio, fullscreen: Boolean(document.fullscreenElement) };
  }

  /** The room starts at the page's corner. */
  pointOf(event: MouseEvent): Point {
    return [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];
  }

  /**
   * A scale that isn't whole goes in two steps: up to the next whole one with no smoothing, and smoothly down from
   * there. That blends only the seams between the game's pixels.
   */
  show({ size: [width, height], corner: [x, y], scale, showsCursor }: Frame, pixels: ImageDataArray): void {
    const image = new ImageData(pixels, width, height);
    const isWhole = Number.isInteger(scale);
    const factor = isWhole ? 1 : Math.max(1, Math.ceil(scale));
    resize(this.shown, width * factor, height * factor);
    if (factor === 1) {
      this.shown.putImageData(image, 0, 0);
    } else {
      resize(this.unscaled, width, height);
      this.unscaled.putImageData(image, 0, 0);
      this.shown.imageSmoothingEnabled = false;
      this.shown.drawImage(this.unscaled.canvas, 0, 0, width * factor, height * factor);
    }
    // Layout rounds lengths, and a transform doesn't.
    const { style } = this.shown.canvas;
    style.transform = `scale(${1 / devicePixelRatio}) translate(${x}px, ${y}px) scale(${scale / factor})`;
    style.imageRendering = isWhole ? "pixelated" : "auto";
    this.area.style.cursor = showsCursor ? "auto" : "none";
  }
}
