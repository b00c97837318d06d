"""Prints each inked pixel of a line of text as "x y coverage", then its width.   FONT SIZE TEXT"""

import math
import sys

import freetype

path, size, text = sys.argv[1], int(sys.argv[2]), sys.argv[3]
face = freetype.Face(path)
face.set_pixel_sizes(0, size)


def pixels(units: int) -> int:
    return int(math.copysign(math.floor(abs(units) * size / face.units_per_EM + 0.5), units))


pen = 0
for before, character in zip(" " + text, text):
    pen += pixels(face.get_kerning(before, character, freetype.FT_KERNING_UNSCALED).x)
    face.load_char(character, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP)
    glyph, bitmap = face.glyph, face.glyph.bitmap
    for index, coverage in enumerate(bitmap.buffer):
        row, column = divmod(index, bitmap.pitch)
        print(pen + glyph.bitmap_left + column, pixels(face.ascender) - glyph.bitmap_top + row, coverage)
    pen += pixels(face.get_advance(face.get_char_index(character), freetype.FT_LOAD_NO_SCALE))
print(pen - 1)
