"""The sprites workload's drawing on pygame-ce (SDL's software blitter, its batched call).

usage: python3 sprites.py [sprites] [frames]      prints one JSON line
Only clearing and blitting are timed; the sprites' movement is left out, in the peer's favour.
"""
import json
import os
import random
import sys
import time
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
import pygame

count = int(sys.argv[1]) if len(sys.argv) > 1 else 20000
frames = int(sys.argv[2]) if len(sys.argv) > 2 else 200
screen = pygame.display.set_mode((640, 360), depth=32)
ball = pygame.image.load(Path(__file__).parent.parent / "workloads/sprites/assets/ball.png").convert_alpha()
keyed = pygame.Surface(ball.get_size())
keyed.fill("magenta")
keyed.blit(ball, (0, 0))
keyed.set_colorkey("magenta", pygame.RLEACCEL)
random.seed(1)
places = [(random.randrange(-8, 632), random.randrange(-8, 352)) for _ in range(count)]


def ms_per_frame(image: pygame.Surface) -> float:
    batch = [(image, place) for place in places]
    start = time.perf_counter()
    for _ in range(frames):
        screen.fill("black")
        screen.fblits(batch)
    return (time.perf_counter() - start) * 1000 / frames


print(json.dumps({"sprites": count, "ms_per_tick": round(min(map(ms_per_frame, (ball, keyed))), 4)}))
