"""The other end of `measuring.apart`: it replaces the call in a file with its result."""

import pickle
import sys
from pathlib import Path

path = Path(sys.argv[1])
function, arguments = pickle.loads(path.read_bytes())
path.write_bytes(pickle.dumps(function(*arguments)))
