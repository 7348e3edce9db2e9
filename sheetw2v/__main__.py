import sys

from sheetw2v.cli import main

sys.exit(main())
