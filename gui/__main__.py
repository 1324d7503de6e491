"""python -m shiftlens.gui, which is what the desktop's entry starts."""

import sys

from ._app import main

if __name__ == "__main__":
    sys.exit(main())
