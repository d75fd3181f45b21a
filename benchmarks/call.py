"""The other end of `measuring.apart`."""

import importlib
import json
import sys

module, name, arguments = sys.argv[1:]
print(json.dumps(getattr(importlib.import_module(module), name)(*json.loads(arguments))))
