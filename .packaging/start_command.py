"""What the packaged `spritewright` command runs."""

import sys

from spritewright.editor.command import main

sys.exit(main())
