"""`python -m seatwise`"""

import sys

from seatwise.cli import main

sys.exit(main())
