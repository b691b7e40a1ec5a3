import io

import numpy as np
from PIL import Image

from eslhelpers.explore._engine.png import encode_png


def test_pillow_reads_back_every_pixel():
    pixels = np.random.default_rng(0).integers(256, size=(5, 7, 4), dtype=np.uint8)
    png = encode_png(pixels)
    Image.open(io.BytesIO(png)).verify()
    np.testing.assert_array_equal(Image.open(io.BytesIO(png)), pixels[..., :3])
