import sys

from cinder_app.cli import main

sys.exit(main())
