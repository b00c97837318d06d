"""The sprites workload's drawing on pygame-ce (SDL's software blitter, its batched call).

usage: python3 sprites.py SPRITES FRAMES [turned|scaled|additive]      prints one JSON line
In the peer's favour, only clearing and blitting are timed: the sprites don't move, and they are turned or scaled
beforehand, to 64 angles or sizes. The faster of an alpha channel and a colour key counts.
"""
import json
import os
import random
import sys
import time
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
import pygame

POSES = 64
count, frames = int(sys.argv[1]), int(sys.argv[2])
style = sys.argv[3] if len(sys.argv) > 3 else ""
screen = pygame.display.set_mode((1280, 720), depth=32)
ball = pygame.image.load(Path(__file__).parent.parent / "workloads/sprites/assets/ball.png").convert_alpha()
random.seed(1)
places = [(random.randrange(1280), random.randrange(720)) for _ in range(count)]


def poses() -> list[pygame.Surface]:
    if style == "turned":
        return [pygame.transform.rotate(ball, 360 * pose / POSES) for pose in range(POSES)]
    if style == "scaled":
        return [pygame.transform.scale_by(ball, 0.5 + 1.5 * pose / POSES) for pose in range(POSES)]
    return [ball]


def keyed(image: pygame.Surface) -> pygame.Surface:
    """Adding black changes nothing, so an additive sprite needs no key."""
    flat = pygame.Surface(image.get_size())
    flat.fill("black" if style == "additive" else "magenta")
    flat.blit(image, (0, 0))
    if style != "additive":
        flat.set_colorkey("magenta", pygame.RLEACCEL)
    return flat


def ms_per_frame(images: list[pygame.Surface]) -> float:
    chosen = random.choices(images, k=count)
    batch = [(image, image.get_rect(center=place).topleft) for image, place in zip(chosen, places)]
    flags = pygame.BLEND_RGB_ADD if style == "additive" else 0
    start = time.perf_counter()
    for _ in range(frames):
        screen.fill("black")
        screen.fblits(batch, flags)
    return (time.perf_counter() - start) * 1000 / frames


print(json.dumps({"ms_per_tick": round(min(map(ms_per_frame, (poses(), list(map(keyed, poses()))))), 4)}))
