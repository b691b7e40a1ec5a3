"""A PNG without row filters.

Pillow has no switch for them. On a plot's flat colours they triple the time and save no space,
and encoding would be the largest part of a slider's step.
"""

import struct
import zlib

import numpy as np
from PIL import Image

from ..._validation import Array


def encode_png(rgba: Array) -> bytes:
    height, width, _ = rgba.shape
    rgb = Image.frombuffer("RGBA", (width, height), rgba).tobytes("raw", "RGB")
    rows = np.zeros((height, 1 + 3 * width), np.uint8)  # a row's first byte, 0, means no filter
    rows[:, 1:] = np.frombuffer(rgb, np.uint8).reshape(height, -1)
    header = struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0)  # 8 bits a channel, RGB
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, 1), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
