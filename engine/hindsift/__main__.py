import sys

from hindsift.cli.main import main

sys.exit(main())
