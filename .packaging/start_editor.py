"""What the packaged editor runs when it is double-clicked."""

import sys

from spritewright.editor.double_click import main

sys.exit(main(sys.argv[1:]))
