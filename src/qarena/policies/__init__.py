"""Between runs and ONNX files. `graph` reads a file, `tracing` turns it into layers, and `runs` makes a run of them."""

import importlib.util

from qarena.errors import QarenaError

if not all(map(importlib.util.find_spec, ("onnx", "onnxruntime"))):
    raise QarenaError('ONNX files need two more packages. Install them with: pip install "qarena[onnx]"')
